// SPDX-License-Identifier: 0BSD
// What an update rule is given besides one parameter, its gradient and its memory.
#pragma once

typedef struct {
    real rate, momentum, rho, beta1, beta2, eps, weight_decay, average_from;
    real step;  // the number of this step, from 1
    real count; // the same, since the memory was cleared
    // Products, not powers, so that a beta may change in mid-run. They start at 1.
    real beta1_product, beta2_product;
    real m_correction, v_correction;
} StepFactors;

// Call it before each step.
static inline void factors_advance(StepFactors *k, int corrects_bias) {
    k->step += 1;
    k->count += 1;
    if (corrects_bias) {
        k->beta1_product *= k->beta1;
        k->beta2_product *= k->beta2;
        // One division serves for both.
        const real both = 1 / ((1 - k->beta1_product) * (1 - k->beta2_product));
        k->m_correction = both * (1 - k->beta2_product);
        k->v_correction = both * (1 - k->beta1_product);
    }
}

// A moving average that keeps this share of its past.
static inline real blend(real keep, real past, real present) {
    return keep * past + (1 - keep) * present;
}

// Where most rules take the gradient.
static inline real theta_probe(const StepFactors *k, real theta, const real *memory) {
    (void)k, (void)memory;
    return theta;
}

// What to multiply a gradient by, so that its length is at most `clip`.
static inline real clip_factor(real squared_length, real clip) {
    return clip / real_max(clip, real_sqrt(squared_length));
}
