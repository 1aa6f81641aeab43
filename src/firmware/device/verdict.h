// SPDX-License-Identifier: 0BSD
// Whether an update rule has arrived. A small gradient cannot tell, as the floor of a ravine has
// one too. So it sees whether Newton's method, on a copy, can still gain much.
#pragma once

#include "firmware/device/cost.h"

enum { JUDGE_MOST_STEPS = 200 };

// An exact fit has no cost of its own to be measured by, so it is measured by this.
static inline real cost_of_no_fit(const ravine_fit_state *s, Rows rows) {
    real sum = 0;
    EACH_ROW(row, rows) {
        if (row_weight(row) > 0) {
            sum += row_weight(row) * score(s, 0, row_target(s, row) - target_centre(s), row).cost;
        }
    }
    return real_abs(sum);
}

static inline int judge(const ravine_fit_state *s, Rows rows, real first_cost) {
    const real cost = cost_at_theta(s, rows), no_fit = cost_of_no_fit(s, rows);
    if (!real_is_finite(cost) || cost > real_of(1e10) * real_max(real_abs(first_cost), no_fit)) {
        return RAVINE_FIT_DIVERGED;
    }
    const real exact = real_of(1e-6) * real_min(real_abs(first_cost), no_fit);
    real weights[DIMENSION], numbers[NEWTON_NUMBERS(DIMENSION)], lower = cost, gap = 0;
    Newton newton;
    weights_of_theta(s, s->theta, weights);
    begin_newton(s, &newton, numbers);
    NewtonOutcome outcome = NEWTON_MOVED;
    for (int i = 0; outcome == NEWTON_MOVED && gap <= exact && i < JUDGE_MOST_STEPS; i++) {
        outcome = iterate_newton(s, rows, &newton, weights, numbers);
        lower = REWEIGHTS ? add_all(s, weights, rows, 0, 0, 0) : newton.at.cost;
        gap = cost - lower - TARGET_EXCESS * real_min(real_abs(lower), newton.at.height);
    }
    outcome = confirm_newton(s, rows, &newton, weights, numbers, outcome);
    const int arrived = gap <= (real_abs(lower) <= real_of(1e-4) * exact ? exact : 0);
    return outcome == NEWTON_CONVERGED && !arrived ? RAVINE_FIT_BUDGET : verdict_of(outcome);
}
