// SPDX-License-Identifier: 0BSD
// A shape's calibration, and whether the points fix it. The statistics are its origin.
#pragma once

#include "firmware/device/strays.h"

// The offsets, the matrix, the radius, the spread, the coverage, and no strays left out.
static inline void shape_values(const ravine_fit_state *s, const real *b, real *values) {
    Calibration c;
    const real closed = shape_calibrate(SHAPE_AXES, DIMENSION, b, &c) ? 0 : (real)NAN;
    for (int i = 0; i < SHAPE_AXES; i++) {
        *values++ = closed + s->statistics[i] + c.offset[i];
    }
    for (int i = 0; i < SHAPE_AXES * SHAPE_AXES; i++) {
        *values++ = closed + c.matrix[i];
    }
    values[0] = closed + c.radius;
    values[1] = s->quality[0];
    values[2] = s->quality[1];
    values[3] = 0;
}

// Gives the sums of products of the terms, with the target last, unless `sums` is null.
static inline Misfit shape_misfit(const ravine_fit_state *s, const Calibration *c, Rows rows,
                                  real *sums) {
    real terms[DIMENSION + 1], corrected[SHAPE_MOST_AXES], squares = 0;
    Misfit m = {0, 0, 0, 0, 0};
    for (int i = 0; sums && i < TRIANGLE(DIMENSION + 1); i++) {
        sums[i] = 0;
    }
    EACH_ROW(row, rows) {
        const real weight = row_weight(row);
        if (weight > 0) {
            raw_terms(s, START, row, terms);
            const real error =
                shape_correct(SHAPE_AXES, c->offset, c->matrix, terms + 1, corrected) - c->radius;
            squares += weight * error * error;
            m.largest = real_max(m.largest, real_abs(error));
            m.mean_size += weight * real_abs(error);
            m.farthest = real_max(m.farthest, terms[DIMENSION]);
            m.mean_square += weight * terms[DIMENSION];
            if (sums) {
                ldl_add_outer(sums, DIMENSION + 1, weight, terms);
            }
        }
    }
    const real mass = rows_mass(rows);
    m.spread = real_sqrt(squares / mass) / c->radius;
    m.largest /= c->radius;
    m.mean_size /= mass * c->radius;
    m.mean_square /= mass;
    return m;
}

// `sums` has room for two triangles of the terms and the target. With `known`, the first already
// holds the terms' sums of products, and the fit is their least squares. With no rows, the
// last number of that triangle is the sum of squared residuals.
static inline int judge_shape(ravine_fit_state *s, int verdict, Rows rows, uint32_t count,
                              real *sums, int known) {
    real b[DIMENSION], *target = sums + TRIANGLE(DIMENSION);
    Calibration c;
    find_coefficients(s, b);
    if (verdict != RAVINE_FIT_CONVERGED || !shape_calibrate(SHAPE_AXES, DIMENSION, b, &c)) {
        return verdict == RAVINE_FIT_CONVERGED ? RAVINE_FIT_DEGENERATE : verdict;
    }
    const int has_rows = rows.first || !known;
    Misfit m = {0, 0, 0, 0, 0};
    if (has_rows) {
        m = shape_misfit(s, &c, rows, known ? 0 : sums);
    } else {
        // A point that is off by a share of the radius has a residual of that times 2 * level.
        m.spread = real_sqrt(target[DIMENSION] / sums[0]) / (2 * c.level);
    }
    s->quality[0] = m.spread;
    for (int j = 0; known && j < DIMENSION; j++) {
        target[j] = target[DIMENSION] = 0;
        for (int k = 0; k < DIMENSION; k++) {
            target[j] += shape_moment(sums, j, k) * b[k];
        }
    }
    s->quality[1] = shape_coverage(SHAPE_AXES, &c, sums);
    const real doubt = shape_doubt(SHAPE_AXES, DIMENSION, b, &c, sums, (real)count, s->quality[0],
                                   sums + TRIANGLE(DIMENSION + 1));
    const int sound =
        doubt < SHAPE_MOST_DOUBT && !(has_rows && holds_strays(s, rows, (real)count, &m, &c, sums));
    return sound ? RAVINE_FIT_CONVERGED : RAVINE_FIT_DEGENERATE;
}
