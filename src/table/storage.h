// The parts of a Table that only the reader sees.
#pragma once

#include "table/table.h"

// From this row on, until the next mark, rows stand on successive lines.
typedef struct {
    size_t row, line;
} LineMark;

typedef struct {
    Table table;
    LineMark *marks;
    size_t mark_count;
    size_t first_numbered; // the column that c1 stands for beside a guessed name, from 1; or 0
    Table *whole;          // what a slice is cut from, and borrows its columns from; else NULL
    size_t first_row;      // of a slice, in the whole
    double *numbers;       // a slice's own values for a column of labels; or NULL
    size_t *gathered;      // for each row, that of the whole which it is a copy of; NULL in a slice
} StoredTable;

// With one reference and zeroed columns.
StoredTable *stored_table_new(const char *path, size_t column_count);

void column_clear(Column *column);
