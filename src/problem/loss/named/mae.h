// SPDX-License-Identifier: 0BSD
// The absolute residual, with slope 0 at the kink.
#pragma once

static inline real mae_cost(real h, real y, real option) {
    (void)option;
    return real_abs(h - y);
}

static inline real mae_slope(real h, real y, real option) {
    (void)option;
    return real_select(h > y, real_of(1), real_select(h < y, real_of(-1), real_of(0)));
}

static inline real mae_curvature(real h, real y, real option) {
    (void)h, (void)y, (void)option;
    return real_of(0);
}
