// One table's rows, sorted by the label that they have in a column. Private to src/sets.
#pragma once

#include "table/table.h"

typedef struct {
    Table *table; // each group's rows stand together, in their own order; unlabelled ones are out
    size_t count;
    const char **labels;
    size_t *starts;     // the first row of each group, and then the end of the last
    size_t column;      // of the labels
    bool are_numbers;   // the column is text, but every label reads as a number
    GStringChunk *text; // holds the labels of a numeric column
} Groups;

// Fails if there is no such column, no label in it, or more than MOST_GROUPS.
Groups *groups_new(Table *table, const char *by, GError **error);
void groups_free(Groups *groups);

// The rows of `count` successive groups. Their labels are no input of a default model, and are
// numbers to an expression if all of them read as such.
Table *groups_rows(const Groups *groups, size_t first, size_t count);
