// SPDX-License-Identifier: 0BSD
// The squared residual.
#pragma once

static inline real mse_cost(real h, real y, real option) {
    (void)option;
    return (h - y) * (h - y);
}

static inline real mse_slope(real h, real y, real option) {
    (void)option;
    return 2 * (h - y);
}

static inline real mse_curvature(real h, real y, real option) {
    (void)h, (void)y, (void)option;
    return real_of(2);
}
