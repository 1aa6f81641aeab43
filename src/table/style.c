#include "table/style.h"

#include "table/decimal.h"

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
} Evidence;

static void weigh_unit(Evidence *evidence, const char *unit) {
    if (evidence->numerals++ == 0 && !strpbrk(unit, "()-")) {
        g_strlcpy(evidence->unit, unit, LONGEST_UNIT);
    } else if (evidence->unit[0] && strcmp(evidence->unit, unit) != 0) {
        evidence->unit[0] = '\0';
    }
}

// Most cells are plain, and need no more than a look at where their point is.
static bool weigh_plain(Evidence *evidence, Span text) {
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

static void weigh(Evidence *evidence, const SampleCell *cell) {
    Numeral numeral;
    if (!is_numeral(cell) || (cell->kind == CELL_NUMBER && weigh_plain(evidence, cell->text)) ||
        !numeral_split(cell->text, &numeral)) {
        return;
    }
    weigh_unit(evidence, numeral.unit);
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

static int favoured_mark(const Evidence *evidence, int otherwise) {
    return evidence->votes[POINT] == evidence->votes[COMMA]
               ? otherwise
               : evidence->votes[COMMA] > evidence->votes[POINT];
}

static void add_notes(Dialect *dialect, const Evidence *columns, const Evidence *file) {
    bool has_commas = false;
    const Span *guessed = NULL;
    for (size_t j = 0; j < dialect->width; j++) {
        const CellStyle *style = &dialect->styles[j];
        has_commas |= style->decimal == ',' && columns[j].votes[COMMA] > 0;
        if (dialect->separator == ' ' && style->decimal == '.' && columns[j].grouped[POINT]) {
            dialect_warn(
                dialect,
                "column %s has commas between thousands; if they part values, give sep=comma",
                dialect->names[j]);
        }
        if (style->unit[0] && style->unit[0] != ';') {
            dialect_note(dialect, "column %s is in %s", dialect->names[j], style->unit);
        }
        if (!guessed && !style->grouped && style->decimal == '.' &&
            columns[j].ambiguous[POINT].begin) {
            guessed = &columns[j].ambiguous[POINT];
        }
    }
    if (has_commas) {
        dialect_note(dialect, "decimal commas");
    } else if (guessed && dialect->separator == ';' && !file->votes[POINT]) {
        dialect_warn(dialect,
                     "%.*s has a decimal point; if that marks thousands, give decimal=comma",
                     (int)span_length(*guessed), guessed->begin);
    }
}

static void note_mixed(Dialect *dialect, size_t column, Census census) {
    if (census.numerals > 0 && 4 * census.numerals >= census.words) {
        dialect_warn(dialect,
                     "column %s begins with more words than numbers, so it is read as text",
                     dialect->names[column]);
    }
}

void style_columns(Dialect *dialect, const Sample *sample, size_t first_row, char decimal) {
    g_autofree Evidence *columns = g_new0(Evidence, dialect->width);
    Evidence file = {0};
    bool suspects_points = false;
    for (size_t j = 0; j < dialect->width; j++) {
        const Census census = sample_census(sample, first_row, j);
        dialect->styles[j].is_text = !is_numeric(census) && (census.words > 0 || dialect->streams);
        if (!is_numeric(census)) {
            note_mixed(dialect, j, census);
            continue;
        }
        dialect->least_fields = j + 1;
        for (size_t i = first_row; i < sample->records->len; i++) {
            weigh(&columns[j], sample_cell(sample, sample_record(sample, i), j));
        }
        for (int mark = POINT; mark <= COMMA; mark++) {
            file.votes[mark] += columns[j].votes[mark];
            file.grouped[mark] |= columns[j].grouped[mark];
        }
        // 987 beside 1.234 suggests points between thousands.
        suspects_points |= columns[j].has_hundreds && columns[j].ambiguous[POINT].begin;
    }
    const int usual = favoured_mark(&file, suspects_points && dialect->separator != ',');
    for (size_t j = 0; j < dialect->width; j++) {
        CellStyle *style = &dialect->styles[j];
        const int mark = decimal ? decimal == ',' : favoured_mark(&columns[j], usual);
        style->decimal = marks[mark];
        style->grouped = decimal || file.grouped[mark];
        g_strlcpy(style->unit, columns[j].unit, LONGEST_UNIT);
        const Span doubt = columns[j].ambiguous[!mark];
        if (doubt.begin && !style->grouped && !dialect->doubt) {
            dialect->doubt = cell_complaint(doubt, dialect->names[j], style);
        }
    }
    dialect->decimal_is_open = !decimal && file.votes[POINT] + file.votes[COMMA] == 0;
    add_notes(dialect, columns, &file);
}
