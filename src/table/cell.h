// What one field means: a number, a missing value or a word.
#pragma once

#include "table/numeral.h"

typedef enum { CELL_MISSING, CELL_NUMBER, CELL_MEASURE, CELL_WORD } CellKind;

// How a column writes its numbers.
typedef struct {
    char decimal;
    bool grouped;            // 1,234 is known to be thousands (1.234 under a decimal comma)
    char unit[LONGEST_UNIT]; // beside every number
    bool is_text;            // its cells are kept as they are written
    bool is_label;           // and it stays text, even if they all look like numbers
} CellStyle;

// Empty, or a marker that means so even among words.
bool cell_is_missing(Span text);

// Never CELL_MEASURE. `value` is NaN unless the cell is a number.
CellKind cell_read(Span text, const CellStyle *style, double *value);

// Before any style is known: a number in some style, or as CELL_MEASURE one with a unit or marks.
CellKind cell_guess(Span text);

// Why `text` is no number in this column and what to do, to follow "line 7: ".
char *cell_complaint(Span text, const char *column, const CellStyle *style);
