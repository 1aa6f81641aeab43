#include "table/cell.h"

#include "table/decimal.h"

#include <math.h>

enum { LONGEST_MARKER = 13, LONGEST_QUOTED = 40, LONGEST_HEXADECIMAL = 10 };

static const char *const missing_markers[] = {
    "NA",      "N/A",     "NaN",    "?",      "<NA>",    "\\N",     "#N/A",    "#NA",
    "#DIV/0!", "#VALUE!", "#REF!",  "#NAME?", "#NUM!",   "#NULL!",  "#SPILL!", "#CALC!",
    "#ERROR!", "#NV",     "#WERT!", "#ZAHL!", "#BEZUG!", "Err:502", "Err:503", NULL};

// These may be real words in a text column, so they are missing only among numbers.
static const char *const missing_numbers[] = {"null", "none", "n.a.", ".", "..",
                                              "-",    "--",   "–",    "—", NULL};

static const char *const not_finite[] = {"inf",    "infinity", "∞",       "nan", "nan(ind)",
                                         "1.#INF", "1.#IND",   "1.#QNAN", NULL};

// A quick look that spares most words the search through the lists.
static bool may_be_marker(Span text) {
    const char first = (char)(*text.begin | 0x20);
    return span_length(text) <= LONGEST_MARKER &&
           (!g_ascii_islower(first) || first == 'n' || first == 'i' || first == 'e');
}

bool cell_is_missing(Span text) {
    return span_length(text) == 0 || (may_be_marker(text) && span_is_among(text, missing_markers));
}

static bool is_missing_number(Span text) {
    if (cell_is_missing(text)) {
        return true;
    }
    const Span unsigned_text = {text.begin + (*text.begin == '-' || *text.begin == '+'), text.end};
    return may_be_marker(text) &&
           (span_is_among(text, missing_numbers) || span_is_among(unsigned_text, not_finite));
}

// As a converter's readings are often logged: 0x1F.
static bool read_hexadecimal(Span text, double *value) {
    const size_t length = span_length(text);
    if (length < 3 || length > LONGEST_HEXADECIMAL ||
        g_ascii_strncasecmp(text.begin, "0x", 2) != 0) {
        return false;
    }
    *value = 0;
    for (const char *at = text.begin + 2; at < text.end; at++) {
        if (!g_ascii_isxdigit(*at)) {
            return false;
        }
        *value = 16 * *value + g_ascii_xdigit_value(*at);
    }
    return true;
}

static bool read_styled(Span text, const CellStyle *style, double *value) {
    if (!style->unit[0] && (decimal_scan(text.begin, style->decimal, value) == text.end ||
                            read_hexadecimal(text, value))) {
        return true;
    }
    Numeral numeral;
    if (!numeral_split(text, &numeral) || strcmp(numeral.unit, style->unit) != 0) {
        return false;
    }
    const Reading reading = numeral_read(&numeral, style->decimal);
    *value = reading.value;
    return reading.valid && (style->grouped || !reading.ambiguous || !reading.group_mark);
}

CellKind cell_read(Span text, const CellStyle *style, double *value) {
    const bool is_number = !style->is_text && read_styled(text, style, value);
    if (is_number && isfinite(*value)) {
        return CELL_NUMBER;
    }
    *value = NAN;
    const bool missing = style->is_text ? cell_is_missing(text) : is_missing_number(text);
    return is_number || missing ? CELL_MISSING : CELL_WORD;
}

CellKind cell_guess(Span text) {
    double value;
    if (decimal_scan(text.begin, '.', &value) == text.end || read_hexadecimal(text, &value)) {
        return CELL_NUMBER;
    }
    if (is_missing_number(text)) {
        return CELL_MISSING;
    }
    Numeral numeral;
    if (numeral_split(text, &numeral) && !numeral.may_be_label && numeral_is_readable(&numeral)) {
        return numeral.unit[0] ? CELL_MEASURE : CELL_NUMBER;
    }
    return CELL_WORD;
}

static const char *remedy(Span text, const CellStyle *style) {
    Numeral numeral;
    if (cell_guess(text) == CELL_WORD || !numeral_split(text, &numeral)) {
        return "is not a number; correct it, write NA for a missing value, or leave the column out of the model";
    }
    if (strcmp(numeral.unit, style->unit) != 0) {
        return "is not written like the other numbers; use plain numbers such as -12.5, in one unit";
    }
    if (numeral_read(&numeral, style->decimal).ambiguous) {
        return "may have a decimal mark or a thousands mark; say which with decimal=comma or "
               "decimal=point";
    }
    return style->decimal == '.' ? "is not a number with a decimal point; correct it, or give "
                                   "decimal=comma"
                                 : "is not a number with a decimal comma; correct it, or give "
                                   "decimal=point";
}

char *cell_complaint(Span text, const char *column, const CellStyle *style) {
    const size_t shown = MIN(span_length(text), LONGEST_QUOTED);
    g_autofree char *quoted = g_utf8_make_valid(text.begin, (gssize)shown);
    return g_strdup_printf("'%s%s' in column %s %s", g_strdelimit(quoted, "\r\n", ' '),
                           shown < span_length(text) ? "..." : "", column, remedy(text, style));
}
