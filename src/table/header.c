#include "table/header.h"

#include <string.h>

enum { EARLIEST_YEAR = 1900, LATEST_YEAR = 2100, FEWEST_SPACES_IN_PROSE = 4 };

GPtrArray *header_cells(const Sample *sample, const Record *record, size_t first) {
    GPtrArray *names = g_ptr_array_new_full((guint)record->filled, g_free);
    for (size_t j = first; j < record->filled; j++) {
        const SampleCell *cell = sample_cell(sample, record, j);
        char *name = g_strndup(cell->text.begin, span_length(cell->text));
        if (cell->quoted) {
            name[field_unescape(name, strlen(name))] = '\0';
        }
        g_ptr_array_add(names, g_strdelimit(name, "\r\n\t", ' '));
    }
    return names;
}

static double number_at(const Sample *sample, const Record *record, size_t column) {
    double value;
    cell_read(sample_cell(sample, record, column)->text, &(CellStyle){.decimal = '.'}, &value);
    return value;
}

// A title may have as many fields as the rows: a date among its words, or a comma in a sentence.
static bool is_part_of_title(const SampleCell *cell, char separator) {
    size_t letters = 0, spaces = 0;
    for (const char *at = cell->text.begin; at < cell->text.end; at++) {
        letters += !g_ascii_isdigit(*at) && !g_ascii_ispunct(*at);
        spaces += *at == ' ';
    }
    if (cell->kind != CELL_WORD || cell->quoted) {
        return false;
    }
    return separator_is_blank(separator)
               ? letters == 0 && g_ascii_isdigit(*cell->text.begin)
               : spaces >= FEWEST_SPACES_IN_PROSE && strncmp(cell->text.end, ", ", 2) == 0;
}

// Whether cell j + shift of `record`, a record of `sample`, can name column j.
static bool names_columns(const Shape *shape, const Sample *sample, const Record *record,
                          int shift) {
    size_t named = 0, words = 0;
    for (size_t j = shift < 0; j < shape->width; j++) {
        const SampleCell *cell = sample_cell(sample, record, j + (size_t)shift);
        if ((shape->numeric[j] && cell->kind == CELL_NUMBER) ||
            is_part_of_title(cell, sample->separator)) {
            return false;
        }
        named += span_length(cell->text) > 0;
        words += cell->kind == CELL_WORD && (shape->numeric[j] || shape->numeric_count == 0);
    }
    const bool is_padded_title = shape->width > 1 && record->filled == 1 && shift == 0;
    return words > 0 && named * 2 >= shape->width && !is_padded_title &&
           !ends_with_colon(sample_cell(sample, record, shift > 0));
}

static bool first_column_counts_rows(const Sample *sample) {
    const Record *last = sample_record(sample, sample->run_end - 1);
    return sample->run_end - sample->run_begin >= 2 &&
           number_at(sample, last, 0) == number_at(sample, last - 1, 0) + 1;
}

// R and pandas print no name, and no field, above the row labels.
static bool leaves_out_index(const Shape *shape, const Record *record) {
    const Sample *sample = shape->sample;
    if (record->count + 1 != shape->width) {
        return false;
    }
    const bool has_labels = !shape->numeric[0];
    if (sample_cell(sample, record, 0)->quoted) {
        return sample_cell(sample, sample_record(sample, sample->run_begin), 0)->quoted;
    }
    return is_blank(*record->text.begin) && (has_labels || first_column_counts_rows(sample));
}

static bool spans_columns(const Shape *shape, const Record *record) {
    return record->count >= shape->width && record->filled <= MAX(shape->fields, shape->widest);
}

static GPtrArray *names_in_line(const Shape *shape, Span line, char separator) {
    g_autoptr(Sample) sample = sample_new(line, separator);
    const Record *record = sample->records->len > 0 ? sample_record(sample, 0) : NULL;
    return record && spans_columns(shape, record) && names_columns(shape, sample, record, 0)
               ? header_cells(sample, record, 0)
               : NULL;
}

GPtrArray *header_names(const Shape *shape, const Record *record) {
    const Sample *sample = shape->sample;
    if (spans_columns(shape, record) && names_columns(shape, sample, record, 0)) {
        return header_cells(sample, record, 0);
    }
    if (leaves_out_index(shape, record) && names_columns(shape, sample, record, -1)) {
        GPtrArray *names = header_cells(sample, record, 0);
        g_ptr_array_insert(names, 0, g_strdup(""));
        return names;
    }
    if (!separator_is_blank(sample->separator)) {
        return NULL;
    }
    // A lead-in, as in `Data: y x` or `% t v`.
    const SampleCell *first = sample_cell(sample, record, 0);
    if (record->count == shape->width + 1 && shape->width > 1 &&
        (ends_with_colon(first) || *first->text.begin == '%') &&
        names_columns(shape, sample, record, 1)) {
        return header_cells(sample, record, 1);
    }
    return names_in_line(shape, record->text, SEPARATOR_GAPS);
}

GPtrArray *header_from_comment(const Shape *shape, const Record *row) {
    if (!row->comment || shape->numeric_count == 0) {
        return NULL;
    }
    const Span line = {row->comment + strspn(row->comment, " \t#"), row->text.begin};
    return names_in_line(shape, line, shape->sample->separator);
}

static bool has_only_quoted_cells(const Sample *sample, const Record *record) {
    for (size_t j = 0; j < record->filled; j++) {
        if (!sample_cell(sample, record, j)->quoted) {
            return false;
        }
    }
    return true;
}

bool header_has_numbers_for_names(const Shape *shape, size_t index) {
    const Sample *sample = shape->sample;
    const Record *record = sample_record(sample, index);
    if (index + 1 == sample->records->len || shape->width < 2) {
        return false;
    }
    if (has_only_quoted_cells(sample, record) && !has_only_quoted_cells(sample, record + 1)) {
        return true;
    }
    // Years, or pandas' 0, 1, 2 beside an unnamed index.
    size_t first = 0;
    while (first < record->filled && !is_numeral(sample_cell(sample, record, first))) {
        first++;
    }
    const double start = number_at(sample, record, first);
    for (size_t j = first; j < record->filled; j++) {
        if (number_at(sample, record, j) != start + (double)(j - first)) {
            return false;
        }
    }
    if (span_length(sample_cell(sample, record, 0)->text) == 0 && first == 1 && start == 0) {
        return first_column_counts_rows(sample);
    }
    const double below = number_at(sample, record + 1, first);
    return first > 0 && record->numbers >= 2 && start >= EARLIEST_YEAR && start <= LATEST_YEAR &&
           !(below >= EARLIEST_YEAR && below <= LATEST_YEAR);
}

bool header_is_units(const Shape *shape, const Record *record) {
    size_t units = 0, cells = 0;
    for (size_t j = 0; j < record->filled; j++) {
        const Span text = sample_cell(shape->sample, record, j)->text;
        if (span_length(text) > 0) {
            cells++;
            units += is_known_unit(text) || *text.begin == '[' || *text.begin == '(';
        }
    }
    const bool is_missing_row = record->words == 0 && shape->numeric_count == shape->width;
    return record->numbers == 0 && !is_missing_row && record->filled <= shape->fields &&
           units * 3 >= cells * 2;
}
