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
bool builder_append(Builder *builder, const ParsedRows *parts, size_t count, size_t first_line);

// Each appends the last rows of another builder. The second also takes them from it.
bool builder_copy_rows(Builder *builder, const Builder *from, size_t count);
bool builder_take_rows(Builder *builder, Builder *from, size_t count);

// `rows` are in rising order.
bool builder_drop_rows(Builder *builder, const size_t *rows, size_t count);

// Gives the table the dialect's notes, and those on its columns.
void builder_add_notes(Table *table, Dialect *dialect);

// Settles the type of each column. NULL if memory is short.
Table *builder_finish(Builder *builder);
