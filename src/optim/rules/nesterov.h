// SPDX-License-Identifier: 0BSD
// Nesterov's momentum: the heavy ball's step, with the gradient taken where the ball is heading.
#pragma once

#include "optim/rules/factors.h"

static inline real nesterov_probe(const StepFactors *k, real theta, const real *memory) {
    return theta - k->momentum * memory[0];
}
