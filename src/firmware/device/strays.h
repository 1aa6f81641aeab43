// SPDX-License-Identifier: 0BSD
// Whether a shape's rows hold any that ravine would leave out. A stray pulls the fit onto itself,
// so suspects are judged by a fit of the others. There is no room to mark rows, so each fit chooses
// its rows by the one before.
#pragma once

#include "firmware/device/scaling.h"
#include "model/shapes/calibration.h"

// As in ravine: a stray is at least this share of the radius off, and an axis clips if this many
// rows share its lowest or highest value.
#define STRAY_LEAST_ERROR real_of(0.05)
enum { STRAY_LEAST_TIES = 3, STRAY_SPARE_ROWS = 3, STRAY_TRIMMINGS = 3, STRAY_MOST_ROUNDS = 20 };

typedef enum { KEEP_UNCLIPPED, KEEP_NEAR, KEEP_CLOSE, KEEP_AGREEING } Keeping;

typedef struct {
    const ravine_fit_state *state;
    Rows rows;
    real ends[2 * SHAPE_MOST_AXES]; // each axis's highest value, and that of its negative
    uint32_t ties[2 * SHAPE_MOST_AXES];
    // The fit of the rows that were last kept.
    real *sums, *factor, b[SHAPE_MOST_TERMS], kept, mean_weight, spread;
    Calibration *c;
} Suspicion;

// Returns the row's distance from the shape, over the radius.
static inline real stray_error(const Suspicion *u, const float *row, real *terms) {
    real corrected[SHAPE_MOST_AXES];
    raw_terms(u->state, START, row, terms);
    return shape_correct(SHAPE_AXES, u->c->offset, u->c->matrix, terms + 1, corrected) /
               u->c->radius -
           1;
}

// The variance of a point's error if it belongs, over that of the noise.
static inline real stray_inflation(const Suspicion *u, const real *point, real error, real weight) {
    real on_shape[SHAPE_MOST_AXES], terms[SHAPE_MOST_TERMS + 1], leverage = 1 / weight;
    for (int i = 0; i < SHAPE_AXES; i++) {
        on_shape[i] = u->c->offset[i] + (point[i] - u->c->offset[i]) / (1 + error);
    }
    shape_terms(SHAPE_AXES, DIMENSION, on_shape, terms);
    ldl_forward(u->factor, DIMENSION, terms);
    for (int j = 0; j < DIMENSION; j++) {
        leverage += terms[j] * (terms[j] / u->factor[DIAGONAL(j)]);
    }
    return u->mean_weight * leverage;
}

static inline real stray_noise_variance(const Suspicion *u) {
    return u->spread * u->spread * u->kept / (u->kept - (real)DIMENSION);
}

KERNEL real stray_towards(const float *row, int end) {
    return end % 2 ? -sample_of(row, end / 2) : sample_of(row, end / 2);
}

static inline int stray_is_clipped(const Suspicion *u, const float *row) {
    for (int end = 0; end < 2 * SHAPE_AXES; end++) {
        if (u->ties[end] >= STRAY_LEAST_TIES && stray_towards(row, end) >= u->ends[end]) {
            return 1;
        }
    }
    return 0;
}

// Fits the rows that are kept, where `most` limits a square. Returns 0 if they make no shape.
static inline int stray_refit(Suspicion *u, Keeping keeping, real most) {
    real terms[DIMENSION + 1], kept = 0;
    for (int i = 0; i < TRIANGLE(DIMENSION + 1); i++) {
        u->sums[i] = 0;
    }
    EACH_ROW(row, u->rows) {
        const real weight = row_weight(row), error = stray_error(u, row, terms);
        if (weight > 0 &&
            (keeping == KEEP_UNCLIPPED ? !stray_is_clipped(u, row)
             : keeping == KEEP_NEAR    ? terms[DIMENSION] <= most
             : keeping == KEEP_CLOSE
                 ? error * error <= most
                 : real_abs(error) < STRAY_LEAST_ERROR ||
                       error * error < most * stray_inflation(u, terms + 1, error, weight))) {
            ldl_add_outer(u->sums, DIMENSION + 1, weight, terms);
            kept++;
        }
    }
    u->kept = kept;
    u->mean_weight = u->sums[0] / kept;
    int firm = kept >= (real)(DIMENSION + STRAY_SPARE_ROWS);
    for (int j = 0, i = 0; j <= DIMENSION; j++) {
        for (int k = 0; k <= j; k++, i++) {
            u->factor[i] = u->sums[i];
        }
        firm = (ldl_factor_row(u->factor, j) > 0 || j == DIMENSION) && firm;
    }
    for (int j = 0; j < DIMENSION; j++) {
        u->b[j] = u->factor[TRIANGLE(DIMENSION) + j];
    }
    ldl_backward(u->factor, DIMENSION, u->b);
    if (!firm || !shape_calibrate(SHAPE_AXES, DIMENSION, u->b, u->c)) {
        return 0;
    }
    // The last pivot is the sum of squared residuals, but for the rounding of a much larger sum.
    const real squares =
        real_abs(u->factor[DIAGONAL(DIMENSION)]) + REAL_EPSILON * u->sums[DIAGONAL(DIMENSION)];
    u->spread = real_sqrt(squares / u->sums[0]) / (2 * u->c->level);
    return 1;
}

// It spoils the factor.
static inline int stray_fit_is_sound(const Suspicion *u) {
    return shape_doubt(SHAPE_AXES, DIMENSION, u->b, u->c, u->sums, u->kept, u->spread, u->factor) <
           SHAPE_MOST_DOUBT;
}

// The rows where an axis clips are off by anything from nothing up, so they are judged together.
static inline int an_axis_clips(Suspicion *u, real count) {
    if (!stray_refit(u, KEEP_UNCLIPPED, 0)) {
        return 0;
    }
    real terms[DIMENSION + 1], squares = 0;
    EACH_ROW(row, u->rows) {
        const real weight = row_weight(row), error = stray_error(u, row, terms);
        if (weight > 0 && error < 0 && stray_is_clipped(u, row)) {
            squares += error * error / stray_inflation(u, terms + 1, error, weight);
        }
    }
    const real least = STRAY_LEAST_ERROR * STRAY_LEAST_ERROR / 100;
    return squares > (count - u->kept) * real_max(9 * stray_noise_variance(u), least) &&
           stray_fit_is_sound(u);
}

// From a fit of the rows within this squared distance of their mean, it trims the worst fitted, and
// then takes back all that agree with the rest.
static inline int a_row_stays_out(Suspicion *u, real count, real reach) {
    int closed = stray_refit(u, KEEP_NEAR, reach);
    for (int i = 0; closed && i < STRAY_TRIMMINGS; i++) {
        closed = stray_refit(u, KEEP_CLOSE, real_of(3) * stray_noise_variance(u));
    }
    real before = 0;
    for (int i = 0; closed && u->kept > before && u->kept < count && i < STRAY_MOST_ROUNDS; i++) {
        // Near the square of Student's t at a chance of 1e-7. The base is exp(z²) for that chance.
        const real spare = u->kept - (real)DIMENSION;
        const real power = (spare - real_of(1.5)) / ((spare - 1) * (spare - 1));
        const real t_squared = spare * (real_pow(real_of(2.1e12), power) - 1);
        before = i > 0 ? u->kept : 0;
        closed = stray_refit(u, KEEP_AGREEING, t_squared * stray_noise_variance(u));
    }
    return closed && u->kept < count && stray_fit_is_sound(u);
}

// What one pass over the rows finds of a fit to them all.
typedef struct {
    real spread, largest, mean_size; // of the errors, over the radius
    real farthest, mean_square;      // of the squared distances from the mean
} Misfit;

// Returns whether enough rows share an end for an axis to clip.
static inline int stray_find_ends(Suspicion *u) {
    uint32_t most = 0;
    UNROLLED
    for (int end = 0; end < 2 * SHAPE_AXES; end++) {
        real highest = -(real)INFINITY;
        uint32_t ties = 0;
        EACH_ROW(row, u->rows) {
            const real value = stray_towards(row, end);
            if (value >= highest && row_weight(row) > 0) {
                ties = value > highest ? 1 : ties + 1;
                highest = value;
            }
        }
        u->ends[end] = highest;
        u->ties[end] = ties;
        most = ties > most ? ties : most;
    }
    return most >= STRAY_LEAST_TIES;
}

// `room` is for two triangles of the terms and the target. It spoils that and the calibration.
static inline int holds_strays(const ravine_fit_state *s, Rows rows, real count, const Misfit *m,
                               Calibration *c, real *room) {
    Suspicion u;
    u.state = s;
    u.rows = rows;
    u.c = c;
    u.sums = room;
    u.factor = room + TRIANGLE(DIMENSION + 1);
    const int has_ties = stray_find_ends(&u);
    if (has_ties && an_axis_clips(&u, count)) {
        return 1;
    }
    // Most healthy logs end here, as they do in ravine.
    const int stands_out =
        count < (real)(4 * DIMENSION) || m->largest > real_of(5.5) * m->mean_size;
    if (!has_ties && m->farthest <= 4 * m->mean_square && m->spread <= STRAY_LEAST_ERROR / 2 &&
        !(m->largest > STRAY_LEAST_ERROR / 4 && stands_out)) {
        return 0;
    }
    for (int near = 0; near < 2; near++) {
        if (a_row_stays_out(&u, count, near ? real_of(1.3) * m->mean_square : (real)INFINITY)) {
            return 1;
        }
    }
    return 0;
}
