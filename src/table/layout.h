// Where in a file's first records the header stands and the rows begin.
#pragma once

#include "table/sample.h"
#include "table/table.h"

typedef struct {
    size_t top;       // the table's first record; those above are titles and details
    size_t first_row; // a record, or the count of records if there are no rows
    size_t width;     // columns, without any that a trailing separator makes
    GPtrArray *names; // as the header has them, "" where it has none; NULL without a header
    bool has_units;   // in the record below the header
    bool from_comment;
} Layout;

// Fails, with a message to follow the file's name, if a header does not match the rows.
bool layout_find(Layout *layout, const Sample *sample, const TableOptions *options,
                 size_t first_line, GError **error);
void layout_clear(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)
