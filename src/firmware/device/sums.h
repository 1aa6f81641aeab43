// SPDX-License-Identifier: 0BSD
// Least squares that keeps no rows, only the factor of their terms and target.
#pragma once

#include "firmware/device/scaling.h"

void ravine_fit_clear(ravine_fit_sums *sums) {
    for (int i = 0; i < TRIANGLE(DIMENSION + 1); i++) {
        sums->factor[i] = 0;
    }
    sums->count = 0;
}

int ravine_fit_add(ravine_fit_sums *sums, const float *row) {
    const real weight = row_weight(row);
    if (!rows_are_sound(rows_of(row, 1))) {
        sums->factor[0] = (real)NAN;
    } else if (weight > 0) {
        real terms[DIMENSION + 1];
        // The first row stands in for the mean, which is not yet known.
        if (sums->count == 0) {
            sample_part(0, row, sums->origin);
        }
        model_part(sums->origin, row, terms);
        target_part(sums->origin, row, terms + DIMENSION);
        for (int j = DIMENSION; j >= 0; j--) {
            // A shape's origin does for it what centring does for other terms.
            sums->centre[j] = SHAPE_AXES ? 0 : sums->count == 0 ? terms[j] : sums->centre[j];
            terms[j] -= CENTRES && j > 0 ? sums->centre[j] : 0;
            terms[j] *= SCALES ? (j < DIMENSION ? SCALE[j] : 1) / SCALE[DIMENSION] : 1;
        }
        ldl_absorb(sums->factor, DIMENSION + 1, weight, terms);
        sums->count += sums->count < UINT32_MAX;
    }
    return real_is_finite(sums->factor[0]) && real_is_finite(sums->factor[DIAGONAL(DIMENSION)]);
}

// The sums of products of the terms as they are, from the factor of those that were scaled.
static inline void multiply_out(const ravine_fit_sums *sums, real *products) {
    for (int j = 0; j < DIMENSION; j++) {
        for (int k = 0; k <= j; k++) {
            real sum = 0;
            for (int i = 0; i <= k; i++) {
                const real left = i < j ? sums->factor[TRIANGLE(j) + i] : 1;
                const real right = i < k ? sums->factor[TRIANGLE(k) + i] : 1;
                sum += left * sums->factor[DIAGONAL(i)] * right;
            }
            products[TRIANGLE(j) + k] =
                SCALES ? sum * (SCALE[DIMENSION] / SCALE[j]) * (SCALE[DIMENSION] / SCALE[k]) : sum;
        }
    }
    const real unit = SCALES ? SCALE[DIMENSION] : 1;
    products[DIAGONAL(DIMENSION)] = sums->factor[DIAGONAL(DIMENSION)] * unit * unit;
}

int ravine_fit_solve(const ravine_fit_sums *sums, ravine_fit_state *state) {
    const real *factor = sums->factor;
    real weights[DIMENSION];
    int finite = real_is_finite(factor[DIAGONAL(DIMENSION)]), firm = 1;
    for (int j = 0; j < DIMENSION; j++) {
        real whole = factor[DIAGONAL(j)];
        for (int k = CENTRES; k < j; k++) {
            whole += factor[TRIANGLE(j) + k] * factor[DIAGONAL(k)] * factor[TRIANGLE(j) + k];
        }
        finite = finite && real_is_finite(whole);
        firm = firm && factor[DIAGONAL(j)] > LEAST_SHARE * whole;
        weights[j] = factor[TRIANGLE(DIMENSION) + j];
    }
    ldl_backward(factor, DIMENSION, weights);
    ravine_fit_init(state, 0, 0);
    for (int j = 0; CENTRES && j <= DIMENSION; j++) {
        state->centre[j] = sums->centre[j];
    }
    place_theta(state, weights);
    const int verdict = !finite ? RAVINE_FIT_DIVERGED
                        : firm  ? RAVINE_FIT_CONVERGED
                                : RAVINE_FIT_DEGENERATE;
    if (!SHAPE_AXES) {
        return verdict;
    }
    real products[2 * TRIANGLE(DIMENSION + 1)];
    multiply_out(sums, products);
    for (int i = 0; i < SHAPE_AXES; i++) {
        state->statistics[i] = sums->origin[i];
    }
    return judge_shape(state, verdict, rows_of(0, 0), sums->count, products, 1);
}
