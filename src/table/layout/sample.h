// The first records of a file, split by one separator. Private to src/table.
#pragma once

#include "table/cell.h"
#include "table/decimal.h"

typedef struct {
    Span text;
    CellKind kind;
    bool quoted;
} SampleCell;

typedef struct {
    Span text;
    size_t line, line_count; // lines are counted from 0
    size_t first_cell, count;
    size_t filled;  // up to the last cell that is not empty
    size_t values;  // cells that are neither missing nor words
    guint32 format; // of a serial line, the hash of its gaps; of any other, its count
} Record;

typedef struct {
    char separator;
    Record *records;
    SampleCell *cells;
    size_t count, cell_count, capacity, cell_capacity;
} TextSample;

void sample_split(TextSample *sample, Span text, char separator);
void sample_clear(TextSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextSample, sample_clear)

// An empty cell if the record is shorter.
static inline const SampleCell *sample_cell(const TextSample *sample, const Record *record,
                                            size_t column) {
    static const char nothing[DECIMAL_OVERREAD] = "";
    static const SampleCell empty = {{nothing, nothing}, CELL_MISSING, false};
    return column < record->count ? &sample->cells[record->first_cell + column] : &empty;
}

static inline bool is_numeral(CellKind kind) {
    return kind == CELL_NUMBER || kind == CELL_MEASURE;
}
