#include "table/layout.h"

#include "table/header.h"

#include <string.h>

static Shape shape_of(const Sample *sample) {
    Shape shape = {.sample = sample, .fields = sample_width(sample)};
    for (size_t i = sample->run_begin; i < sample->records->len; i++) {
        const Record *record = sample_record(sample, i);
        shape.width = MAX(shape.width, record->count == shape.fields ? record->filled : 0);
    }
    for (size_t i = 0; i < sample->records->len && !separator_is_blank(sample->separator); i++) {
        const Record *record = sample_record(sample, i);
        shape.widest = MAX(shape.widest, record->numbers > 0 ? record->filled : 0);
    }
    shape.numeric = g_new(bool, shape.fields);
    for (size_t j = 0; j < shape.fields; j++) {
        shape.numeric[j] = is_numeric(sample_census(sample, sample->run_begin, j));
        shape.numeric_count += shape.numeric[j];
    }
    return shape;
}

// A name and its value, as in `Rate,50`.
static bool is_detail(const Sample *sample, const Record *record) {
    const SampleCell *key = sample_cell(sample, record, 0);
    return key->kind == CELL_WORD && !g_ascii_isdigit(*key->text.begin) &&
           (record->filled == 2 || ends_with_colon(key));
}

// A name and a number could be a row, but not above labels of another form, such as dates.
static bool is_detail_above_labels(const Sample *sample, const Record *record) {
    if (!is_detail(sample, record)) {
        return false;
    }
    const bool has_colon = ends_with_colon(sample_cell(sample, record, 0));
    for (size_t i = sample->run_begin; i < sample->run_end; i++) {
        const SampleCell *label = sample_cell(sample, sample_record(sample, i), 0);
        const bool is_alike =
            has_colon ? ends_with_colon(label) : !g_ascii_isdigit(*label->text.begin);
        if (is_alike && (!has_colon || sample_record(sample, i) != record)) {
            return false;
        }
    }
    return true;
}

static bool is_sound_row(const Shape *shape, const Record *record) {
    const Sample *sample = shape->sample;
    if (record->count != shape->fields && record->filled != shape->width) {
        return false;
    }
    bool has_value = false;
    for (size_t j = 0; j < shape->width; j++) {
        const SampleCell *cell = sample_cell(sample, record, j);
        if (shape->numeric[j] && cell->kind == CELL_WORD) {
            return false;
        }
        has_value |= shape->numeric[j] && span_length(cell->text) > 0;
    }
    return has_value && !is_detail_above_labels(sample, record);
}

static size_t first_sound_row(const Shape *shape) {
    for (size_t i = 0; i < shape->sample->run_end; i++) {
        if (is_sound_row(shape, sample_record(shape->sample, i))) {
            return i;
        }
    }
    return shape->sample->run_begin;
}

// A row with a stray word or a wrong count of fields must be reported, not skipped as a title.
static bool is_flawed_row(const Shape *shape, const Record *record) {
    if (record->words == 0) {
        return true;
    }
    return record->count == shape->fields && !is_detail(shape->sample, record) &&
           record->numbers > 0 &&
           (record->numbers * 2 >= shape->numeric_count ||
            is_numeral(sample_cell(shape->sample, record, 0)));
}

static size_t first_row_without_header(const Shape *shape, size_t sound) {
    size_t first = sound;
    while (first > 0 && is_flawed_row(shape, sample_record(shape->sample, first - 1))) {
        first--;
    }
    // One short line of numbers is a count, or a row that a capture began in the middle of.
    const Record *record = sample_record(shape->sample, first);
    return first + (first + 1 == sound && record->filled < shape->width && record->numbers > 0 &&
                    record->count < shape->fields);
}

static bool repeats_one_word(const Sample *sample, const Record *record) {
    const Span first = sample_cell(sample, record, 0)->text;
    const Span last = sample_cell(sample, record, record->filled - 1)->text;
    return record->filled > 1 && span_length(first) == span_length(last) &&
           memcmp(first.begin, last.begin, span_length(first)) == 0;
}

// Units look like a header, and so does a first row with a stray word in place of every number.
static bool yields_to_line_above(const Shape *shape, size_t index) {
    if (index == 0) {
        return false;
    }
    const Record *record = sample_record(shape->sample, index), *above = record - 1;
    g_autoptr(GPtrArray) names = header_names(shape, above);
    if (!names || above->filled < record->filled) {
        return false;
    }
    return header_is_units(shape, record) || repeats_one_word(shape->sample, record) ||
           (shape->numeric_count == 1 && index == 1 && above->line + 1 == record->line);
}

// Sets `top` and `names` from the nearest header above the first sound row.
static void find_header(Layout *layout, const Shape *shape, size_t sound) {
    for (size_t i = sound; i-- > 0;) {
        const Record *record = sample_record(shape->sample, i);
        g_autoptr(GPtrArray) names = header_names(shape, record);
        if (names && !yields_to_line_above(shape, i)) {
            layout->top = i;
            layout->names = g_steal_pointer(&names);
            return;
        }
        // Between blanks any prose has fields, so the search goes no further than it must.
        if (!names && separator_is_blank(shape->sample->separator) && record->numbers == 0 &&
            record->words > 0 && !header_is_units(shape, record)) {
            return;
        }
    }
}

static void place(Layout *layout, const Shape *shape, const TableOptions *options) {
    const Sample *sample = shape->sample;
    const size_t sound = first_sound_row(shape);
    find_header(layout, shape, sound);
    if (!layout->names) {
        layout->top = first_row_without_header(shape, sound);
        const Record *first = sample_record(sample, layout->top);
        if (options->header == HEADER_YES && options->skip == 0 && !first->comment) {
            layout->top = sample_record(sample, 0)->count == shape->fields ? 0 : layout->top;
            first = sample_record(sample, layout->top);
        }
        layout->names = header_from_comment(shape, first);
        layout->from_comment = layout->names && options->header != HEADER_NO;
        if (!layout->names && (options->header == HEADER_YES || shape->numeric_count == 0 ||
                               header_has_numbers_for_names(shape, layout->top))) {
            layout->names = header_cells(sample, first, 0);
        }
    }
    if (options->header == HEADER_NO) {
        g_clear_pointer(&layout->names, g_ptr_array_unref);
    }
    layout->first_row = layout->top + (layout->names && !layout->from_comment);
    layout->has_units = layout->names && layout->first_row < sound &&
                        header_is_units(shape, sample_record(sample, layout->first_row));
    layout->first_row += layout->has_units;
}

// Bare names right above the rows are meant as a header, even if their count is wrong.
static bool is_failed_header(const Sample *sample, const Record *record) {
    if (separator_is_blank(sample->separator) || record->words < MAX(record->filled, 2) ||
        record[1].line != record->line + record->line_count) {
        return false;
    }
    return !memchr(record->text.begin, ' ', span_length(record->text)) &&
           !memchr(record->text.begin, ':', span_length(record->text));
}

bool layout_find(Layout *layout, const Sample *sample, const TableOptions *options,
                 size_t first_line, GError **error) {
    const Shape shape = shape_of(sample);
    place(layout, &shape, options);
    g_free(shape.numeric);

    layout->width = MAX(shape.width, layout->names ? layout->names->len : 0);
    for (size_t i = layout->first_row; i < sample->run_begin; i++) {
        const Record *record = sample_record(sample, i);
        layout->width = MAX(layout->width, record->count == shape.fields ? record->filled : 0);
    }
    const Record *first = sample_record(sample, 0);
    if (!layout->names && layout->top == 1 && options->header != HEADER_NO && !options->names &&
        is_failed_header(sample, first)) {
        return fail(error,
                    "line %zu has %zu names, but line %zu has %zu fields; correct that, or give "
                    "names=a,b,... or header=no",
                    first_line + first->line, first->filled, first_line + first[1].line,
                    layout->width);
    }
    return true;
}

void layout_clear(Layout *layout) {
    g_clear_pointer(&layout->names, g_ptr_array_unref);
}
