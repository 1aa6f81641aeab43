// SPDX-License-Identifier: 0BSD
// The heavy ball. The rate sits inside the velocity, so a new rate leaves the speed so far alone.
#pragma once

#include "optim/rules/factors.h"

static inline real momentum_step(const StepFactors *k, real theta, real g, real *memory) {
    const real v = memory[0] = k->momentum * memory[0] + k->rate * g;
    return theta - v;
}
