// SPDX-License-Identifier: 0BSD
// From the coefficients to the numbers that the optimizer moves. Terms are centred and scaled, the
// coefficients of those are called weights, and theta is the weights, whitened or as they are.
// A formula's terms are its slopes at the start. After the last term comes the target.
#pragma once

#include "firmware/device/statistics.h"
#include "linalg/ldl.h"

static inline real scale_of(const ravine_fit_state *s, int j) {
    return SCALES ? s->scale[j] : 1;
}

static inline real target_centre(const ravine_fit_state *s) {
    return CENTRES_TARGET ? s->centre[DIMENSION] : 0;
}

static inline void scaling_of_table(ravine_fit_state *s) {
    for (int j = 0; j <= DIMENSION; j++) {
        if (CENTRES || CENTRES_TARGET || MEASURES) {
            s->centre[j] = CENTRE[j];
        }
        if (SCALES) {
            s->scale[j] = SCALE[j];
        }
        if (MEASURES) {
            s->spread[j] = SPREAD[j];
        }
    }
    for (int k = 0; k < STATISTICS; k++) {
        s->statistics[k] = STATISTIC_VALUES[k];
    }
    for (int i = 0; WHITENS && i < TRIANGLE(DIMENSION); i++) {
        s->whitening[i] = WHITENING[i];
    }
}

// Fills `terms` as the optimizer sees them, and returns the prediction less the target's centre.
KERNEL real predict_row(const ravine_fit_state *s, const real *weights, const float *row,
                        real *terms) {
    real b[DIMENSION];
    UNROLLED
    for (int j = 0; j < DIMENSION; j++) {
        b[j] = scale_of(s, j) * weights[j];
    }
    model_part(LINEAR ? s->statistics : b, row, terms);
    real h = LINEAR ? 0 : terms[DIMENSION];
    UNROLLED
    for (int j = 0; j < DIMENSION; j++) {
        terms[j] = (CENTRES && j > 0 ? terms[j] - s->centre[j] : terms[j]) * scale_of(s, j);
        h = LINEAR ? real_multiply_add(weights[j], terms[j], h) : h;
    }
    return h;
}

KERNEL void raw_terms(const ravine_fit_state *s, const real *start, const float *row, real *terms) {
    model_part(LINEAR ? s->statistics : start, row, terms);
    terms[DIMENSION] = row_target(s, row);
}

// It sums how far each term is from the first row's, so that a constant one comes out exactly.
static inline void find_means(ravine_fit_state *s, const real *start, Rows rows) {
    real terms[DIMENSION + 1], sums[DIMENSION + 1], *means = s->centre;
    for (int j = 0; j <= DIMENSION; j++) {
        sums[j] = 0;
    }
    int begun = 0;
    EACH_ROW(row, rows) {
        const real weight = row_weight(row);
        if (weight > 0) {
            raw_terms(s, start, row, terms);
            for (int j = 0; !begun && j <= DIMENSION; j++) {
                means[j] = terms[j];
            }
            begun = 1;
            for (int j = 0; j <= DIMENSION; j++) {
                sums[j] += weight * (terms[j] - means[j]);
            }
        }
    }
    const real mass = rows_mass(rows);
    for (int j = 0; j <= DIMENSION; j++) {
        means[j] += sums[j] / mass;
    }
}

// How each term lies about its mean, or about 0 in a model with no intercept.
static inline void find_extents(ravine_fit_state *s, const real *start, Rows rows, real *low,
                                real *high) {
    real terms[DIMENSION + 1], *spread = s->spread;
    for (int j = 0; j <= DIMENSION; j++) {
        low[j] = high[j] = spread[j] = 0;
    }
    // The first pass finds a unit in which a float can hold the squares.
    for (int pass = 0; pass < 2; pass++) {
        EACH_ROW(row, rows) {
            const real weight = row_weight(row);
            raw_terms(s, start, row, terms);
            for (int j = 0; weight > 0 && j <= DIMENSION; j++) {
                const real term = INTERCEPT ? terms[j] - s->centre[j] : terms[j];
                if (pass == 0) {
                    low[j] = real_min(low[j], term);
                    high[j] = real_max(high[j], term);
                } else if (term != 0) {
                    const real share = term / (high[j] - low[j]);
                    spread[j] += weight * share * share;
                }
            }
        }
    }
    const real mass = rows_mass(rows);
    for (int j = 0; j <= DIMENSION; j++) {
        spread[j] = real_sqrt(spread[j] / mass) * (high[j] - low[j]);
    }
}

// A term that does not vary keeps its scale.
static inline void find_scales(ravine_fit_state *s, const real *start, Rows rows) {
    real low[DIMENSION + 1], high[DIMENSION + 1];
    find_extents(s, start, rows, low, high);
    for (int j = DIMENSION; RESCALES && j >= INTERCEPT; j--) {
        // Under a bound on the intercept, the terms are measured about their means but not centred.
        const int centred = j < DIMENSION ? CENTRES : INTERCEPT;
        const real mean = INTERCEPT && !centred ? s->centre[j] : 0;
        const real reach =
            centred ? (high[j] - low[j]) / 2 : real_max(mean + high[j], -mean - low[j]);
        const real size = RANGES                  ? reach
                          : INTERCEPT && !centred ? hypotf(mean, s->spread[j])
                                                  : s->spread[j];
        if (RANGES && centred) {
            s->centre[j] += (high[j] + low[j]) / 2;
        }
        if (size > 0 && (j < DIMENSION || LOSS_DEGREE > 0)) {
            s->scale[j] = j < DIMENSION ? s->scale[DIMENSION] / size : size;
        }
    }
    if (RESCALES && INTERCEPT) {
        s->scale[0] = s->scale[DIMENSION];
    }
}

// The factor of the terms' mean outer product, with the roots of its pivots in their places.
static inline void find_whitening(ravine_fit_state *s, const real *weights, Rows rows) {
    real terms[DIMENSION + 1];
    const real mass = rows_mass(rows);
    for (int j = 0; j < DIMENSION; j++) {
        for (int k = 0; k <= j; k++) {
            s->whitening[TRIANGLE(j) + k] = k == j ? RIDGE * RIDGE : 0;
        }
    }
    EACH_ROW(row, rows) {
        const real weight = row_weight(row);
        if (weight > 0) {
            predict_row(s, weights, row, terms);
            for (int j = 0; j < DIMENSION; j++) {
                terms[j] /= s->scale[DIMENSION];
            }
            ldl_absorb(s->whitening, DIMENSION, weight / mass, terms);
        }
    }
    for (int j = 0; j < DIMENSION; j++) {
        // A term that the others make up, to a float's accuracy, is left as it is.
        const real root = real_sqrt(s->whitening[DIAGONAL(j)]);
        s->whitening[DIAGONAL(j)] = root > real_of(1e-5) ? root : 1;
    }
}

static inline void weights_of_theta(const ravine_fit_state *s, const real *theta, real *weights) {
    for (int j = 0; j < DIMENSION; j++) {
        weights[j] = WHITENS ? theta[j] / s->whitening[DIAGONAL(j)] : theta[j];
    }
    if (WHITENS) {
        ldl_backward(s->whitening, DIMENSION, weights);
    }
}

static inline void place_theta(ravine_fit_state *s, const real *weights) {
    for (int j = 0; j < DIMENSION; j++) {
        real sum = weights[j];
        for (int k = j + 1; WHITENS && k < DIMENSION; k++) {
            sum += s->whitening[TRIANGLE(k) + j] * weights[k];
        }
        s->theta[j] = WHITENS ? sum * s->whitening[DIAGONAL(j)] : sum;
    }
}

// How far the intercept lies above the prediction at the centre, given the other coefficients.
static inline real intercept_shift(const ravine_fit_state *s, const real *b) {
    real shift = target_centre(s);
    for (int j = 1; CENTRES && j < DIMENSION; j++) {
        shift -= s->centre[j] * b[j];
    }
    return shift;
}

static inline void clamp_coefficients(real *b) {
    for (int j = 0; BOUNDED && j < DIMENSION; j++) {
        b[j] = b[j] < LOWER_BOUNDS[j] ? LOWER_BOUNDS[j] : real_min(UPPER_BOUNDS[j], b[j]);
    }
}

static inline void find_coefficients(const ravine_fit_state *s, real *b) {
    weights_of_theta(s, s->theta, b);
    for (int j = 0; j < DIMENSION; j++) {
        b[j] *= scale_of(s, j);
    }
    b[0] += intercept_shift(s, b);
    clamp_coefficients(b);
}

static inline real weight_bound(const ravine_fit_state *s, int j, int upper) {
    return ((upper ? UPPER_BOUNDS : LOWER_BOUNDS)[j] - (j == 0 ? target_centre(s) : 0)) /
           scale_of(s, j);
}

static inline real within_bounds(const ravine_fit_state *s, int j, real weight) {
    return BOUNDED ? real_min(weight_bound(s, j, 1), real_max(weight_bound(s, j, 0), weight))
                   : weight;
}

// Under the table's scaling.
static inline void place_fitted(ravine_fit_state *s) {
    place_theta(s, FITTED);
    for (int i = 0; SHAPE_AXES && i < 2; i++) {
        s->quality[i] = QUALITY[i];
    }
}

// Makes the scaling that of these rows, if there are any, and puts theta at the start.
static inline void scale_and_start(ravine_fit_state *s, Rows rows) {
    const int measures = rows_mass(rows) > 0;
    real start[DIMENSION];
    scaling_of_table(s);
    for (int k = 0; measures && FINDS_STATISTICS && k < STATISTICS; k++) {
        s->statistics[k] = statistic_of(rows, k);
    }
    for (int i = 0; SHAPE_AXES && i < 2; i++) {
        s->quality[i] = (real)NAN;
    }
    for (int j = 0; j < DIMENSION; j++) {
        start[j] = HAS_START ? START[j] : 0;
    }
    start_part(s->statistics, 0, start);
    if (!LINEAR) {
        clamp_coefficients(start);
    }
    if (measures && INTERCEPT && (CENTRES || CENTRES_TARGET || MEASURES)) {
        find_means(s, start, rows);
    }
    if (measures && MEASURES) {
        find_scales(s, start, rows);
    }
    if (HAS_START) {
        start[0] -= intercept_shift(s, start);
    } else if (CENTRES && LOSS_DEGREE > 0) {
        start[0] = s->centre[DIMENSION] - target_centre(s);
    }
    for (int j = 0; j < DIMENSION; j++) {
        start[j] = within_bounds(s, j, start[j] / scale_of(s, j));
    }
    if (measures && WHITENS) {
        find_whitening(s, start, rows);
    }
    place_theta(s, start);
}
