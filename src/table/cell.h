// What one field means: a number, a missing value or a word.
#pragma once

#include "table/moment.h"
#include "table/numeral.h"

typedef enum {
    CELL_MISSING,
    CELL_NUMBER,
    CELL_MEASURE,  // a number with a unit
    CELL_SUFFIXED, // 1812mK or 3A: a measure only if its whole column ends alike
    CELL_TRUTH,
    CELL_TIME,
    CELL_WORD,
    CELL_KINDS
} CellKind;

// A decimal mark that no number has, for a column whose mark is not yet known.
enum { DECIMAL_UNKNOWN = 0x7f };

// How a column writes its cells.
typedef struct {
    CellKind kind; // CELL_NUMBER, CELL_TRUTH, CELL_TIME, or CELL_WORD to keep them as written
    bool is_label; // it stays text, even if its cells all look like numbers
    char decimal;
    bool grouped;             // 1,234 is known to be thousands (1.234 under a decimal comma)
    char unit[LONGEST_UNIT];  // beside every number
    bool has_date, has_clock; // of its times, which count seconds, or without a clock days
    unsigned date_orders;     // that are still possible
} CellStyle;

// Empty, or a marker that means so even among words.
bool cell_is_missing(Span text);

// CELL_NUMBER, CELL_MISSING or CELL_WORD. `value` is NaN unless the cell is a number.
CellKind cell_read(Span text, const CellStyle *style, double *value);

// What it could be, before any style is known.
CellKind cell_guess(Span text);

// Rules out the orders of day and month in which `text`, if it is a time, is no real date.
void cell_narrow_dates(Span text, CellStyle *style);

static inline bool has_open_dates(const CellStyle *style) {
    return style->kind == CELL_TIME && (style->date_orders & (style->date_orders - 1)) != 0;
}

// The line that begins at `at`, in quotes, shortened and fit to show.
char *line_quote(const char *at);

// Why `text` is no number in this column and what to do, to follow "line 7: ".
char *cell_complaint(Span text, const char *column, const CellStyle *style);
