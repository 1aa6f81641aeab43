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

static bool read_truth(Span text, double *value) {
    static const char *const truths[] = {"true", "wahr", "vrai", "verdadero", NULL};
    static const char *const falsehoods[] = {"false", "falsch", "faux", "falso", NULL};
    const char first = (char)(*text.begin | 0x20);
    if (first != 't' && first != 'w' && first != 'v' && first != 'f') {
        return false;
    }
    *value = span_is_among(text, truths);
    return *value > 0 || span_is_among(text, falsehoods);
}

static bool read_time(Span text, const CellStyle *style, double *value) {
    Moment moment;
    if (moment_scan(text, style->date_orders, &moment) != text.end ||
        moment.has_date != style->has_date) {
        return false;
    }
    *value = style->has_clock ? moment.seconds : moment.seconds / SECONDS_A_DAY;
    return !moment.needs_order || !has_open_dates(style);
}

CellKind cell_read(Span text, const CellStyle *style, double *value) {
    const bool is_text = style->kind == CELL_WORD;
    const bool is_number =
        style->kind == CELL_TIME
            ? read_time(text, style, value)
            : !is_text && ((style->kind == CELL_TRUTH && read_truth(text, value)) ||
                           read_styled(text, style, value));
    if (is_number && isfinite(*value)) {
        return CELL_NUMBER;
    }
    *value = NAN;
    const bool missing = is_text ? cell_is_missing(text) : is_missing_number(text);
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
    const bool is_alphabetic = g_ascii_isalpha(*text.begin);
    if (is_alphabetic && read_truth(text, &value)) {
        return CELL_TRUTH;
    }
    Moment moment;
    if ((!is_alphabetic || !g_ascii_islower(text.end[-1])) &&
        moment_scan(text, ANY_ORDER, &moment) == text.end) {
        return CELL_TIME;
    }
    Numeral numeral;
    if (!numeral_split(text, &numeral) || !numeral_is_readable(&numeral)) {
        return CELL_WORD;
    }
    return numeral.may_be_label ? CELL_SUFFIXED : numeral.unit[0] ? CELL_MEASURE : CELL_NUMBER;
}

void cell_narrow_dates(Span text, CellStyle *style) {
    Moment moment;
    if (has_open_dates(style) && moment_scan(text, style->date_orders, &moment) == text.end) {
        style->date_orders = moment.orders;
    }
}

static const char *time_remedy(Span text, const CellStyle *style) {
    Moment moment;
    if (moment_scan(text, style->date_orders, &moment) != text.end || !moment.needs_order) {
        return "is not a date or time like the others; correct it, or leave the column out of the model";
    }
    return style->date_orders & YEAR_FIRST && moment.orders & YEAR_FIRST
               ? "could have its day, month and year either way round; say which with dates=dmy, dates=mdy or dates=ymd"
               : "could have its day and month either way round; say which with dates=dmy or dates=mdy";
}

static const char *remedy(Span text, const CellStyle *style) {
    if (style->kind == CELL_TIME) {
        return time_remedy(text, style);
    }
    Numeral numeral;
    const CellKind kind = cell_guess(text);
    if ((kind != CELL_NUMBER && kind != CELL_MEASURE) || !numeral_split(text, &numeral)) {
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

static char *span_quote(Span text) {
    const size_t shown = MIN(span_length(text), LONGEST_QUOTED);
    g_autofree char *valid = g_utf8_make_valid(text.begin, (gssize)shown);
    return g_strdup_printf("'%s%s'", g_strdelimit(valid, "\r\n\t", ' '),
                           shown < span_length(text) ? "..." : "");
}

char *line_quote(const char *at) {
    return span_quote(span_trim((Span){at, at + strcspn(at, "\r\n")}));
}

char *cell_complaint(Span text, const char *column, const CellStyle *style) {
    g_autofree char *quoted = span_quote(text);
    return g_strdup_printf("%s in column %s %s", quoted, column, remedy(text, style));
}
