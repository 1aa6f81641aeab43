// A file as named columns. Immutable once read, so threads may share it.
#pragma once

#include "base/job.h"

#include <stddef.h>

enum { TABLE_MOST_ROWS = 1000000000, TABLE_MOST_COLUMNS = 10000, TABLE_LONGEST_LINE = 1 << 20 };

typedef struct {
    char *name;     // unique in its table
    char *unit;     // as the header or the cells give it; else NULL
    bool is_index;  // a first column that is unnamed or called rownames, id, index or #
    bool is_aside;  // no measurement: settings beside the rows, or a part of their stamp
    bool is_time;   // its numbers are dates or times, and `unit` says how they count
    double *values; // NaN where missing; in a text column, an index into `levels`
    char **levels;  // a text column's distinct values, NULL-terminated; NULL if numeric
    size_t level_count;
    size_t missing;
    char *fault; // why this column cannot be used, with the line (a stray word); else NULL
} Column;

typedef struct Table {
    char *path;
    size_t rows, column_count;
    Column *columns;
    GPtrArray *notes;    // short sentences on what the reader decided
    GPtrArray *warnings; // those of the notes that tell of rows left out, or of a guess
} Table;

// Zeroed options ask the reader to decide everything.
typedef struct {
    char separator, decimal;
    enum { HEADER_AUTO, HEADER_YES, HEADER_NO } header;
    size_t skip;
    bool has_skip;
    unsigned date_order; // see moment.h
    bool keeps_summaries;
    char **names;
    char *encoding;
    const char *labels; // a column that is text as written, so that 007 is not 7; not owned
} TableOptions;

// sep, decimal, header, skip, names, encoding, dates and summaries; NULL-terminated.
extern const char *const table_option_names[];
bool table_options_set(TableOptions *options, const char *key, const char *value, GError **error);
void table_options_clear(TableOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableOptions, table_options_clear)

// `path` "-" is standard input.
Table *table_read(const char *path, const TableOptions *options, const Job *job, GError **error);
Table *table_ref(Table *table);
void table_unref(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_unref)

// Some successive rows, sharing the table's memory. A column is at fault only for these rows.
Table *table_slice(Table *table, size_t first, size_t count);

// For a slice that is not yet shared: makes numbers of a text column whose labels all are.
void slice_read_as_numbers(Table *slice, size_t column);

// A copy of the listed rows, in that order. It takes over the list.
Table *table_gather(Table *table, size_t *rows, size_t count);

// The column of that name; failing that, the only one that differs from it just in letter case,
// Unicode form or spacing; else NULL.
const Column *table_find(const Table *table, const char *name);

// The same, but it fails with the nearest name.
const Column *table_require(const Table *table, const char *name, GError **error);

// The line of the file on which a row begins, counted from 1.
size_t table_line(const Table *table, size_t row);
