// SPDX-License-Identifier: 0BSD
// A fit by Newton's method.
#pragma once

#include "firmware/device/cost.h"

// The state is declared before Newton's type is, so it keeps plain room for one.
static inline Newton *newton_of(ravine_fit_state *state) {
    return (Newton *)(void *)state->newton;
}

void ravine_fit_init(ravine_fit_state *state, const float *rows, uint32_t count) {
    scale_and_start(state, rows_of(rows, count));
    begin_newton(state, newton_of(state), state->numbers);
}

void ravine_fit_init_fitted(ravine_fit_state *state) {
    ravine_fit_init(state, 0, 0);
    place_fitted(state);
}

int ravine_fit_step(ravine_fit_state *state, const float *rows, uint32_t count) {
    const Rows all = rows_of(rows, count);
    if (count == 0 || !rows_are_sound(all)) {
        return 0;
    }
    // These may not be the rows of the last step.
    newton_of(state)->expanded = 0;
    return iterate_newton(state, all, newton_of(state), state->theta, state->numbers) !=
           NEWTON_NOT_FINITE;
}

int ravine_fit_run(ravine_fit_state *state, const float *rows, uint32_t count) {
    const Rows all = rows_of(rows, count);
    ravine_fit_init(state, rows, count);
    NewtonOutcome outcome = rows_are_sound(all) ? NEWTON_MOVED : NEWTON_NOT_FINITE;
    for (uint32_t step = 0; outcome == NEWTON_MOVED && step <= RAVINE_FIT_STEPS; step++) {
        outcome = iterate_newton(state, all, newton_of(state), state->theta, state->numbers);
    }
    if (outcome == NEWTON_MOVED) {
        outcome = newton_give_up(newton_of(state), LINEAR);
    }
    outcome = confirm_newton(state, all, newton_of(state), state->theta, state->numbers, outcome);
    // Under `squared` the curvature is just the sums that judge a shape.
    const int known = CURVATURE_IS_SUMS && !CENTRES && !SCALES && !BOUNDED;
    real *sums = NEWTON_CURVATURE(state->numbers, DIMENSION);
    return SHAPE_AXES ? judge_shape(state, verdict_of(outcome), all, rows_count(all), sums, known)
                      : verdict_of(outcome);
}
