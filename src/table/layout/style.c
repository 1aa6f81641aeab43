#include "table/layout/style.h"

enum { POINT, COMMA };
static const char marks[] = {[POINT] = '.', [COMMA] = ','};

// What a column's cells show, for each choice of decimal mark.
typedef struct {
    size_t votes[2];   // cells that only this mark can read
    bool grouped[2];   // some such cell has the other mark between its thousands
    Span ambiguous[2]; // the first cell like 1.234 or 1,234, by the mark that it has
    size_t numerals;
    bool has_hundreds;       // a whole number of three digits
    char unit[LONGEST_UNIT]; // if all share one
} NumeralClues;

static void weigh_unit(NumeralClues *evidence, const char *unit) {
    if (evidence->numerals++ == 0) {
        g_strlcpy(evidence->unit, unit, LONGEST_UNIT);
    } else if (evidence->unit[0] && strcmp(evidence->unit, unit) != 0) {
        evidence->unit[0] = '\0';
    }
}

// Most cells are plain, and need no more than a look at where their point is.
static bool weigh_plain(NumeralClues *evidence, Span text) {
    const char *point = NULL;
    for (const char *at = text.begin; at < text.end; at++) {
        if (*at == '.' && !point) {
            point = at;
        } else if (!decimal_is_digit(*at) && *at != '-') {
            return false;
        }
    }
    if (point && text.end - point == 4 && !evidence->votes[POINT]) {
        return false;
    }
    evidence->votes[POINT] += point != NULL;
    evidence->has_hundreds |= !point && span_length(text) - (*text.begin == '-') == 3;
    weigh_unit(evidence, "");
    return true;
}

static void weigh(NumeralClues *evidence, const SampleCell *cell) {
    Numeral numeral;
    if ((!is_numeral(cell->kind) && cell->kind != CELL_SUFFIXED) ||
        (cell->kind == CELL_NUMBER && weigh_plain(evidence, cell->text)) ||
        !numeral_split(cell->text, &numeral)) {
        return;
    }
    weigh_unit(evidence, cell->kind == CELL_NUMBER ? "" : numeral.unit);
    const Reading readings[] = {numeral_read(&numeral, '.'), numeral_read(&numeral, ',')};
    for (int mark = POINT; mark <= COMMA; mark++) {
        const Reading *reading = &readings[mark];
        if (reading->valid && !readings[!mark].valid) {
            evidence->votes[mark]++;
            evidence->grouped[mark] |= reading->group_mark == marks[!mark];
        } else if (reading->ambiguous && reading->has_decimal && !evidence->ambiguous[mark].begin) {
            evidence->ambiguous[mark] = cell->text;
        }
    }
}

static int favoured_mark(const NumeralClues *evidence, int otherwise) {
    return evidence->votes[POINT] == evidence->votes[COMMA]
               ? otherwise
               : evidence->votes[COMMA] > evidence->votes[POINT];
}

static void weigh_time(CellStyle *style, const SampleCell *cell, bool *needs_order) {
    Moment moment;
    if (cell->kind == CELL_TIME && moment_scan(cell->text, ANY_ORDER, &moment)) {
        style->has_date |= moment.has_date;
        style->has_clock |= moment.has_clock;
        *needs_order |= moment.needs_order;
        if (moment.needs_order) {
            cell_narrow_dates(cell->text, style);
        }
    }
}

static void weigh_column(CellStyle *style, NumeralClues *evidence, const RowShape *shape,
                         const Record *rows, size_t column) {
    bool needs_order = false;
    for (const Record *record = rows; record < shape_end(shape); record++) {
        const SampleCell *cell = sample_cell(&shape->sample, record, column);
        // A status line's numbers say nothing of the rows'.
        if (record->format != shape->typical->format && record->values < record->filled) {
            continue;
        }
        if (style->kind == CELL_TIME) {
            weigh_time(style, cell, &needs_order);
        } else if (record->format == shape->typical->format ||
                   !separator_is_mixed(shape->sample.separator)) {
            weigh(evidence, cell);
        }
    }
    style->date_orders = needs_order ? style->date_orders : YEAR_FIRST;
}

// Where no number settles the mark, one such as 1,234 must not be read in silence. Nor may 1.234
// where a decimal comma is usual: between semicolons, or beside a whole number such as 987.
static char open_mark(const Dialect *dialect, const NumeralClues *column, bool suspects_points) {
    const bool doubts_points =
        dialect->separator == ';' ||
        (suspects_points && dialect->separator != ',' && !separator_is_mixed(dialect->separator));
    const bool may_wait = !dialect->streams || column->ambiguous[POINT].begin;
    return doubts_points && may_wait ? DECIMAL_UNKNOWN : '.';
}

void style_columns(Dialect *dialect, const RowShape *shape, const Record *rows,
                   const TableOptions *options) {
    dialect->styles = g_new0(CellStyle, dialect->width);
    g_autofree NumeralClues *columns = g_new0(NumeralClues, dialect->width);
    NumeralClues file = {0};
    bool suspects_points = false, has_commas = false;
    for (size_t j = 0; j < dialect->width; j++) {
        CellStyle *style = &dialect->styles[j];
        style->date_orders = options->date_order ? options->date_order : ANY_ORDER;
        if (!shape_has_values(shape, j)) {
            const bool is_text =
                dialect->streams || (j < shape->width && shape->kinds[j] == CELL_WORD);
            style->kind = is_text ? CELL_WORD : CELL_NUMBER;
            continue;
        }
        style->kind = shape->kinds[j];
        dialect->least_fields = j + 1;
        weigh_column(style, &columns[j], shape, rows, j);
        for (int mark = POINT; mark <= COMMA; mark++) {
            file.votes[mark] += columns[j].votes[mark];
            file.grouped[mark] |= columns[j].grouped[mark];
        }
        suspects_points |= columns[j].has_hundreds && columns[j].ambiguous[POINT].begin;
    }
    // Between blanks, nothing shows which field is the one left out.
    if (separator_is_blank(dialect->separator) || dialect->least_fields == 0) {
        dialect->least_fields = MIN(dialect->width, shape->typical->count);
    }
    dialect->decimal_is_open = !options->decimal && file.votes[POINT] + file.votes[COMMA] == 0;
    for (size_t j = 0; j < dialect->width; j++) {
        CellStyle *style = &dialect->styles[j];
        const int mark = options->decimal ? options->decimal == ','
                                          : favoured_mark(&columns[j], favoured_mark(&file, POINT));
        style->decimal = dialect->decimal_is_open ? open_mark(dialect, &columns[j], suspects_points)
                                                  : marks[mark];
        style->grouped = options->decimal || file.grouped[mark];
        g_strlcpy(style->unit, columns[j].unit, LONGEST_UNIT);
        has_commas |= mark == COMMA && columns[j].votes[COMMA] > 0;
        const Span doubt =
            columns[j]
                .ambiguous[style->decimal == DECIMAL_UNKNOWN && columns[j].ambiguous[POINT].begin
                               ? POINT
                               : !mark];
        if (doubt.begin && !style->grouped && !dialect->doubt) {
            dialect->doubt = cell_complaint(doubt, dialect->names[j], style);
        }
        if (style->unit[0] && style->unit[0] != ';') {
            dialect_note(dialect, "column %s is in %s", dialect->names[j], style->unit);
        }
    }
    if (has_commas) {
        dialect_note(dialect, "decimal commas");
    }
}
