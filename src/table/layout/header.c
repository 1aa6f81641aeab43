// Each line above the rows is scored as a header, and the best one is taken.
#include "table/layout/header.h"

#include "table/serial.h"

#include <math.h>

enum { LONGEST_BLOCK = 6, MOST_ROWS_ABOVE = 3, WORDS_IN_PROSE = 5, BEYOND_CHANCE = 1000 };

// A record laid over the columns: its cell j + shift stands above column j.
typedef struct {
    const TextSample *sample;
    const Record *record;
    size_t shift, columns;
} HeaderLine;

static const SampleCell *cell_above(HeaderLine line, size_t column) {
    return sample_cell(line.sample, line.record, column + line.shift);
}

static double number_in(const RowShape *shape, const Record *record, size_t column) {
    double value = NAN;
    if (record < shape_end(shape)) {
        const CellStyle style = {.kind = CELL_NUMBER, .decimal = '.'};
        cell_read(sample_cell(&shape->sample, record, column)->text, &style, &value);
    }
    return value;
}

// No name stands above a time stamp or the row labels of R and pandas. `Data: y x` has a lead-in.
static HeaderLine lay_over(const RowShape *shape, const TextSample *sample, const Record *record) {
    const SampleCell *first = sample_cell(sample, record, 0);
    const Record *row = shape->first;
    const bool is_index =
        !shape_has_values(shape, 0) || number_in(shape, row + 1, 0) == number_in(shape, row, 0) + 1;
    const bool skips_first = record->count + 1 == shape->width &&
                             (shape->is_stamped || (is_blank(*record->text.begin) && is_index) ||
                              (first->quoted && sample_cell(&shape->sample, row, 0)->quoted));
    const bool leads_in = record->filled == shape->width + 1 && shape->width > 1 &&
                          separator_is_blank(sample->separator) &&
                          (span_ends_with(first->text, ':') || *first->text.begin == '%');
    const size_t shift = (size_t)leads_in - skips_first;
    return (HeaderLine){sample, record, shift, record->filled - shift};
}

static size_t count_units(const RowShape *shape, HeaderLine line) {
    size_t units = 0;
    for (size_t j = 0; j < shape->width; j++) {
        units += looks_like_unit(cell_above(line, j)->text);
    }
    return units;
}

// A title may have as many fields as the rows: a comma in a sentence, or a date among its words.
static bool is_prose(const SampleCell *cell, char separator, bool has_spare_names) {
    if (separator_is_blank(separator)) {
        return has_spare_names || (!cell->quoted && decimal_is_digit(*cell->text.begin) &&
                                   span_holds_any(cell->text, ",;|:-"));
    }
    return strncmp(cell->text.end, ", ", 2) == 0 &&
           (has_spare_names || span_count(cell->text, ' ') + 1 >= WORDS_IN_PROSE);
}

// How many columns get a name of their own; 0 if the line cannot be the header. Above a line of
// units each counts twice, and a digit is a name too: that of a channel.
static size_t score(const RowShape *shape, HeaderLine line, bool is_above_units) {
    const bool has_spare_names = line.columns > shape->width,
               is_serial = separator_is_mixed(shape->sample.separator);
    size_t named = 1, words = 0;
    for (size_t j = 0; j < line.columns; j++) {
        const SampleCell *cell = cell_above(line, j);
        const size_t length = span_length(cell->text);
        const bool is_value = cell->kind == CELL_NUMBER || cell->kind == CELL_TIME;
        const bool may_be_value =
            (is_above_units && length == 1) || (j < shape->width && shape->kinds[j] == CELL_WORD);
        if ((is_value && !may_be_value) ||
            (is_serial && length > 0 && is_wrongly_split(cell->text, ',')) ||
            is_prose(cell, line.sample->separator, has_spare_names)) {
            return 0;
        }
        named += j > 0 && j < shape->width && length > 0 &&
                 !span_equal(cell->text, cell_above(line, j - 1)->text);
        words += !is_value && cell->kind != CELL_MISSING &&
                 (is_above_units || shape_has_values(shape, j));
    }
    const bool spans = line.record->count - line.shift >= shape->width &&
                       line.columns >= MIN(shape->width, 2) && !(has_spare_names && is_serial);
    return spans && words > 0 && !span_ends_with(cell_above(line, 0)->text, ':')
               ? named << is_above_units
               : 0;
}

static GPtrArray *texts_of(HeaderLine line) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t j = 0; j < line.columns; j++) {
        const SampleCell *cell = cell_above(line, j);
        char *text = g_strndup(cell->text.begin, span_length(cell->text));
        text[cell->quoted ? field_unescape(text, strlen(text)) : strlen(text)] = '\0';
        g_ptr_array_add(texts, g_strdelimit(text, "\r\n\t", ' '));
    }
    return texts;
}

static void take_names(Header *header, const RowShape *shape, const TextSample *sample,
                       const Record *record) {
    const Record *below = record + 1;
    header->names = texts_of(lay_over(shape, sample, record));
    header->text = record->text;
    header->line = record->line;
    if (below < sample->records + sample->count && below->line < shape->first->line &&
        count_units(shape, lay_over(shape, sample, below)) > 0) {
        g_clear_pointer(&header->units, g_ptr_array_unref);
        header->units = texts_of(lay_over(shape, sample, below));
        header->units_line = below->line;
    }
}

// Of equals the lowest is best, except that one word below a first line is more likely a stray.
static void take_best(Header *header, const RowShape *shape, Span text, char separator) {
    g_auto(TextSample) above = {0};
    sample_split(&above, text, separator);
    size_t best = 0, most = 0;
    bool has_units = false;
    for (size_t i = above.count; i-- > 0 && (most == 0 || best - i <= LONGEST_BLOCK);) {
        const HeaderLine line = lay_over(shape, &above, &above.records[i]);
        const size_t merit =
            score(shape, line, has_units && line.record[1].line == line.record->line + 1);
        const bool tops_stray =
            shape->value_columns == 1 && best == 1 && above.records[1].line == 1;
        best = merit + tops_stray > most && merit > 0 ? i : best;
        most = MAX(most, merit);
        has_units = count_units(shape, line) >= MIN(line.record->filled, 2);
        // Between blanks any prose has fields, so the search goes no further than it must.
        if (separator_is_blank(separator) && !has_units && line.record->values == 0 &&
            line.columns > 1) {
            break;
        }
    }
    if (most > 0) {
        take_names(header, shape, &above, &above.records[best]);
    }
}

// Searches a copy of the lines above the rows, with time stamps or the marks of comments blanked.
static void search_above(Header *header, const RowShape *shape, Span text, bool in_comments) {
    const size_t length = (size_t)(shape->first->text.begin - text.begin);
    g_autofree char *copy = memcpy(g_malloc0(length + 1 + DECIMAL_OVERREAD), text.begin, length);
    const bool is_serial = separator_is_mixed(shape->sample.separator);
    const char separator =
        is_serial ? serial_separator(shape->first->text) : shape->sample.separator;
    for (char *at = copy; at < copy + length; at += line_next(at, copy + length) - at) {
        memset(at, ' ', in_comments ? strspn(at, "# ") : is_serial ? serial_stamp_length(at) : 0);
    }
    take_best(header, shape, (Span){copy, copy + length}, separator);
    if (!header->names && separator == SEPARATOR_BLANKS) {
        take_best(header, shape, (Span){copy, copy + length}, SEPARATOR_GAPS);
    }
    if (header->names) {
        const char *line = text.begin + (header->text.begin - copy);
        header->text = (Span){line, line + span_length(header->text)};
        header->may_be_title = in_comments || is_serial;
    }
}

// Details such as `Rate,50` have the form of rows that begin with a label, so the header may stand
// below them. Below rows of numbers it could as well be a status line.
static void search_below(Header *header, const RowShape *shape) {
    const bool are_details = shape->kinds[0] == CELL_WORD && shape->width == 2;
    const Record *last = shape->first + (are_details ? LONGEST_BLOCK : MOST_ROWS_ABOVE);
    for (const Record *record = shape->first + 1; record <= last && record + 1 < shape_end(shape);
         record++) {
        if (record->values == 0 && shape->width > 1 &&
            !memmem(record->text.begin, span_length(record->text), ", ", 2) &&
            score(shape, lay_over(shape, &shape->sample, record), false) == shape->width) {
            header->rival = record;
        }
    }
    if (header->rival && are_details) {
        take_names(header, shape, &shape->sample, g_steal_pointer(&header->rival));
    }
}

// Numbers are names if they alone are quoted, or if they count up across the line as chance does
// not explain: from 0 beside an unnamed index, or from a large number unlike the one below it.
static bool has_numbers_for_names(const RowShape *shape, const Record *record) {
    const TextSample *sample = &shape->sample;
    if (record + 1 >= shape_end(shape) || shape->width < 2) {
        return false;
    }
    bool is_quoted = true, row_is_quoted = true, counts_up = true;
    for (size_t j = 0; j < record->filled; j++) {
        is_quoted &= sample_cell(sample, record, j)->quoted;
        row_is_quoted &= sample_cell(sample, record + 1, j)->quoted;
        counts_up = counts_up &&
                    (j < 2 || number_in(shape, record, j) == number_in(shape, record, j - 1) + 1);
    }
    const SampleCell *corner = sample_cell(sample, record, 0);
    const double start = number_in(shape, record, 1), below = number_in(shape, record + 1, 1);
    const bool stands_out =
        record->filled > 2 && start >= BEYOND_CHANCE && fabs(below - start) > start / 10;
    return (is_quoted && !row_is_quoted) ||
           (counts_up && (corner->kind == CELL_MISSING ? start == 0 || stands_out
                                                       : corner->kind == CELL_WORD && stands_out));
}

// A row with a stray word or a wrong count of fields must be reported, not skipped as a title.
// With no header, a short one is a count or was cut, and a word and a number are a detail.
static bool is_flawed_row(const RowShape *shape, const Record *record, bool is_headed) {
    if (record->format != shape->typical->format) {
        return record->values == record->filled && (is_headed || record->count > shape->width);
    }
    const bool is_detail =
        record->filled == 2 && sample_cell(&shape->sample, record, 0)->kind == CELL_WORD;
    size_t values = 0;
    for (size_t j = 0; j < shape->width; j++) {
        const CellKind kind = sample_cell(&shape->sample, record, j)->kind;
        values += is_numeral(kind) || (kind == shape->kinds[j] && shape_has_values(shape, j));
    }
    const bool is_half_sound = 2 * values >= shape->value_columns;
    return is_headed ? is_half_sound || shape->value_columns == 1
                     : is_half_sound && values > 0 && !is_detail;
}

// The first record that begins at `place` or later.
static const Record *record_from(const RowShape *shape, const char *place) {
    const Record *record = shape->sample.records;
    while (record < shape_end(shape) && place && record->text.begin < place) {
        record++;
    }
    return record;
}

void header_find(Header *header, const RowShape *shape, Span text, const TableOptions *options) {
    const TextSample *sample = &shape->sample;
    const bool is_serial = separator_is_mixed(sample->separator),
               seeks = options->header != HEADER_NO;
    *header = (Header){0};
    if (is_serial) {
        serial_labels(shape->typical->text, sample->separator, &header->names, &header->units);
        header->may_be_title = true;
    } else if (is_header_given(text, options)) {
        take_names(header, shape, sample, sample->records);
    }
    for (int in_comments = 0; in_comments < 2 && seeks && !header->names; in_comments++) {
        search_above(header, shape, text, in_comments);
    }
    if (seeks && !header->names && !options->names && !is_serial &&
        !separator_is_blank(sample->separator)) {
        search_below(header, shape);
    }
    header->is_evident = header->names != NULL;
    const Record *least = record_from(shape, header->text.end), *rows = MAX(least, shape->first);
    while (rows > least && !is_serial && !header->units &&
           is_flawed_row(shape, rows - 1, header->names)) {
        rows--;
    }
    const bool is_asked = options->header == HEADER_YES;
    if (seeks && !header->names && !is_serial &&
        (is_asked || shape->value_columns == 0 || has_numbers_for_names(shape, rows))) {
        rows =
            is_asked && sample->records->format == shape->typical->format ? sample->records : rows;
        take_names(header, shape, sample, rows);
        rows += 1 + (header->units != NULL);
        header->rival = NULL;
    }
    header->rows = rows;
    header->top = header->text.begin ? record_from(shape, header->text.begin) : rows;
}
