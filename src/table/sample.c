#include "table/sample.h"

#include "table/table.h"

enum { MOST_RECORDS = 1000, MOST_CELLS = 100000, USUAL_RECORDS = 128, USUAL_CELLS = 1024 };
enum { FEWEST_ALIKE = 5 };

static void split_record(Sample *sample, Cursor *cursor, const char *comment) {
    Record record = {.text.begin = cursor->at,
                     .line = cursor->lines,
                     .first_cell = sample->cells->len,
                     .comment = comment};
    for (Field field = {0}; !field.last;) {
        field = field_next(cursor);
        // Two past the limit show that it is passed, even with a trailing separator.
        if (record.count < TABLE_MOST_COLUMNS + 2) {
            const SampleCell cell = {field.text, cell_guess(field.text), field.quoted};
            g_array_append_val(sample->cells, cell);
            record.count++;
            record.filled = span_length(cell.text) > 0 ? record.count : record.filled;
            record.numbers += is_numeral(&cell);
            record.words += cell.kind == CELL_WORD;
        }
    }
    record.text.end = cursor->at;
    record.line_count = cursor->lines - record.line;
    if (record.filled > 0) {
        g_array_append_val(sample->records, record);
    }
}

// From which record on the column holds nothing but numbers with one suffix, such as 1812mK; the
// count of records if it does not end so.
static size_t find_suffixed(const Sample *sample, size_t column) {
    const size_t count = sample->records->len;
    Numeral last = {0}, numeral;
    size_t first = count, alike = 0, words = 0;
    for (size_t i = count; i-- > 0 && (alike > 0 || words == 0);) {
        const SampleCell *cell = sample_cell(sample, sample_record(sample, i), column);
        if (cell->kind == CELL_MISSING) {
            continue;
        }
        if (cell->kind != CELL_WORD || !numeral_split(cell->text, &numeral) ||
            !numeral_is_readable(&numeral)) {
            words++;
        } else if (words > 0 || (alike > 0 && strcmp(numeral.unit, last.unit) != 0)) {
            return count;
        } else {
            last = numeral;
            first = i;
            alike++;
        }
    }
    return alike >= FEWEST_ALIKE && alike > words ? first : count;
}

static void take_suffixes_for_units(Sample *sample) {
    const size_t count = sample->records->len;
    for (size_t j = 0; count > 0 && j < sample_record(sample, count - 1)->count; j++) {
        for (size_t i = find_suffixed(sample, j); i < count; i++) {
            Record *record = &g_array_index(sample->records, Record, i);
            if (sample_cell(sample, record, j)->kind == CELL_WORD) {
                g_array_index(sample->cells, SampleCell, record->first_cell + j).kind =
                    CELL_MEASURE;
                record->words--;
                record->numbers++;
            }
        }
    }
}

// Of equal runs the last is taken, since details stand above a table.
static void find_run(Sample *sample, bool by_numbers) {
    size_t begin = 0, weight = 0, heaviest = 0;
    for (size_t i = 0; i < sample->records->len; i++) {
        const Record *record = sample_record(sample, i);
        if (by_numbers && record->numbers == 0 && (record->words > 0 || begin == i)) {
            begin = i + 1;
            weight = 0;
            continue;
        }
        if (record->count != sample_record(sample, begin)->count) {
            begin = i;
            weight = 0;
        }
        weight += by_numbers ? record->numbers : 1;
        if (weight > 0 && weight >= heaviest) {
            heaviest = weight;
            sample->run_begin = begin;
            sample->run_end = i + 1;
        }
    }
}

Sample *sample_new(Span text, char separator) {
    Sample *sample = g_new0(Sample, 1);
    sample->separator = separator;
    sample->records = g_array_sized_new(FALSE, FALSE, sizeof(Record), USUAL_RECORDS);
    sample->cells = g_array_sized_new(FALSE, FALSE, sizeof(SampleCell), USUAL_CELLS);
    Cursor cursor = {.at = text.begin, .end = text.end, .separator = separator};
    const char *comment = NULL;
    while (cursor.at < cursor.end && sample->records->len < MOST_RECORDS &&
           sample->cells->len < MOST_CELLS) {
        const char *line = cursor.at;
        const LineKind kind = line_kind(line, separator, false);
        if (kind == LINE_FIELDS) {
            split_record(sample, &cursor, comment);
        } else {
            cursor.at = line_next(line, cursor.end);
            cursor.lines++;
        }
        comment = kind == LINE_COMMENT ? line : NULL;
    }
    take_suffixes_for_units(sample);
    find_run(sample, true);
    if (sample->run_end == 0) {
        find_run(sample, false);
    }
    return sample;
}

void sample_free(Sample *sample) {
    g_array_unref(sample->records);
    g_array_unref(sample->cells);
    g_free(sample);
}

size_t sample_width(const Sample *sample) {
    return sample->run_end > 0 ? sample_record(sample, sample->run_begin)->count : 0;
}

Census sample_census(const Sample *sample, size_t first, size_t column) {
    Census census = {0};
    const size_t width = sample_width(sample);
    for (size_t i = first; i < sample->records->len; i++) {
        const Record *record = sample_record(sample, i);
        if (record->count == width || column >= width) {
            const SampleCell *cell = sample_cell(sample, record, column);
            census.numerals += is_numeral(cell);
            census.words += cell->kind == CELL_WORD;
        }
    }
    return census;
}
