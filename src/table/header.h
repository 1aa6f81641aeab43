// Whether a line names the columns of the rows below it, and what it calls them.
#pragma once

#include "table/sample.h"

// What the rows look like.
typedef struct {
    const Sample *sample;
    size_t fields; // in most rows
    size_t width;  // the same, without empty fields at the end
    size_t widest; // of any row, where a separator lets some be longer
    bool *numeric; // for each field
    size_t numeric_count;
} Shape;

// A record's cells from `first` on, as strings.
GPtrArray *header_cells(const Sample *sample, const Record *record, size_t first);

// NULL if the record, or the comment just above `row`, is no header.
GPtrArray *header_names(const Shape *shape, const Record *record);
GPtrArray *header_from_comment(const Shape *shape, const Record *row);

// For a record that could be a row: whether its numbers are years or the like that name columns.
bool header_has_numbers_for_names(const Shape *shape, size_t index);

bool header_is_units(const Shape *shape, const Record *record);
