// The names and units of the columns, and where the rows begin. Private to src/table.
#pragma once

#include "table/layout/shape.h"
#include "table/table.h"

typedef struct {
    GPtrArray *names, *units; // "" where a column has none; NULL if all have none
    Span text;                // the line of names, if they stand on one
    size_t line, units_line;  // counted from 0; `units_line` is 0 if there is none
    const Record *top, *rows; // the table's first record, and its first row
    const Record *rival;      // a line below the first rows that could be the header; or NULL
    bool is_evident;          // the names are not just a first line taken for want of a sign
    bool may_be_title;        // so c1, c2, ... stay valid beside the names
} Header;

// `text` is what the shape was found in.
void header_find(Header *header, const RowShape *shape, Span text, const TableOptions *options);

static inline bool is_header_given(Span text, const TableOptions *options) {
    return options->header == HEADER_YES && options->has_skip && *text.begin != '#';
}
