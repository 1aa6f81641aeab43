// SPDX-License-Identifier: 0BSD
// A shape's calibration, and whether the points fix it. The statistics are its origin.
#pragma once

#include "firmware/device/scaling.h"
#include "model/shapes/calibration.h"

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
// Returns the RMS of the points' distances from the shape, over its radius.
static inline real shape_spread(const ravine_fit_state *s, const Calibration *c, Rows rows,
                                real *sums) {
    real terms[DIMENSION + 1], corrected[SHAPE_MOST_AXES], squares = 0;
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
            if (sums) {
                ldl_add_outer(sums, DIMENSION + 1, weight, terms);
            }
        }
    }
    return real_sqrt(squares / rows_mass(rows)) / c->radius;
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
    // A point that is off by a share of the radius has a residual of that times 2 * level.
    s->quality[0] = rows.first || !known ? shape_spread(s, &c, rows, known ? 0 : sums)
                                         : real_sqrt(target[DIMENSION] / sums[0]) / (2 * c.level);
    for (int j = 0; known && j < DIMENSION; j++) {
        target[j] = target[DIMENSION] = 0;
        for (int k = 0; k < DIMENSION; k++) {
            target[j] += shape_moment(sums, j, k) * b[k];
        }
    }
    s->quality[1] = shape_coverage(SHAPE_AXES, &c, sums);
    const real doubt = shape_doubt(SHAPE_AXES, DIMENSION, b, &c, sums, (real)count, s->quality[0],
                                   sums + TRIANGLE(DIMENSION + 1));
    return doubt < SHAPE_MOST_DOUBT ? RAVINE_FIT_CONVERGED : RAVINE_FIT_DEGENERATE;
}
