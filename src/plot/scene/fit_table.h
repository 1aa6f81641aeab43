// The fits of many sets as a table that sorts. Its column 0 names the sets, and the shown columns
// of the fits follow. Private to src/plot.
#pragma once

#include "plot/view/view.h"
#include "sets/fits.h"

// Zeroed at first. It is kept from frame to frame, since 100,000 rows take a while to sort.
typedef struct {
    Fits *fits;
    GPtrArray *columns;    // FitColumn; the first is NULL
    ColumnSpread *spreads; // for each of them
    GArray *order;         // the sets (size_t), as they are shown
    int name_width;        // in columns, of the widest
    int sort_column;
    bool sort_falling;
} FitTable;

// Until a column is chosen, the sets with no fit come first, and then those that stand out.
void fit_table_follow(FitTable *table, Fits *fits, const View *view);
void fit_table_clear(FitTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FitTable, fit_table_clear)

// The column that is plotted: the sorted one if it has numbers, or else the first that has. It is
// 0 only if there is none.
size_t fit_table_chosen(const FitTable *table);

GPtrArray *fit_table_columns(const Fits *fits);
const char *fit_table_heading(const FitColumn *column);
double fit_table_value(const FitTable *table, size_t set, size_t column);

static inline size_t fit_table_cursor(const FitTable *table, const View *view) {
    return MIN((size_t)view->row, table->order->len - 1);
}

static inline size_t fit_table_set_at(const FitTable *table, size_t row) {
    return g_array_index(table->order, size_t, row);
}
