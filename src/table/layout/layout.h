// Reads the first lines under each separator, and takes the best reading. Private to src/table.
#pragma once

#include "table/layout/header.h"

typedef struct {
    RowShape shape;
    Header header;
    double score;
    size_t rows; // that are read soundly
} Layout;

// Fails, with a message to follow the file's name, if two readings are as good as each other.
bool layout_choose(Layout *layout, Span text, const TableOptions *options, GError **error);
void layout_clear(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)
