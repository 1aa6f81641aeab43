// SPDX-License-Identifier: 0BSD
// The rows that a fit is given.
#pragma once

typedef struct {
    const float *first, *end;
} Rows;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `row`
#define EACH_ROW(row, rows) for (const float *row = (rows).first; row != (rows).end; row += COLUMNS)

static inline Rows rows_of(const float *first, uint32_t count) {
    const Rows rows = {first, count > 0 ? first + (uintptr_t)count * (uintptr_t)COLUMNS : first};
    return rows;
}

// It is 0 for a row that is left out.
static inline real row_weight(const float *row) {
    real weight = 1;
    if (WEIGHTED) {
        weight_part(0, row, &weight);
    }
    return weight;
}

KERNEL real row_target(const ravine_fit_state *s, const float *row) {
    real target;
    target_part(s->statistics, row, &target);
    return target;
}

// Each column is looked at, since a comparison or a maximum would hide a NaN.
static inline int rows_are_sound(Rows rows) {
    for (const float *value = rows.first; value != rows.end; value++) {
        if (!real_is_finite(*value)) {
            return 0;
        }
    }
    EACH_ROW(row, rows) {
        if (!(row_weight(row) >= 0)) {
            return 0;
        }
    }
    return 1;
}

// Those that are not left out.
static inline uint32_t rows_count(Rows rows) {
    uint32_t count = 0;
    EACH_ROW(row, rows) {
        count += row_weight(row) > 0;
    }
    return count;
}

// The sum of the weights.
static inline real rows_mass(Rows rows) {
    const intptr_t count = (rows.end - rows.first) / COLUMNS;
    real mass = WEIGHTED ? 0 : (real)count;
    if (WEIGHTED) {
        EACH_ROW(row, rows) {
            mass += row_weight(row);
        }
    }
    return mass;
}
