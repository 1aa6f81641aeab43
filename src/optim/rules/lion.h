// SPDX-License-Identifier: 0BSD
// Lion: every parameter moves by the rate itself, against the sign of a blend of m and g.
#pragma once

#include "optim/rules/factors.h"

static inline real lion_step(const StepFactors *k, real theta, real g, real *memory) {
    const real lean = blend(k->beta1, memory[0], g);
    memory[0] = blend(k->beta2, memory[0], g);
    return theta - real_select(lean > 0, k->rate, real_select(lean < 0, -k->rate, lean));
}
