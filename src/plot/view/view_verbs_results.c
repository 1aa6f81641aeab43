// The verbs that move over a heat map or a table.
#include "base/number.h"
#include "plot/scene/fit_table.h"
#include "plot/view/view_request.h"

static const HeatMap *need_map(const ViewRequest *request, GError **error) {
    const HeatMap *map = request->scene->heat_map;
    const bool present = map && map->across_count * map->up_count > 0;
    return present || fail(error, "there is no heat map yet: `tune` makes one") ? map : NULL;
}

// Of the survey or the fits, whichever the cursor is in.
typedef struct {
    size_t rows;
    GPtrArray *headings; // NULL-terminated
} TableOutline;

static void table_outline_clear(TableOutline *outline) {
    g_ptr_array_unref(outline->headings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableOutline, table_outline_clear)

static TableOutline outline_of(const ViewRequest *request) {
    const Fits *fits = request->view.table == PANEL_FITS ? request->scene->fits : NULL;
    const Listing *listing = request->view.table == PANEL_SURVEY ? request->scene->listing : NULL;
    GPtrArray *headings = g_ptr_array_new();
    for (size_t j = 0; listing && j < listing->column_count; j++) {
        g_ptr_array_add(headings, listing->headings[j]);
    }
    g_autoptr(GPtrArray) columns = fits ? fit_table_columns(fits) : NULL;
    for (size_t j = 0; columns && j < columns->len; j++) {
        g_ptr_array_add(headings, (gpointer)fit_table_heading(columns->pdata[j]));
    }
    g_ptr_array_add(headings, NULL);
    return (TableOutline){fits ? fits->sets->len : listing ? listing->row_count : 0, headings};
}

static bool has_rows(const TableOutline *table, GError **error) {
    return table->rows > 0 ||
           fail(error, "there is no table yet: `solve FILES` or `survey FILES` makes one");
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
    g_auto(TableOutline) table = outline_of(request);
    if (!has_rows(&table, error)) {
        return false;
    }
    double place =
        (double)MIN((size_t)request->view.row, table.rows - 1) + (request->word == 0 ? 0 : 2);
    if (request->word == VIEW_UNSET &&
        !request_number(request, 0, 1, (double)table.rows, &place, error)) {
        return false;
    }
    request->view.row = CLAMP((int)place, 1, (int)table.rows) - 1;
    return true;
}

bool view_sort(ViewRequest *request, GError **error) {
    g_auto(TableOutline) table = outline_of(request);
    if (!has_rows(&table, error)) {
        return false;
    }
    View *view = &request->view;
    const int count = (int)table.headings->len - 1;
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
    const char *const *headings = (const char *const *)table.headings->pdata;
    for (int column = 0; column < count; column++) {
        if (g_str_equal(headings[column], request->arguments[0]) ||
            g_str_equal(number_count((uint64_t)column + 1).text, request->arguments[0])) {
            view->sort_falling = view->sort_column == column && !view->sort_falling;
            view->sort_column = column;
            return true;
        }
    }
    return fail_unknown(error, "column", request->arguments[0], headings);
}

static char *row_command(const Scene *scene, const View *view) {
    if (view->table == PANEL_SURVEY) {
        const Listing *listing = scene->listing;
        g_autoptr(GArray) order = listing_order(listing, view);
        return g_strdup(
            listing->commands[g_array_index(order, size_t, listing_cursor(listing, view))]);
    }
    g_auto(FitTable) table = {0};
    fit_table_follow(&table, scene->fits, view);
    const size_t set = fit_table_set_at(&table, fit_table_cursor(&table, view));
    g_autofree char *name = fits_set_name(scene->fits, set), *escaped = g_strescape(name, NULL);
    return g_strdup_printf("solve open \"%s\"", escaped);
}

bool view_open(ViewRequest *request, GError **error) {
    enum { CELL, ROW };
    const View *view = &request->view;
    if (request->count > 0 && request->word == VIEW_UNSET) {
        return request_fail_usage(request, error);
    }
    g_auto(TableOutline) table = outline_of(request);
    const bool table_first = view->featured == (int)view->table || !request->scene->heat_map ||
                             (view->featured != PANEL_TUNE && view_names(view, view->table));
    if (request->count > 0 ? request->word == ROW : table_first && table.rows > 0) {
        if (!has_rows(&table, error)) {
            return false;
        }
        request->command = row_command(request->scene, view);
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
