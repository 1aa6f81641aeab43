// The first records of a file, split by one separator: what every decision is made from.
#pragma once

#include "table/cell.h"
#include "table/decimal.h"

#include <glib.h>

typedef struct {
    Span text;
    CellKind kind;
    bool quoted;
} SampleCell;

typedef struct {
    Span text;
    size_t line, line_count; // lines are counted from 0
    size_t first_cell, count;
    size_t filled; // up to the last cell that is not empty
    size_t numbers, words;
    const char *comment; // on the line just above, or NULL
} Record;

typedef struct {
    char separator;
    GArray *records, *cells;
    // Of the runs of records with one count of fields, that with the most numbers, or the longest.
    size_t run_begin, run_end;
} Sample;

Sample *sample_new(Span text, char separator);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)

static inline const Record *sample_record(const Sample *sample, size_t index) {
    return &g_array_index(sample->records, Record, index);
}

// An empty cell if the record is shorter.
static inline const SampleCell *sample_cell(const Sample *sample, const Record *record,
                                            size_t column) {
    static const char nothing[DECIMAL_OVERREAD] = "";
    static const SampleCell empty = {{nothing, nothing}, CELL_MISSING, false};
    return column < record->count
               ? &g_array_index(sample->cells, SampleCell, record->first_cell + column)
               : &empty;
}

// The count of fields in the run's records; 0 if there are no records.
size_t sample_width(const Sample *sample);

static inline bool is_numeral(const SampleCell *cell) {
    return cell->kind == CELL_NUMBER || cell->kind == CELL_MEASURE;
}

static inline bool ends_with_colon(const SampleCell *cell) {
    return span_length(cell->text) > 0 && cell->text.end[-1] == ':';
}

// Among the records of the run's width, from `first` on.
typedef struct {
    size_t numerals, words;
} Census;

Census sample_census(const Sample *sample, size_t first, size_t column);

static inline bool is_numeric(Census census) {
    return census.numerals > 0 && census.numerals >= census.words;
}
