// All that is decided about a file from its first lines. Private to src/table.
#pragma once

#include "table/cell.h"
#include "table/source.h"

typedef struct {
    bool streams; // set by the caller: column types are final, and a flawed row is skipped
    char separator;
    guint32 format; // of serial lines; see serial.h
    bool single_line, keeps_summaries;
    bool has_values; // in some column, and not only text
    size_t width;
    size_t least_fields; // a row may leave out text columns at its end
    char **names, **units;
    bool *is_spare;        // unnamed, or named beyond the rows' fields: dropped if it has no values
    bool has_index;        // the header leaves the first column unnamed
    size_t first_numbered; // the column that c1 may stand for beside its name, from 1; or 0
    char *header;          // its line as written, or NULL
    CellStyle *styles;
    bool decimal_is_open; // neither an option nor the first lines gave the mark
    char *doubt;          // about the first ambiguous number, or NULL
    const char *encoding;
    GPtrArray *notes, *warnings; // as a table's
} Dialect;

// Decides from `text`, the source's next lines, and consumes those above the first row.
bool dialect_decide(Dialect *dialect, TextSource *source, Span text, const TableOptions *options,
                    GError **error);
void dialect_clear(Dialect *dialect);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dialect, dialect_clear)

#define dialect_note(dialect, ...) g_ptr_array_add((dialect)->notes, g_strdup_printf(__VA_ARGS__))

// A note that is also a warning.
#define dialect_warn(dialect, ...)                                                                 \
    (dialect_note(dialect, __VA_ARGS__),                                                           \
     g_ptr_array_add((dialect)->warnings, (dialect)->notes->pdata[(dialect)->notes->len - 1]))

// For text that is not valid, to follow "line 7 ".
char *dialect_encoding_complaint(const Dialect *dialect);
