// Text to lines and fields. libcsv cannot start in mid-file, and is too slow for large files.
//
// Any text given here ends with a line end, which spares the loops a second test.
#pragma once

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *begin, *end;
} Span;

static inline size_t span_length(Span span) {
    return (size_t)(span.end - span.begin);
}

static inline Span span_of(const char *text) {
    return (Span){text, text + strlen(text)};
}

static inline bool span_holds_any(Span text, const char *characters) {
    for (; *characters; characters++) {
        if (memchr(text.begin, *characters, span_length(text))) {
            return true;
        }
    }
    return false;
}

static inline bool span_equal(Span a, Span b) {
    return span_length(a) == span_length(b) && memcmp(a.begin, b.begin, span_length(a)) == 0;
}

static inline bool span_ends_with(Span text, char c) {
    return text.end > text.begin && text.end[-1] == c;
}

size_t span_count(Span text, char c);
bool span_has_digit(Span text);

// Without spaces, tabs and no-break spaces at either end.
Span span_trim(Span span);

// Whether `span` is in `words` (NULL-terminated), in any letter case.
bool span_is_among(Span span, const char *const *words);

// Besides single characters: any run of blanks, and a tab or a run of two blanks or more.
enum { SEPARATOR_BLANKS = ' ', SEPARATOR_GAPS = '\1' };

// Any text between the values of a serial line; the second leaves a comma between digits alone.
enum { SEPARATOR_MIXED = '\2', SEPARATOR_MIXED_BUT_COMMAS = '\3' };

static inline bool separator_is_mixed(char separator) {
    return separator == SEPARATOR_MIXED || separator == SEPARATOR_MIXED_BUT_COMMAS;
}

static inline bool separator_is_blank(char separator) {
    return separator == SEPARATOR_BLANKS || separator == SEPARATOR_GAPS;
}

static inline bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

// Where the line after the one that holds `at` begins.
const char *line_next(const char *at, const char *end);

// A rule is a line of dashes or the like, or a Markdown fence.
typedef enum { LINE_FIELDS, LINE_EMPTY, LINE_RULE, LINE_COMMENT } LineKind;

// With `numbered`, a first field such as #12 is a label and begins no comment.
LineKind line_kind(const char *at, char separator, bool numbered);

typedef struct {
    const char *at, *end;
    char separator;
    bool single_line; // quotes do not reach past a line end
    bool unclosed;    // the text ended inside quotes
    bool in_line;     // of a serial line: a value has been read
    size_t lines;     // line ends passed
} Cursor;

typedef struct {
    Span text; // trimmed, and without its quotes; inner quotes are still doubled
    bool quoted, last;
} Field;

// After a record's last field, the cursor is at the next record.
Field field_next(Cursor *cursor);

// After a field and a blank separator: whether no other follows. If so, moves to the next record.
bool field_ends_record(Cursor *cursor);

// Undoes doubled quotes in place and returns the new length.
size_t field_unescape(char *text, size_t length);
