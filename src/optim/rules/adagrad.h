// SPDX-License-Identifier: 0BSD
// AdaGrad: each parameter's rate shrinks with the sum of its squared gradients.
#pragma once

#include "optim/rules/factors.h"

static inline real adagrad_step(const StepFactors *k, real theta, real g, real *memory) {
    const real s = memory[0] += g * g;
    return theta - k->rate * g / (real_sqrt(s) + k->eps);
}
