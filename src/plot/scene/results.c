// The results of a search, as the panels take them.
#include "plot/scene/scene_parts.h"

#include <math.h>
#include <string.h>

static void free_strings(char **strings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_free(strings[i]);
    }
    g_free(strings);
}

HeatMap *heat_map_new(size_t across_count, size_t up_count) {
    HeatMap *map = g_atomic_rc_box_new0(HeatMap);
    map->across_count = across_count;
    map->up_count = up_count;
    map->across_labels = g_new0(char *, across_count);
    map->up_labels = g_new0(char *, up_count);
    map->steps = g_new0(double, (across_count * up_count));
    map->excess = g_new0(double, (across_count * up_count));
    map->trials = g_new0(size_t, (across_count * up_count));
    return map;
}

static void clear_heat_map(void *data) {
    HeatMap *map = data;
    g_free(map->title);
    g_free(map->across_name);
    g_free(map->up_name);
    free_strings(map->across_labels, map->across_count);
    free_strings(map->up_labels, map->up_count);
    g_free(map->steps);
    g_free(map->excess);
    g_free(map->trials);
}

HeatMap *heat_map_ref(HeatMap *map) {
    return map ? g_atomic_rc_box_acquire(map) : NULL;
}

void heat_map_unref(HeatMap *map) {
    if (map) {
        g_atomic_rc_box_release_full(map, clear_heat_map);
    }
}

size_t heat_map_cursor(const HeatMap *map, const View *view) {
    if (view->cell[0] == VIEW_UNSET) {
        return map->winner < map->across_count * map->up_count ? map->winner : 0;
    }
    return MIN((size_t)view->cell[1], map->up_count - 1) * map->across_count +
           MIN((size_t)view->cell[0], map->across_count - 1);
}

Listing *listing_new(size_t row_count, size_t column_count) {
    Listing *listing = g_atomic_rc_box_new0(Listing);
    listing->row_count = row_count;
    listing->column_count = column_count;
    listing->headings = g_new0(char *, column_count);
    listing->cells = g_new0(char *, (row_count * column_count));
    listing->sort_keys = g_new0(double, (row_count * column_count));
    listing->commands = g_new0(char *, row_count);
    return listing;
}

static void clear_listing(void *data) {
    Listing *listing = data;
    g_free(listing->title);
    g_free(listing->summary);
    free_strings(listing->headings, listing->column_count);
    free_strings(listing->cells, listing->row_count * listing->column_count);
    g_free(listing->sort_keys);
    free_strings(listing->commands, listing->row_count);
}

Listing *listing_ref(Listing *listing) {
    return listing ? g_atomic_rc_box_acquire(listing) : NULL;
}

void listing_unref(Listing *listing) {
    if (listing) {
        g_atomic_rc_box_release_full(listing, clear_listing);
    }
}

typedef struct {
    const Listing *listing;
    const View *view;
} Sorting;

// Numbers come before text, whichever way each is sorted.
static int compare_rows(const void *first, const void *second, void *data) {
    const Sorting *sorting = data;
    const Listing *listing = sorting->listing;
    const size_t column = (size_t)sorting->view->sort_column;
    const size_t a = *(const size_t *)first * listing->column_count + column;
    const size_t b = *(const size_t *)second * listing->column_count + column;
    const double a_key = listing->sort_keys[a], b_key = listing->sort_keys[b];
    if (isnan(a_key) != isnan(b_key)) {
        return isnan(a_key) ? 1 : -1;
    }
    const int order = isnan(a_key) ? g_strcmp0(listing->cells[a], listing->cells[b])
                                   : (a_key > b_key) - (a_key < b_key);
    return sorting->view->sort_falling ? -order : order;
}

GArray *listing_order(const Listing *listing, const View *view) {
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(size_t), (guint)listing->row_count);
    for (size_t row = 0; row < listing->row_count; row++) {
        g_array_append_val(order, row);
    }
    if (view->sort_column != VIEW_UNSET && (size_t)view->sort_column < listing->column_count) {
        g_array_sort_with_data(order, compare_rows, &(Sorting){listing, view});
    }
    return order;
}

size_t listing_cursor(const Listing *listing, const View *view) {
    return MIN((size_t)view->row, listing->row_count - 1);
}
