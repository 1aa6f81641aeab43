// Gathers parsed rows into the columns of a Table.
#pragma once

#include "table/levels.h"
#include "table/rows.h"
#include "table/storage.h"

typedef struct {
    const Dialect *dialect;
    StoredTable *stored;
    Levels *levels; // for each column; until the end, a word's cell has its level as payload
    size_t capacity, mark_capacity;
} Builder;

void builder_init(Builder *builder, const Dialect *dialect, const char *path);
void builder_clear(Builder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, builder_clear)

// These are false if memory is short.
bool builder_reserve(Builder *builder, size_t rows);
// `parts` follow one another in the file, from `first_line` on.
bool builder_append(Builder *builder, const Rows *parts, size_t count, size_t first_line);

// Drops a last row such as `Total,12,30`, and returns its line; or 0 if there is none.
size_t builder_drop_totals(Builder *builder);

// Settles the type of each column. NULL if memory is short.
Table *builder_finish(Builder *builder);
