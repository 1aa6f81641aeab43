#include "table/rows.h"

#include "table/decimal.h"
#include "table/serial.h"

#include <math.h>

enum { MOST_CELLS = 1 << 18, SPAN_BITS = 24 };

bool rows_reserve(ParsedRows *rows, const Dialect *dialect, size_t bytes) {
    const size_t capacity = MIN(bytes / dialect->least_fields, MOST_CELLS / dialect->width) | 7;
    if (capacity > rows->capacity) {
        rows_clear(rows);
        rows->cells = g_try_new(double, capacity * dialect->width);
        rows->lines = g_try_new(uint32_t, capacity);
        rows->capacity = capacity;
    }
    return rows->cells && rows->lines;
}

void rows_clear(ParsedRows *rows) {
    g_clear_pointer(&rows->cells, g_free);
    g_clear_pointer(&rows->lines, g_free);
    rows->capacity = 0;
}

static double word_for(const ParsedRows *rows, Field field) {
    const uint64_t offset = (uint64_t)(field.text.begin - rows->text.begin);
    return word_cell((offset << SPAN_BITS | span_length(field.text)) << 1 | field.quoted);
}

Field rows_word(const ParsedRows *rows, uint64_t payload) {
    const char *begin = rows->text.begin + (payload >> (SPAN_BITS + 1));
    const size_t length = payload >> 1 & ((1 << SPAN_BITS) - 1);
    return (Field){.text = {begin, begin + length}, .quoted = payload & 1};
}

static bool is_ascii(Span text) {
    while (text.begin < text.end && (signed char)*text.begin > 0) {
        text.begin++;
    }
    return text.begin == text.end;
}

static FlawKind store_field(ParsedRows *rows, const Dialect *dialect, size_t column, Field field) {
    if (column >= dialect->width) {
        return span_length(field.text) > 0 ? FLAW_TOO_MANY : FLAW_NONE;
    }
    const CellStyle *style = &dialect->styles[column];
    double *cell = &rows->cells[column * rows->capacity + rows->count];
    if (cell_read(field.text, style, cell) != CELL_WORD) {
        return FLAW_NONE;
    }
    const char *invalid = NULL;
    if (!is_ascii(field.text) &&
        !g_utf8_validate_len(field.text.begin, span_length(field.text), &invalid)) {
        return *invalid ? FLAW_ENCODING : FLAW_NUL;
    }
    *cell = word_for(rows, field);
    return style->kind == CELL_WORD || has_open_dates(style) ? FLAW_NONE : FLAW_STRAY;
}

// Labels come in runs. If the field at `at` is the one above `cell`, stores it and returns its end.
static const char *repeat_label(const ParsedRows *rows, const char *at, char separator,
                                double *cell) {
    uint64_t payload;
    if (rows->count == 0 || separator_is_blank(separator) || !cell_holds_word(cell[-1], &payload)) {
        return NULL;
    }
    const Field above = rows_word(rows, payload);
    if (above.quoted || *at == '"') {
        return NULL;
    }
    for (const char *byte = above.text.begin; byte < above.text.end; byte++, at++) {
        if (*at != *byte) {
            return NULL;
        }
    }
    *cell = cell[-1];
    return *at == separator ? at : NULL;
}

// The fast path: stores the plain numbers and repeated labels that stand next, and returns the
// column after them. It sets `last` if they end the record.
static size_t store_numbers(ParsedRows *rows, const Dialect *dialect, Cursor *cursor, size_t column,
                            bool *last) {
    const char separator = dialect->separator;
    const char *at = cursor->at;
    double *cell = &rows->cells[rows->count];
    for (; column < dialect->width; column++) {
        const CellStyle *style = &dialect->styles[column];
        if (style->kind >= CELL_TIME || style->unit[0] || style->decimal == separator) {
            const char *end =
                style->kind == CELL_WORD
                    ? repeat_label(rows, at, separator, &cell[column * rows->capacity])
                    : NULL;
            if (!end) {
                break;
            }
            at = end + 1;
            continue;
        }
        while (*at == ' ') {
            at++;
        }
        const bool quoted = *at == '"';
        double value;
        const char *end = decimal_scan(at + quoted, style->decimal, &value);
        if (!end || isinf(value) || (quoted && *end++ != '"')) {
            break;
        }
        cell[column * rows->capacity] = value;
        if (*end == separator) {
            at = end + 1;
            continue;
        }
        if (is_line_end(*end)) {
            cursor->at = *end == '\n' ? end + 1 : line_next(end, cursor->end);
            cursor->lines++;
            *last = true;
            return column + 1;
        }
        break;
    }
    // Between blanks, only what follows shows whether a number was the last field.
    if (separator == SEPARATOR_BLANKS && at > cursor->at) {
        cursor->at = at;
        *last = field_ends_record(cursor);
        return column;
    }
    cursor->at = at;
    return column;
}

static void keep_worst(Flaw *flaw, FlawKind kind, size_t column, Field field) {
    const bool is_worse = flaw->kind == FLAW_NONE || kind == FLAW_TOO_MANY ||
                          (flaw->kind == FLAW_STRAY && kind != FLAW_STRAY);
    if (kind != FLAW_NONE && is_worse) {
        *flaw = (Flaw){.kind = kind, .column = column, .cell = field.text};
    }
}

// Fills the next row without counting it. False if every field is empty.
static bool parse_record(ParsedRows *rows, const Dialect *dialect, Cursor *cursor, Flaw *flaw) {
    size_t column = 0, empty = 0;
    for (bool last = false; !last;) {
        column = store_numbers(rows, dialect, cursor, column, &last);
        if (last) {
            break;
        }
        const Field field = field_next(cursor);
        const FlawKind kind = store_field(rows, dialect, column, field);
        keep_worst(flaw, kind, column, field);
        column++;
        empty += span_length(field.text) == 0;
        last = field.last;
    }
    flaw->fields = column;
    if (cursor->unclosed) {
        flaw->kind = FLAW_UNCLOSED;
    } else if (empty == column) {
        return false;
    } else if (column < dialect->least_fields) {
        flaw->kind = FLAW_TOO_FEW;
    }
    for (; column < dialect->width; column++) {
        rows->cells[column * rows->capacity + rows->count] = NAN;
    }
    return true;
}

G_GNUC_NO_INLINE static bool parse_serial_line(ParsedRows *rows, const Dialect *dialect,
                                               Cursor *cursor, Flaw *flaw) {
    const char *line = cursor->at;
    guint32 format = 0;
    size_t column = 0;
    for (Field field = {0}; !field.last; column += !field.last) {
        Span gap;
        field = serial_next(cursor, &gap);
        format = serial_hash(format, gap);
        if (!field.last) {
            keep_worst(flaw, store_field(rows, dialect, column, field), column, field);
        }
    }
    if (format != dialect->format || column < dialect->least_fields) {
        *flaw = (Flaw){.kind = FLAW_UNLIKE, .cell = {line, cursor->at}};
    }
    for (; column < dialect->width; column++) {
        rows->cells[column * rows->capacity + rows->count] = NAN;
    }
    return true;
}

// Whether a flawed line is a message rather than a row with a slip in it. A cell that begins like
// a number counts as one, so that a row is never lost to a typing error.
static bool is_remark(const Dialect *dialect, Span line, const Flaw *flaw) {
    if (separator_is_mixed(dialect->separator)) {
        return flaw->kind != FLAW_STRAY || dialect->styles[flaw->column].kind == CELL_TIME ||
               !span_has_digit(flaw->cell);
    }
    Cursor cursor = {.at = line.begin, .end = line.end, .separator = dialect->separator};
    size_t numbers = 0, words = 0, column = 0;
    bool leads_with_word = false;
    for (Field field = {0}; !field.last; column++) {
        field = field_next(&cursor);
        const CellKind kind = cell_guess(field.text);
        const bool is_text = column < dialect->width && dialect->styles[column].kind == CELL_WORD;
        const bool is_word =
            kind == CELL_WORD && !decimal_is_digit(field.text.begin[*field.text.begin == '-']);
        numbers += !is_word && kind != CELL_MISSING && kind != CELL_TIME;
        // A phrase is no slip of the finger.
        words += is_word && !is_text ? 1U + (column == 0 && span_holds_any(field.text, " :") &&
                                             !span_has_digit(field.text))
                                     : 0;
        leads_with_word |= column == 0 && words > 0;
    }
    if (flaw->kind == FLAW_TOO_FEW || flaw->kind == FLAW_TOO_MANY) {
        return words > numbers || leads_with_word || (numbers == 0 && dialect->has_values);
    }
    return words > numbers && (words > 1 || dialect->width == 1);
}

// False if the record that ends at the cursor has a flaw that must stop the reading.
G_GNUC_NO_INLINE static bool pass_flaw(ParsedRows *rows, const Dialect *dialect,
                                       const Cursor *cursor, bool *is_row) {
    Flaw *flaw = &rows->flaw;
    if (dialect->streams || flaw->kind == FLAW_UNCLOSED || flaw->kind == FLAW_TOO_LONG) {
        return false;
    }
    if (cursor->lines == rows->line_count + 1 &&
        is_remark(dialect, (Span){rows->stop, cursor->at}, flaw)) {
        Remarks *remarks = &rows->remarks;
        if (remarks->count++ == 0) {
            remarks->first = rows->stop;
            remarks->first_line = rows->line_count;
        }
        remarks->below = (remarks->rows_above == rows->count ? remarks->below : 0) + 1;
        remarks->rows_above = rows->count;
        *is_row = false;
    } else if (flaw->kind != FLAW_STRAY) {
        return false;
    }
    flaw->kind = FLAW_NONE;
    return true;
}

// As where files were joined end to end.
static bool repeats_header(const Dialect *dialect, const char *line) {
    if (!dialect->header || (*line != *dialect->header && *line != '\xef')) {
        return false;
    }
    line += strncmp(line, "\ufeff", 3) == 0 ? 3 : 0;
    const size_t length = strlen(dialect->header);
    return strncmp(line, dialect->header, length) == 0 && !strpbrk(dialect->header, "\r\n") &&
           is_line_end(line[length + strspn(line + length, " \t")]);
}

// Whether the next line holds no row; it is then counted by its kind.
static bool skips_line(ParsedRows *rows, const Dialect *dialect, const char *line, bool is_serial) {
    if (repeats_header(dialect, line)) {
        rows->repeated_headers++;
        return true;
    }
    if (is_serial && serial_stamp_length(line) > 0) {
        return is_line_end(line[serial_stamp_length(line)]);
    }
    if (g_ascii_isalnum(line[*line == '-'])) {
        return false;
    }
    const LineKind kind = line_kind(line, dialect->separator, dialect->styles[0].kind == CELL_WORD);
    rows->comments += kind == LINE_COMMENT;
    return kind != LINE_FIELDS;
}

void rows_parse(ParsedRows *rows, const Dialect *dialect, size_t most) {
    Cursor cursor = {.at = rows->text.begin,
                     .end = rows->text.end,
                     .separator = dialect->separator,
                     .single_line = dialect->single_line};
    const bool is_serial = separator_is_mixed(dialect->separator);
    most = MIN(most, rows->capacity);
    rows->count = rows->line_count = rows->comments = rows->repeated_headers = 0;
    rows->remarks = (Remarks){0};
    rows->stop = cursor.at;
    rows->flaw.kind = FLAW_NONE;
    while (cursor.at < cursor.end && rows->count < most) {
        bool is_row = false;
        if (skips_line(rows, dialect, cursor.at, is_serial)) {
            cursor.at = line_next(cursor.at, cursor.end);
            cursor.lines++;
        } else if (is_serial) {
            is_row = parse_serial_line(rows, dialect, &cursor, &rows->flaw);
        } else {
            is_row = parse_record(rows, dialect, &cursor, &rows->flaw);
        }
        if (cursor.at - rows->stop > TABLE_LONGEST_LINE) {
            rows->flaw.kind = FLAW_TOO_LONG;
        }
        if (rows->flaw.kind != FLAW_NONE && !pass_flaw(rows, dialect, &cursor, &is_row)) {
            return;
        }

        rows->lines[rows->count] = (uint32_t)rows->line_count;
        rows->count += is_row;
        rows->stop = cursor.at;
        rows->line_count = cursor.lines;
    }
}

static char *flaw_reason(const Flaw *flaw, const Dialect *dialect) {
    switch (flaw->kind) {
    case FLAW_UNCLOSED:
        return g_strdup("opens a quote that is never closed; close it or remove it");
    case FLAW_TOO_FEW:
    case FLAW_TOO_MANY:
        return g_strdup_printf(
            "has %zu field%s, but the table has %zu column%s; %s", flaw->fields,
            flaw->fields == 1 ? "" : "s", dialect->width, dialect->width == 1 ? "" : "s",
            flaw->kind == FLAW_TOO_FEW ? "write NA for a missing value, or # before a comment"
                                       : "put quotes around a value that holds the separator");
    case FLAW_UNLIKE: {
        g_autofree char *line = line_quote(flaw->cell.begin);
        return g_strdup_printf("is not like the rows: %s", line);
    }
    case FLAW_TOO_LONG:
        return g_strdup_printf("is longer than the limit of %d MB", TABLE_LONGEST_LINE >> 20);
    case FLAW_NUL:
        return g_strdup("holds a NUL byte, which is not text; remove it");
    default:
        return dialect_encoding_complaint(dialect);
    }
}

char *flaw_describe(const Flaw *flaw, const Dialect *dialect, size_t line) {
    const bool is_stray = flaw->kind == FLAW_STRAY;
    g_autofree char *reason = is_stray ? cell_complaint(flaw->cell, dialect->names[flaw->column],
                                                        &dialect->styles[flaw->column])
                                       : flaw_reason(flaw, dialect);
    return g_strdup_printf("line %zu%s %s", line, is_stray ? ":" : "", reason);
}
