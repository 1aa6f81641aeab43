// SPDX-License-Identifier: 0BSD
// NAdam: Adam with Nesterov's momentum. beta1 is steady, as in Optax; the paper warms it up.
#pragma once

#include "optim/rules/adam.h"

static inline real nadam_step(const StepFactors *k, real theta, real g, real *memory) {
    adam_remember(k, g, memory);
    const real next_correction = 1 / (1 - k->beta1_product * k->beta1);
    const real ahead = blend(k->beta1, memory[0] * next_correction, g * k->m_correction);
    return theta - adam_move(k, ahead, memory[1]);
}
