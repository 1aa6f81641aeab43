#include "table/layout/shape.h"

enum { FEWEST_SUFFIXED = 5 };

// The start of the run of like records that holds the most values, or with none the most records.
// Of equal runs the last is taken, since details stand above a table.
static const Record *heaviest_run(const Record *record, const Record *end, bool by_values) {
    const Record *begin = record, *best = by_values ? NULL : record;
    for (size_t weight = 0, heaviest = 0; record < end; record++) {
        if (record->format != begin->format ||
            (by_values && (begin->values == 0 || record->values == 0))) {
            begin = record;
            weight = 0;
        }
        weight += by_values ? record->values : 1;
        if (weight > 0 && weight >= heaviest) {
            heaviest = weight;
            best = begin;
        }
    }
    return best;
}

// Whether the column's numbers all end in one word, as in 1812mK.
static bool shares_suffix(const RowShape *shape, size_t column) {
    Numeral first = {0}, numeral;
    for (const Record *record = shape_end(shape); record-- > shape->typical;) {
        const SampleCell *cell = sample_cell(&shape->sample, record, column);
        if (cell->kind == CELL_SUFFIXED && numeral_split(cell->text, &numeral)) {
            first = first.unit[0] ? first : numeral;
            if (strcmp(first.unit, numeral.unit) != 0) {
                return false;
            }
        }
    }
    return true;
}

// Half of a column's cells make it numbers. Labels more often look like times, so those need more.
static CellKind column_kind(const RowShape *shape, size_t column) {
    size_t counts[CELL_KINDS] = {0}, present = 0;
    for (const Record *record = shape->typical; record < shape_end(shape); record++) {
        if (record->format == shape->typical->format &&
            (record->values || !shape->typical->values)) {
            const CellKind kind = sample_cell(&shape->sample, record, column)->kind;
            counts[kind]++;
            present += kind != CELL_MISSING;
        }
    }
    size_t numbers = counts[CELL_NUMBER] + counts[CELL_MEASURE];
    if (counts[CELL_SUFFIXED] >= FEWEST_SUFFIXED && counts[CELL_WORD] == 0 &&
        shares_suffix(shape, column)) {
        numbers += counts[CELL_SUFFIXED];
    }
    return present == 0                                                    ? CELL_MISSING
           : counts[CELL_TRUTH] && counts[CELL_TRUTH] + numbers == present ? CELL_TRUTH
           : 2 * numbers >= present                                        ? CELL_NUMBER
           : 3 * counts[CELL_TIME] > 2 * present                           ? CELL_TIME
                                                                           : CELL_WORD;
}

bool shape_fits(const RowShape *shape, const Record *record) {
    if (record->format != shape->typical->format &&
        (record->filled != shape->width || separator_is_mixed(shape->sample.separator))) {
        return false;
    }
    // A word where the rows have nothing is the name of a setting.
    if (shape->kinds[0] == CELL_MISSING &&
        sample_cell(&shape->sample, record, 0)->kind == CELL_WORD) {
        return false;
    }
    bool has_value = shape->value_columns == 0;
    for (size_t j = 0; j < shape->width; j++) {
        const SampleCell *cell = sample_cell(&shape->sample, record, j);
        if (shape_has_values(shape, j) && span_length(cell->text) > 0) {
            if (cell->kind != CELL_MISSING &&
                (cell->kind == CELL_WORD ||
                 (cell->kind == CELL_TIME) != (shape->kinds[j] == CELL_TIME))) {
                return false;
            }
            has_value = true;
        }
    }
    return has_value;
}

void shape_find(RowShape *shape, Span text, char separator, size_t passed) {
    *shape = (RowShape){0};
    sample_split(&shape->sample, text, separator);
    if (shape->sample.count == 0) {
        return;
    }
    const Record *begin = shape->sample.records + MIN(passed, shape->sample.count - 1);
    const Record *end = shape_end(shape), *run = heaviest_run(begin, end, true);
    const Record *typical = shape->typical = run ? run : heaviest_run(begin, end, false);
    for (const Record *record = begin; record < end; record++) {
        const bool is_row = record >= typical || record->values == record->filled;
        shape->width =
            MAX(shape->width, is_row && record->format == typical->format ? record->filled : 0);
    }
    shape->kinds = g_new0(CellKind, typical->count + 1);
    for (size_t j = 0; j < shape->width; j++) {
        shape->kinds[j] = column_kind(shape, j);
        shape->value_columns += shape_has_values(shape, j);
    }
    shape->is_stamped =
        separator_is_mixed(separator) && shape->width > 1 && shape->kinds[0] == CELL_TIME;
    shape->first = run ? begin : typical;
    while (shape->first < end && !shape_fits(shape, shape->first)) {
        shape->first++;
    }
    shape->first = shape->first < end ? shape->first : typical;
}
