// SPDX-License-Identifier: 0BSD
// Plain gradient descent.
#pragma once

#include "optim/rules/factors.h"

static inline real gd_step(const StepFactors *k, real theta, real g, const real *memory) {
    (void)memory;
    return theta - k->rate * g;
}
