// One stretch of text parsed into cells. Stretches are independent, so threads can share a file.
#pragma once

#include "table/layout/dialect.h"

#include <stdint.h>
#include <string.h>

typedef enum {
    FLAW_NONE,
    FLAW_UNCLOSED, // perhaps only because the text ends too soon
    FLAW_TOO_FEW,
    FLAW_TOO_MANY,
    FLAW_TOO_LONG,
    FLAW_ENCODING,
    FLAW_NUL,
    FLAW_STRAY,  // a word among numbers, which a file keeps as a fault of its column
    FLAW_UNLIKE, // a serial line of another format
} FlawKind;

typedef struct {
    FlawKind kind;
    size_t fields; // that the record has
    size_t column;
    Span cell; // or the line
} Flaw;

// Lines of text that are no rows, such as a device's status. To a stream they are flaws.
typedef struct {
    size_t count;
    size_t below, rows_above; // the last run of them, and the rows above it
    const char *first;
    size_t first_line;
} Remarks;

typedef struct {
    Span text;
    size_t count, capacity;
    double *cells;   // [column][capacity]
    uint32_t *lines; // of each row, counted from the start of the text
    size_t line_count, comments, repeated_headers;
    Remarks remarks;
    const char *stop; // the end of the text, a flawed record, or the first with no room
    Flaw flaw;
} ParsedRows;

// Makes room for the rows of so many bytes, within reason. False if memory is short.
bool rows_reserve(ParsedRows *rows, const Dialect *dialect, size_t bytes);
void rows_clear(ParsedRows *rows);

// Parses `rows->text`, up to `most` rows.
void rows_parse(ParsedRows *rows, const Dialect *dialect, size_t most);

// "line 7 has ...".
char *flaw_describe(const Flaw *flaw, const Dialect *dialect, size_t line);

// A cell that holds a word is a negative NaN, whose 50 low bits say which word it is.
#define WORD_TAG UINT64_C(0xfffc000000000000)

static inline double word_cell(uint64_t payload) {
    const uint64_t bits = WORD_TAG | payload;
    double cell;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

static inline bool cell_holds_word(double cell, uint64_t *payload) {
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    *payload = bits & ~WORD_TAG;
    return bits >= WORD_TAG;
}

// The field that a word's payload stands for in `rows`.
Field rows_word(const ParsedRows *rows, uint64_t payload);
