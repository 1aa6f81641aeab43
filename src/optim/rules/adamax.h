// SPDX-License-Identifier: 0BSD
// AdaMax: Adam with a fading maximum of the gradient's size in place of the root of v.
#pragma once

#include "optim/rules/factors.h"

static inline real adamax_step(const StepFactors *k, real theta, real g, real *memory) {
    const real m = memory[0] = blend(k->beta1, memory[0], g);
    const real u = memory[1] = real_max(k->beta2 * memory[1], real_abs(g) + k->eps);
    return theta - k->rate * k->m_correction * m / u;
}
