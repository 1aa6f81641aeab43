// SPDX-License-Identifier: 0BSD
// log(1 + e^h) - y h for y of 0 or 1, written so that e^h never overflows.
#pragma once

static inline real logistic_cost(real h, real y, real option) {
    (void)option;
    return (real_max(real_of(0), h) - y * h) + real_log1p(real_exp(-real_abs(h)));
}

static inline real logistic_slope(real h, real y, real option) {
    (void)option;
    const real odds = real_exp(-real_abs(h));
    const real doubt = odds / (1 + odds);
    return real_select(h > 0, (1 - y) - doubt, doubt - y);
}

static inline real logistic_curvature(real h, real y, real option) {
    (void)y, (void)option;
    const real odds = real_exp(-real_abs(h));
    return odds / ((1 + odds) * (1 + odds));
}
