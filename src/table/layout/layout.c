#include "table/layout/layout.h"

#include "table/serial.h"

// A layout scores 1 for each row that it reads into consistent columns, times these: if a cell of
// the row looks wrongly split, if no cell hides a number, and if the columns have a header.
static const double WRONGLY_SPLIT = 0.7, FULLY_READ = 1.25, HEADED = 2;
static const double NO_TABLE = 0.01, TIE = 0.999; // for one column of words; for giving way

// The first of equals wins.
static const char SEPARATORS[] = {'\t',
                                  ';',
                                  ',',
                                  '|',
                                  SEPARATOR_BLANKS,
                                  SEPARATOR_GAPS,
                                  SEPARATOR_MIXED_BUT_COMMAS,
                                  SEPARATOR_MIXED,
                                  '\0'};

static double score_row(const RowShape *shape, const Record *record, size_t *sound_rows) {
    size_t unread = 0;
    bool is_sound = true;
    for (size_t j = 0; j < record->filled && record->values < record->filled; j++) {
        const SampleCell *cell = sample_cell(&shape->sample, record, j);
        if (cell->kind == CELL_WORD && !cell->quoted) {
            unread += span_has_digit(cell->text);
            is_sound = is_sound && !is_wrongly_split(cell->text, shape->sample.separator);
        }
    }
    *sound_rows += is_sound;
    const double share =
        record->values > 0 ? (double)record->values / (double)(record->values + unread) : 0;
    return (is_sound ? 1 : WRONGLY_SPLIT) * (1 + (FULLY_READ - 1) * share);
}

static Layout propose(Span text, char separator, const TableOptions *options) {
    Layout layout = {0};
    const RowShape *shape = &layout.shape;
    const Header *header = &layout.header;
    shape_find(&layout.shape, text, separator, is_header_given(text, options));
    if (!shape->typical) {
        return layout;
    }
    header_find(&layout.header, shape, text, options);
    for (const Record *record = shape->first; record < shape_end(shape); record++) {
        layout.score += shape_fits(shape, record) ? score_row(shape, record, &layout.rows) : 0;
    }
    const bool is_text = shape->value_columns == 0,
               is_sound = layout.rows > shape->sample.count / 2;
    const bool is_headed = header->is_evident
                               ? layout.rows > 0 || !(is_text || separator_is_mixed(separator))
                               : is_text && is_sound && !span_has_digit(header->text);
    layout.score *= is_headed ? HEADED : 1;
    layout.score *=
        is_text && (shape->typical->count < 2 || separator_is_mixed(separator)) ? NO_TABLE : 1;
    layout.score *=
        options->decimal == ',' && (separator == ',' || separator == SEPARATOR_MIXED) ? TIE : 1;
    return layout;
}

// Spares a plain table the looser separators, which could not beat it.
static bool is_beyond_doubt(const Layout *layout) {
    const RowShape *shape = &layout->shape;
    if (shape->width < 2) {
        return false;
    }
    const bool is_whole = layout->rows == (size_t)(shape_end(shape) - shape->first);
    const bool has_text = shape->value_columns < shape->width;
    if (!layout->header.is_evident) {
        return layout->rows == shape->sample.count && !has_text;
    }
    return is_whole || (has_text && !separator_is_blank(shape->sample.separator) &&
                        2 * layout->rows >= shape->sample.count);
}

// Replaces `best` with the best of these layouts, if that is better.
static void try_separators(Layout *best, const char *separators, Span text,
                           const TableOptions *options) {
    for (const char *at = separators; *at; at++) {
        const bool is_character = !separator_is_blank(*at) && !separator_is_mixed(*at);
        if (is_character ? !memchr(text.begin, *at, span_length(text))
                         : options->decimal != ',' && is_beyond_doubt(best)) {
            continue;
        }
        Layout rival = propose(text, *at, options);
        const bool wins = rival.shape.typical &&
                          rival.shape.typical->count > (is_character || *at == SEPARATOR_GAPS) &&
                          (!best->shape.typical || rival.score > best->score * (1 + 1e-9));
        layout_clear(wins ? best : &rival);
        *best = wins ? rival : *best;
    }
}

// What a layout's numbers say of the commas within them.
typedef struct {
    size_t columns, with, without; // of numbers; and numbers with a comma, and with none
    bool has_points;
    bool is_uneven; // decimals have a fixed count of places, or else no zero at the end
} Commas;

static Commas find_commas(const RowShape *shape) {
    Commas commas = {0};
    for (size_t j = 0; j < shape->width; j++) {
        ptrdiff_t places = 0;
        bool varies = false, ends_in_zero = false;
        commas.columns += shape->kinds[j] == CELL_NUMBER;
        for (const Record *record = shape->first; record < shape_end(shape); record++) {
            const SampleCell *cell = sample_cell(&shape->sample, record, j);
            const char *comma = memrchr(cell->text.begin, ',', span_length(cell->text));
            if (is_numeral(cell->kind) && !cell->quoted && comma) {
                commas.with++;
                varies |= places > 0 && places != cell->text.end - comma;
                places = cell->text.end - comma;
                ends_in_zero |= places > 2 && cell->text.end[-1] == '0';
            } else if (is_numeral(cell->kind) || cell->kind == CELL_TIME) {
                commas.without += record > shape->first && record + 1 < shape_end(shape);
                commas.has_points |= span_count(cell->text, '.') == 1;
            }
        }
        commas.is_uneven |= varies && ends_in_zero;
    }
    return commas;
}

// 199,39 is one number or two, and both readings may give consistent columns. `best` has read it as
// one. False if nothing in the file or the options tells which is meant.
static bool settle_commas(Layout *best, Span text, const TableOptions *options) {
    const RowShape *shape = &best->shape;
    const Commas commas = span_holds_any(text, ",") ? find_commas(shape) : (Commas){0};
    g_auto(Layout) split = {0};
    if (commas.with > 0 && options->decimal != ',') {
        try_separators(&split, (const char[]){',', SEPARATOR_MIXED, '\0'}, text, options);
    }
    const bool is_serial = separator_is_mixed(shape->sample.separator),
               is_pair = commas.columns == 1;
    const bool is_named =
        !is_serial && best->header.is_evident && best->header.rows->line == best->header.line + 1;
    const bool has_prefix = !is_serial && shape->kinds[0] == CELL_WORD;
    const bool has_text = shape->value_columns + has_prefix < shape->width ||
                          (has_prefix && split.rows > 0 && split.shape.kinds[0] == CELL_WORD);
    // Text, names or semicolons show that something else parts the columns.
    if (2 * split.rows <= best->rows || (has_text && !is_serial) ||
        (!is_pair && (is_named || span_holds_any(shape->typical->text, ";")))) {
        return true;
    }
    // A pair that stands alone or after a prefix is two numbers, as it is in a plain file.
    const bool is_bare =
        is_serial || has_prefix || (!is_named && shape->width == 1 && commas.without == 0);
    if (options->decimal == '.' || commas.has_points ||
        (is_pair && (is_bare || commas.is_uneven))) {
        const Layout joined = *best;
        *best = split;
        split = joined;
        return true;
    }
    return !is_pair && !is_serial && !commas.is_uneven;
}

bool layout_choose(Layout *layout, Span text, const TableOptions *options, GError **error) {
    const char given = options->separator;
    if (given) {
        const bool keeps_commas = given == SEPARATOR_MIXED && options->decimal == ',';
        *layout = propose(text, keeps_commas ? SEPARATOR_MIXED_BUT_COMMAS : given, options);
        try_separators(layout, (const char[]){given == SEPARATOR_BLANKS ? SEPARATOR_GAPS : 0, 0},
                       text, options);
        return true;
    }
    try_separators(layout, SEPARATORS, text, options);
    const char separator = layout->shape.sample.separator;
    const size_t width = layout->shape.width;
    const bool is_clear = width == 0 || separator == ',' || separator == SEPARATOR_MIXED ||
                          (width > 1 && strchr("\t;|", separator));
    return is_clear || settle_commas(layout, text, options) ||
           fail(
               error,
               "may have decimal commas, or commas between its columns; say which with decimal=comma or sep=%s",
               width == 1 ? "comma" : "mixed");
}

void layout_clear(Layout *layout) {
    g_clear_pointer(&layout->header.names, g_ptr_array_unref);
    g_clear_pointer(&layout->header.units, g_ptr_array_unref);
    g_clear_pointer(&layout->shape.kinds, g_free);
    sample_clear(&layout->shape.sample);
}
