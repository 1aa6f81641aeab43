// SPDX-License-Identifier: 0BSD
// AdaBelief: Adam with the squared surprise g - m in place of the squared gradient.
#pragma once

#include "optim/rules/adam.h"

static inline real adabelief_step(const StepFactors *k, real theta, real g, real *memory) {
    const real m = memory[0] = blend(k->beta1, memory[0], g);
    const real s = memory[1] = blend(k->beta2, memory[1], (g - m) * (g - m)) + k->eps;
    return theta - adam_move(k, m * k->m_correction, s);
}
