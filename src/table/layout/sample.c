#include "table/layout/sample.h"

#include "table/serial.h"
#include "table/table.h"

enum { MOST_RECORDS = 1000, MOST_CELLS = 100000, USUAL_RECORDS = 128, USUAL_CELLS = 1024 };

static void add_cell(TextSample *sample, Record *record, Field field, CellKind kind) {
    if (sample->cell_count == sample->cell_capacity) {
        sample->cell_capacity = 2 * sample->cell_capacity + USUAL_CELLS;
        sample->cells = g_renew(SampleCell, sample->cells, sample->cell_capacity);
    }

    sample->cells[sample->cell_count++] = (SampleCell){field.text, kind, field.quoted};
    record->count++;
    record->filled = span_length(field.text) > 0 ? record->count : record->filled;
    record->values += kind != CELL_MISSING && kind != CELL_WORD;
}

static Record split_record(TextSample *sample, Cursor *cursor) {
    Record record = {
        .text.begin = cursor->at, .line = cursor->lines, .first_cell = sample->cell_count};
    const bool is_serial = separator_is_mixed(sample->separator);
    for (Field field = {0}; !field.last;) {
        Span gap;
        double value;
        // Most fields are plain numbers, which need no second look.
        const char *end = is_serial || separator_is_blank(sample->separator)
                              ? NULL
                              : decimal_scan(cursor->at, '.', &value);
        const bool is_plain = end && *end == sample->separator;
        field = is_plain    ? (Field){.text = {cursor->at, end}}
                : is_serial ? serial_next(cursor, &gap)
                            : field_next(cursor);
        cursor->at = is_plain ? end + 1 : cursor->at;
        // Two past the limit show that it is passed, even with a trailing separator.
        if (record.count < TABLE_MOST_COLUMNS + 2 && !(is_serial && field.last)) {
            add_cell(sample, &record, field, is_plain ? CELL_NUMBER : cell_guess(field.text));
        }
        record.format = is_serial ? serial_hash(record.format, gap) : (guint32)record.count;
    }
    record.text.end = cursor->at;
    record.line_count = cursor->lines - record.line;
    return record;
}

void sample_split(TextSample *sample, Span text, char separator) {
    *sample = (TextSample){.separator = separator};
    Cursor cursor = {.at = text.begin, .end = text.end, .separator = separator};
    while (cursor.at < cursor.end && sample->count < MOST_RECORDS &&
           sample->cell_count < MOST_CELLS) {
        if (!decimal_is_digit(*cursor.at) &&
            line_kind(cursor.at, separator, false) != LINE_FIELDS) {
            cursor.at = line_next(cursor.at, cursor.end);
            cursor.lines++;
            continue;
        }
        if (sample->count == sample->capacity) {
            sample->capacity = 2 * sample->capacity + USUAL_RECORDS;
            sample->records = g_renew(Record, sample->records, sample->capacity);
        }
        const Record record = sample->records[sample->count] = split_record(sample, &cursor);
        sample->count += record.filled > 0 || separator_is_mixed(separator);
    }
}

void sample_clear(TextSample *sample) {
    g_clear_pointer(&sample->records, g_free);
    g_clear_pointer(&sample->cells, g_free);
}
