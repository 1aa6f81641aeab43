// A file, pipe or device as a succession of small tables with the same columns. It never blocks,
// and its memory is constant. Neither the rows nor the first table depend on how the bytes arrive.
#pragma once

#include "table/table.h"

typedef struct TableStream TableStream;

// `path` "-" is standard input.
TableStream *table_stream_open(const char *path, const TableOptions *options, GError **error);
void table_stream_free(TableStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableStream, table_stream_free)

// Sets *rows to the rows that have arrived, or to NULL if there are none for now. The first table
// has the notes, and waits for enough rows to scale by: ten a column, from 100 to 1,000.
// Each text column numbers its levels afresh in every table.
bool table_stream_read(TableStream *stream, Table **rows, GError **error);

// Makes the first table wait for more rows, up to a limit, for as long as `need_more` says so of
// those that have come.
typedef bool RowsTest(Table *rows, void *data);
void table_stream_await(TableStream *stream, RowsTest *need_more, void *data);

// Returns when there may be more to read, a signal comes, or the time is up.
void table_stream_wait(const TableStream *stream, int milliseconds);

typedef struct {
    bool ended;                // every row has been handed over
    size_t skipped;            // garbled lines
    const char *first_skipped; // "line 7 has ...", or NULL
    size_t summaries;          // rows that were left out as such
    size_t come, awaited;      // rows for the first table; `awaited` is 0 once it is handed over
    const char *latest;        // the last line that has come, in quotes; NULL once they are parsed
    double share;              // of a file that has been read; 0 if its size is not known
} StreamProgress;

StreamProgress table_stream_progress(const TableStream *stream);

// A warning of the rows so far that were kept although they may be summaries, or NULL.
char *table_stream_doubt(const TableStream *stream);
