// The verbs that move over a heat map or a listing.
#include "base/number.h"
#include "plot/view/view_request.h"

static const HeatMap *need_map(const ViewRequest *request, GError **error) {
    const HeatMap *map = request->scene->heat_map;
    const bool present = map && map->across_count * map->up_count > 0;
    return present || fail(error, "there is no heat map yet: `tune` makes one") ? map : NULL;
}

static const Listing *need_listing(const ViewRequest *request, GError **error) {
    const Listing *listing = request->scene->listing;
    const bool present = listing && listing->row_count * listing->column_count > 0;
    return present || fail(error, "there is no table yet: `survey FILES` makes one") ? listing
                                                                                     : NULL;
}

bool view_move_cell(ViewRequest *request, GError **error) {
    const HeatMap *map = need_map(request, error);
    if (!map) {
        return false;
    }
    const div_t from = div((int)heat_map_cursor(map, &request->view), (int)map->across_count);
    const int counts[2] = {(int)map->across_count, (int)map->up_count};
    for (size_t i = 0; i < 2; i++) {
        double place = 0;
        if (request->word != VIEW_UNSET) {
            place = 1 + (i == 0 ? from.rem + direction_across[request->word]
                                : from.quot + direction_up[request->word]);
        } else if (!request_number(request, i, 1, counts[i], &place, error)) {
            return false;
        }
        request->view.cell[i] = CLAMP((int)place, 1, counts[i]) - 1;
    }
    return true;
}

bool view_move_row(ViewRequest *request, GError **error) {
    const Listing *listing = need_listing(request, error);
    if (!listing) {
        return false;
    }
    double place = (double)listing_cursor(listing, &request->view) + (request->word == 0 ? 0 : 2);
    if (request->word == VIEW_UNSET &&
        !request_number(request, 0, 1, (double)listing->row_count, &place, error)) {
        return false;
    }
    request->view.row = CLAMP((int)place, 1, (int)listing->row_count) - 1;
    return true;
}

bool view_sort(ViewRequest *request, GError **error) {
    const Listing *listing = need_listing(request, error);
    if (!listing) {
        return false;
    }
    View *view = &request->view;
    const int count = (int)listing->column_count;
    view->row = 0;
    if (request->word != VIEW_UNSET) {
        // The orders make a ring: none, then each column rising and falling.
        const int from =
            view->sort_column == VIEW_UNSET ? 0 : 2 * view->sort_column + 1 + view->sort_falling;
        const int order =
            (from + direction_across[request->word] + 2 * count + 1) % (2 * count + 1);
        view->sort_column = order == 0 ? VIEW_UNSET : (order - 1) / 2;
        view->sort_falling = order > 0 && order % 2 == 0;
        return true;
    }
    g_autofree const char **headings = g_new0(const char *, (size_t)count + 1);
    for (int column = 0; column < count; column++) {
        headings[column] = listing->headings[column];
        if (g_str_equal(headings[column], request->arguments[0]) ||
            g_str_equal(number_count((uint64_t)column + 1).text, request->arguments[0])) {
            view->sort_falling = view->sort_column == column && !view->sort_falling;
            view->sort_column = column;
            return true;
        }
    }
    return fail_unknown(error, "column", request->arguments[0], headings);
}

bool view_open(ViewRequest *request, GError **error) {
    enum { CELL, ROW };
    const View *view = &request->view;
    if (request->count > 0 && request->word == VIEW_UNSET) {
        return request_fail_usage(request, error);
    }
    const bool table_first = view->featured == PANEL_SURVEY || !request->scene->heat_map ||
                             (view->featured != PANEL_TUNE && view_names(view, PANEL_SURVEY));
    if (request->count > 0 ? request->word == ROW : table_first && request->scene->listing) {
        const Listing *listing = need_listing(request, error);
        if (!listing) {
            return false;
        }
        g_autoptr(GArray) order = listing_order(listing, view);
        request->command = g_strdup(
            listing->commands[g_array_index(order, size_t, listing_cursor(listing, view))]);
    } else {
        const HeatMap *map = need_map(request, error);
        if (!map) {
            return false;
        }
        const size_t trial = map->trials[heat_map_cursor(map, view)];
        request->command =
            trial == SIZE_MAX ? NULL : g_strdup_printf("apply %zu; view usual; run", trial + 1);
    }
    return request->command || fail(error, "there is nothing to open under the cursor");
}
