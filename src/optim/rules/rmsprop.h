// SPDX-License-Identifier: 0BSD
// RMSProp, with eps under the root.
#pragma once

#include "optim/rules/factors.h"

static inline real rmsprop_step(const StepFactors *k, real theta, real g, real *memory) {
    const real s = memory[0] = blend(k->rho, memory[0], g * g);
    return theta - k->rate * g / real_sqrt(s + k->eps);
}
