// What the rows look like under one separator. Private to src/table.
#pragma once

#include "table/layout/sample.h"

typedef struct {
    TextSample sample;
    const Record *typical; // a row; NULL if there are no records
    const Record *first;   // the first record that is a sound row
    size_t width;          // of the rows, without empty fields at the end
    CellKind *kinds;       // of each field: number, truth, time, word, or missing if all are
    size_t value_columns;  // those of numbers, truths or times
    bool is_stamped;       // they are serial lines that begin with a time
} RowShape;

// The first `passed` records are known to be no rows.
void shape_find(RowShape *shape, Span text, char separator, size_t passed);

static inline const Record *shape_end(const RowShape *shape) {
    return shape->sample.records + shape->sample.count;
}

static inline bool shape_has_values(const RowShape *shape, size_t column) {
    return column < shape->width && shape->kinds[column] != CELL_WORD &&
           shape->kinds[column] != CELL_MISSING;
}

// Whether `record` has the rows' form, with a value of the right kind wherever they have one.
bool shape_fits(const RowShape *shape, const Record *record);
