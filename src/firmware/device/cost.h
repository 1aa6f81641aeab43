// SPDX-License-Identifier: 0BSD
// The cost of the rows, summed, with its derivatives by the weights.
#pragma once

#include "firmware/device/scaling.h"
#include "optim/methods/newton_step.h"
#include "optim/methods/reweight.h"

// Both h and y are less the target's centre.
static inline RowCost score(const ravine_fit_state *s, real h, real y, const float *row) {
    const real given[3] = {h - y, h + target_centre(s), y + target_centre(s)};
    real typed[3] = {0, 0, 0};
    if (TYPED) {
        loss_part(given, row, typed);
    }
    const RowCost cost = {TYPED ? typed[0] : NAMED_LOSS(cost)(h, y, LOSS_OPTION),
                          TYPED ? typed[1] : NAMED_LOSS(slope)(h, y, LOSS_OPTION),
                          TYPED ? typed[2] : NAMED_LOSS(curvature)(h, y, LOSS_OPTION)};
    return cost;
}

// Adds a row to the gradient and the curvature, where they are given, and returns its cost. It
// reweights only for an expansion.
static inline real add_row(const ravine_fit_state *s, const real *weights, const float *row,
                           Expansion *at, real *gradient, real *curvature) {
    const real weight = row_weight(row);
    if (weight == 0) {
        return 0;
    }
    real terms[DIMENSION + 1];
    const real h = predict_row(s, weights, row, terms), y = row_target(s, row) - target_centre(s);
    RowCost cost = score(s, h, y, row);
    if (REWEIGHTS && at) {
        cost = reweight(at, weight, h - y, cost, ROUNDS ? score(s, h - at->width, y, row) : cost,
                        ROUNDS ? score(s, h + at->width, y, row) : cost);
    }
    if (gradient) {
        UNROLLED
        for (int j = 0; j < DIMENSION; j++) {
            gradient[j] = real_multiply_add(weight * cost.slope, terms[j], gradient[j]);
        }
    }
    if (curvature) {
        ldl_add_outer(curvature, DIMENSION, weight * real_max(real_of(0), cost.curvature), terms);
    }
    return weight * cost.cost;
}

// The same for the penalties, this many times. They act on the coefficients of standardised terms.
static inline real add_penalties(const ravine_fit_state *s, const real *weights, real times,
                                 Expansion *at, real *gradient, real *curvature) {
    real sum = 0;
    for (int j = INTERCEPT; PENALISED && j < DIMENSION; j++) {
        const real unit = scale_of(s, j) * s->spread[j];
        const RowCost cost = penalty_of(REWEIGHTS ? at : 0, times, L1, L2, unit * weights[j]);
        sum += times * cost.cost;
        if (gradient) {
            gradient[j] += times * cost.slope * unit;
        }
        if (curvature) {
            curvature[DIAGONAL(j)] += times * cost.curvature * unit * unit;
        }
    }
    return sum;
}

static inline real add_all(const ravine_fit_state *s, const real *weights, Rows rows, Expansion *at,
                           real *gradient, real *curvature) {
    real sum = 0;
    EACH_ROW(row, rows) {
        sum += add_row(s, weights, row, at, gradient, curvature);
    }
    const real times = PENALISED && AVERAGES ? rows_mass(rows) : 1;
    return sum + add_penalties(s, weights, times, at, gradient, curvature);
}

static inline real cost_at_theta(const ravine_fit_state *s, Rows rows) {
    real weights[DIMENSION];
    weights_of_theta(s, s->theta, weights);
    return add_all(s, weights, rows, 0, 0, 0);
}

// What Newton's method is given.
typedef struct {
    const ravine_fit_state *state;
    Rows rows;
} Fit;

static inline void expand_fit(void *data, const real *weights, Expansion *at, real *gradient,
                              real *curvature) {
    const Fit *fit = (const Fit *)data;
    at->cost = add_all(fit->state, weights, fit->rows, at, gradient, curvature);
    if (REWEIGHTS) {
        reweight_finish(at, rows_mass(fit->rows));
    }
}

static inline real bound_of_fit(void *data, int j, int upper) {
    return weight_bound(((const Fit *)data)->state, j, upper);
}

static inline void begin_newton(const ravine_fit_state *s, Newton *newton, real *numbers) {
    const real spread = REWEIGHTS ? s->spread[DIMENSION] : 1;
    newton_begin(newton, numbers, DIMENSION, spread > 0 ? spread : 1);
}

static inline NewtonOutcome iterate_newton(const ravine_fit_state *s, Rows rows, Newton *newton,
                                           real *weights, real *numbers) {
    CONSTANT NewtonProblem problem = {DIMENSION,  expand_fit, BOUNDED ? bound_of_fit : 0,
                                      QUADRATIC,  LINEAR,     REWEIGHTS,
                                      0,          DAMPING,    real_of(1e-5),
                                      LEAST_SHARE};
    Fit fit = {s, rows};
    return newton_iterate(&problem, &fit, newton, weights, numbers);
}

// Copies the weights, with 0 for each whose effect on every row is lost in rounding. `share` is
// the least that the other parameters leave to one alone. Returns whether there is such a weight.
static inline int drop_rounding(const ravine_fit_state *s, Rows rows, const real *weights,
                                real share, real *kept) {
    // Under two digits, or fewer where parameters that are alike trade rounding among themselves.
    const real least = REAL_EPSILON * real_max(real_of(100), 8 / real_sqrt(share));
    int lost = 0;
    for (int j = 0; j < DIMENSION; j++) {
        kept[j] = within_bounds(s, j, 0);
        lost += kept[j] != weights[j];
    }
    for (const float *row = rows.first; lost > 0 && row != rows.end; row += COLUMNS) {
        real terms[DIMENSION + 1], size = real_abs(row_target(s, row));
        predict_row(s, weights, row, terms);
        for (int j = 0; j < DIMENSION; j++) {
            terms[j] = real_abs(terms[j] * weights[j]);
            size = real_max(size, terms[j]);
        }
        for (int j = 0; row_weight(row) > 0 && j < DIMENSION; j++) {
            if (kept[j] != weights[j] && terms[j] > least * size) {
                kept[j] = weights[j];
                lost--;
            }
        }
    }
    return lost > 0;
}

// An amplitude that is only rounding seems to fix the rate that it multiplies. So a formula has
// converged only if its parameters are still fixed with such amplitudes at 0.
static inline NewtonOutcome confirm_newton(const ravine_fit_state *s, Rows rows, Newton *newton,
                                           const real *weights, real *numbers,
                                           NewtonOutcome outcome) {
    if (LINEAR || outcome != NEWTON_CONVERGED) {
        return outcome;
    }
    // The last step may have had no trial, and can fling such a rate anywhere. So go back over it.
    real kept[DIMENSION], *tried = NEWTON_TRIAL(numbers, DIMENSION);
    for (int j = 0; j < DIMENSION; j++) {
        const real untried = newton->expanded ? 0 : NEWTON_STEP(numbers, DIMENSION)[j];
        tried[j] = within_bounds(s, j, weights[j] - untried);
    }
    if (!drop_rounding(s, rows, tried, newton->share, kept)) {
        return outcome;
    }
    newton->expanded = 0;
    const int finite = iterate_newton(s, rows, newton, kept, numbers) != NEWTON_NOT_FINITE;
    return finite && !newton->loose ? NEWTON_CONVERGED : NEWTON_DEGENERATE;
}

static inline int verdict_of(NewtonOutcome outcome) {
    return outcome == NEWTON_CONVERGED    ? RAVINE_FIT_CONVERGED
           : outcome == NEWTON_DEGENERATE ? RAVINE_FIT_DEGENERATE
           : outcome == NEWTON_NOT_FINITE ? RAVINE_FIT_DIVERGED
                                          : RAVINE_FIT_BUDGET;
}
