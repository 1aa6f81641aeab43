// SPDX-License-Identifier: 0BSD
// Polyak's averaging: plain descent on a hidden iterate, of which theta is the running mean.
// The memory is the hidden iterate's lead over theta, so that it can start at zero.
#pragma once

#include "optim/rules/factors.h"

static inline real asgd_probe(const StepFactors *k, real theta, const real *memory) {
    (void)k;
    return theta + memory[0];
}

static inline real asgd_step(const StepFactors *k, real theta, real g, real *memory) {
    const real averaged = real_max(real_of(1), real_min(k->count, k->step - k->average_from));
    const real lead = memory[0] - k->rate * g;
    const real move = lead / averaged;
    memory[0] = lead - move;
    return theta + move;
}
