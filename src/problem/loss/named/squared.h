// SPDX-License-Identifier: 0BSD
// Half the squared residual. In every loss, h is the prediction and derivatives are by h.
#pragma once

static inline real squared_cost(real h, real y, real option) {
    (void)option;
    return (h - y) * (h - y) / 2;
}

static inline real squared_slope(real h, real y, real option) {
    (void)option;
    return h - y;
}

static inline real squared_curvature(real h, real y, real option) {
    (void)h, (void)y, (void)option;
    return real_of(1);
}
