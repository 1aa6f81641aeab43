// SPDX-License-Identifier: 0BSD
// Adam, and the parts of it that its variants share.
#pragma once

#include "optim/rules/factors.h"

static inline void adam_remember(const StepFactors *k, real g, real *memory) {
    memory[0] = blend(k->beta1, memory[0], g);
    memory[1] = blend(k->beta2, memory[1], g * g);
}

static inline real adam_move(const StepFactors *k, real corrected_m, real v) {
    return k->rate * corrected_m / (real_sqrt(v * k->v_correction) + k->eps);
}

static inline real adam_step(const StepFactors *k, real theta, real g, real *memory) {
    adam_remember(k, g, memory);
    return theta - adam_move(k, memory[0] * k->m_correction, memory[1]);
}
