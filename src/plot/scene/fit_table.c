#include "plot/scene/fit_table.h"

#include "base/text.h"

#include <math.h>

void fit_table_clear(FitTable *table) {
    fits_unref(table->fits);
    g_clear_pointer(&table->columns, g_ptr_array_unref);
    g_clear_pointer(&table->order, g_array_unref);
    g_free(table->spreads);
    *table = (FitTable){0};
}

size_t fit_table_chosen(const FitTable *table) {
    return table->sort_column > 0 ? (size_t)table->sort_column : table->columns->len > 1;
}

GPtrArray *fit_table_columns(const Fits *fits) {
    GPtrArray *columns = fits_shown_columns(fits);
    g_ptr_array_insert(columns, 0, NULL);
    return columns;
}

const char *fit_table_heading(const FitColumn *column) {
    return column ? column->name : "set";
}

double fit_table_value(const FitTable *table, size_t set, size_t column) {
    return column > 0 ? fit_value(&fits_set(table->fits, set)->fit, table->columns->pdata[column])
                      : NAN;
}

typedef struct {
    double *numbers;
    char **names; // in place of them
    int direction;
} SortKeys;

// A set with no number comes last, whichever way they are sorted.
static int compare_sets(const void *first, const void *second, void *data) {
    const SortKeys *keys = data;
    const size_t i = *(const size_t *)first, j = *(const size_t *)second;
    if (keys->names) {
        return keys->direction * g_strcmp0(keys->names[i], keys->names[j]);
    }
    const double a = keys->numbers[i], b = keys->numbers[j];
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : keys->direction * ((a > b) - (a < b));
}

static double urgency(const FitTable *table, size_t set) {
    const size_t chosen = fit_table_chosen(table);
    const double value = fit_table_value(table, set, chosen);
    return fits_set(table->fits, set)->fit.state != FIT_CONVERGED ? INFINITY
           : stands_out(&table->spreads[chosen], value)
               ? fabs(value - table->spreads[chosen].median)
               : 0;
}

static void sort(FitTable *table) {
    const size_t count = table->order->len;
    const bool is_unsorted = table->sort_column == VIEW_UNSET;
    g_autofree double *numbers = g_new(double, count);
    g_auto(GStrv) names = table->sort_column == 0 ? g_new0(char *, count + 1) : NULL;
    for (size_t set = 0; set < count; set++) {
        g_array_index(table->order, size_t, set) = set;
        numbers[set] = is_unsorted ? urgency(table, set)
                                   : fit_table_value(table, set, (size_t)table->sort_column);
        if (names) {
            // This puts unit 9 before unit 10.
            g_autofree char *name = fits_set_name(table->fits, set);
            g_autofree char *valid = g_utf8_make_valid(name, -1);
            names[set] = g_utf8_collate_key_for_filename(valid, -1);
        }
    }
    g_array_sort_with_data(
        table->order, compare_sets,
        &(SortKeys){numbers, names, is_unsorted || table->sort_falling ? -1 : 1});
}

static void take_fits(FitTable *table, Fits *fits) {
    fit_table_clear(table);
    table->fits = fits_ref(fits);
    table->columns = fit_table_columns(fits);
    table->spreads = fits_spreads(fits, table->columns);
    for (size_t set = 0; set < fits->sets->len; set++) {
        g_autofree char *name = fits_set_name(fits, set);
        table->name_width = MAX(table->name_width, text_columns(name));
    }
    table->order = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(size_t)), fits->sets->len);
}

void fit_table_follow(FitTable *table, Fits *fits, const View *view) {
    const bool is_new = table->fits != fits;
    if (is_new) {
        take_fits(table, fits);
    }
    const int column =
        view->sort_column < (int)table->columns->len ? view->sort_column : VIEW_UNSET;
    if (is_new || column != table->sort_column || view->sort_falling != table->sort_falling) {
        table->sort_column = column;
        table->sort_falling = view->sort_falling;
        sort(table);
    }
}
