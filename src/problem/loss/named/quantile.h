// SPDX-License-Identifier: 0BSD
// The pinball loss, least when a share tau of the rows lies under the fit.
#pragma once

static inline real quantile_cost(real h, real y, real tau) {
    return real_max(-tau * (h - y), (1 - tau) * (h - y));
}

static inline real quantile_slope(real h, real y, real tau) {
    return real_select(h > y, 1 - tau, real_select(h < y, -tau, real_of(0)));
}

static inline real quantile_curvature(real h, real y, real tau) {
    (void)h, (void)y, (void)tau;
    return real_of(0);
}
