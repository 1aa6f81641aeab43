// SPDX-License-Identifier: 0BSD
// The rate at time t. `length` is the schedule's own: `every` for step, `period` for cosine.
#pragma once

static inline real inverse_schedule(real rate, real decay, real t, real length) {
    (void)length;
    return rate / (1 + decay * t);
}

static inline real exp_schedule(real rate, real decay, real t, real length) {
    (void)length;
    return rate * real_exp(-decay * t);
}

static inline real sqrt_schedule(real rate, real decay, real t, real length) {
    (void)length;
    return rate / real_sqrt(1 + decay * t);
}

static inline real step_schedule(real rate, real decay, real t, real length) {
    return rate * real_pow(real_max(real_of(0), 1 - decay), real_floor(t / length));
}

static inline real cosine_schedule(real rate, real decay, real t, real length) {
    (void)decay;
    return rate * (1 + real_cos(real_of(3.14159265358979323846) * real_min(t, length) / length)) /
           2;
}

// The share of the rate in force after `steps` steps of a warm-up.
static inline real warmup_share(real steps, real warmup) {
    return real_min(real_of(1), (steps + 1) / warmup);
}
