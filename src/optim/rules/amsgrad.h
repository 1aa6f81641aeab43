// SPDX-License-Identifier: 0BSD
// AMSGrad: Adam with the largest v so far, taken before the bias is corrected, as PyTorch does.
#pragma once

#include "optim/rules/adam.h"

static inline real amsgrad_step(const StepFactors *k, real theta, real g, real *memory) {
    adam_remember(k, g, memory);
    memory[2] = real_max(memory[2], memory[1]);
    return theta - adam_move(k, memory[0] * k->m_correction, memory[2]);
}
