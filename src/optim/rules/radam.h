// SPDX-License-Identifier: 0BSD
// RAdam: momentum alone until v rests on five steps' worth of gradients, then Adam, eased in.
// eps is added to the corrected root, as in Optax.
#pragma once

#include "optim/rules/adam.h"

static inline real radam_step(const StepFactors *k, real theta, real g, real *memory) {
    adam_remember(k, g, memory);
    const real most = 2 / (1 - k->beta2) - 1;
    const real worth = most - 2 * k->count * k->beta2_product * k->v_correction;
    const real ease = (worth - 4) * (worth - 2) * most / ((most - 4) * (most - 2) * worth);
    const real m = memory[0] * k->m_correction;
    const real eased = real_sqrt(real_abs(ease)) * adam_move(k, m, memory[1]);
    return theta - real_select(worth >= 5, eased, k->rate * m);
}
