// SPDX-License-Identifier: 0BSD
// AdamW: Adam, with each parameter shrunk apart from its gradient.
#pragma once

#include "optim/rules/adam.h"

static inline real adamw_step(const StepFactors *k, real theta, real g, real *memory) {
    return adam_step(k, theta - k->rate * k->weight_decay * theta, g, memory);
}
