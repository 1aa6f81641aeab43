// SPDX-License-Identifier: 0BSD
// AdaDelta: the size of recent steps over the size of recent gradients sets the rate.
#pragma once

#include "optim/rules/factors.h"

static inline real adadelta_step(const StepFactors *k, real theta, real g, real *memory) {
    const real s = memory[0] = blend(k->rho, memory[0], g * g);
    const real move = g * real_sqrt((memory[1] + k->eps) / (s + k->eps));
    memory[1] = blend(k->rho, memory[1], move * move);
    return theta - k->rate * move;
}
