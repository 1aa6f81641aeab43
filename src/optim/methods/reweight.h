// SPDX-License-Identifier: 0BSD
// Newton's method on a loss that is straight in places, and has kinks or nearly so. A row on a
// straight part is lent some curvature, and a kink within a width of the row is rounded off. Both
// fade as newton_iterate narrows the width.
#pragma once

#include "optim/methods/newton_step.h"

// A row's cost, and its first two derivatives by the prediction.
typedef struct {
    real cost, slope, curvature;
} RowCost;

// `below` and `above` are the row's costs a width to either side. To round nothing off, give the
// row itself for both. It adds to the expansion's blur and height.
static inline RowCost reweight(Expansion *at, real weight, real residual, RowCost row,
                               RowCost below, RowCost above) {
    const real width = at->width, far = real_max(real_abs(residual), width);
    const real own = real_max(real_of(0), row.curvature), turn = above.slope - below.slope;
    const real chord = (above.cost - below.cost) / (2 * width);
    at->height += weight * real_min(real_abs(row.slope * residual), at->cap);
    row.curvature = real_max(own, real_abs(row.slope) / far * (width / far));
    if (100 * turn > real_abs(above.slope) + real_abs(below.slope) && below.slope <= chord &&
        chord <= above.slope) {
        // For two straight lines that meet, this is their mean over the span.
        const real lift = width * (chord - row.slope) * ((chord - row.slope) / turn);
        row.cost += lift;
        row.slope = chord;
        row.curvature = turn / (2 * width);
        at->blur += weight * lift;
    }
    at->blur += weight * real_abs(row.curvature - own) * width * width;
    return row;
}

// Call it after the last row, with the sum of their weights.
static inline void reweight_finish(Expansion *at, real mass) {
    at->cap = 10 * at->height / mass;
}

static inline RowCost penalty_cost(real l1, real l2, real w) {
    const RowCost cost = {l1 * real_abs(w) + l2 * w * w / 2,
                          l1 * (real)((w > 0) - (w < 0)) + l2 * w, l2};
    return cost;
}

// The penalty on one standardised coefficient. With no expansion, its kink stays as it is.
static inline RowCost penalty_of(Expansion *at, real weight, real l1, real l2, real w) {
    const RowCost cost = penalty_cost(l1, l2, w);
    return at ? reweight(at, weight, w, cost, penalty_cost(l1, l2, w - at->width),
                         penalty_cost(l1, l2, w + at->width))
              : cost;
}
