// Numbers as people write them: 1.234,5 or −12 or $3.50 or (12) or 12 kg.
#pragma once

#include "table/field.h"

enum { LONGEST_NUMERAL = 64, LONGEST_UNIT = 16 };

typedef struct {
    char digits[LONGEST_NUMERAL]; // with the sign, marks and exponent, all in ASCII
    char unit[LONGEST_UNIT];      // whatever stood before and after
    bool may_be_label;            // 1st, 3A, 4 beds: a measure only if its whole column ends alike
} Numeral;

// False if `text` is nothing like a number.
bool numeral_split(Span text, Numeral *numeral);

typedef struct {
    bool valid;
    bool has_decimal;
    char group_mark; // what stands between thousands, or 0
    bool ambiguous;  // 1,234 or 1.234: with the other decimal mark it is another number
    double value;
} Reading;

Reading numeral_read(const Numeral *numeral, char decimal);

// With either decimal mark.
bool numeral_is_readable(const Numeral *numeral);

// Whether a cell that stands alone is a unit of measure: a common one, or of a unit's form.
bool looks_like_unit(Span text);
