// SPDX-License-Identifier: 0BSD
// Squared up to a residual of delta, and linear beyond it.
#pragma once

static inline real huber_slope(real h, real y, real delta) {
    return real_min(delta, real_max(-delta, h - y));
}

static inline real huber_cost(real h, real y, real delta) {
    const real clipped = huber_slope(h, y, delta);
    return clipped * (h - y - clipped / 2);
}

static inline real huber_curvature(real h, real y, real delta) {
    return real_select(real_abs(h - y) <= delta, real_of(1), real_of(0));
}
