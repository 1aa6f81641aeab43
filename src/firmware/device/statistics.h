// SPDX-License-Identifier: 0BSD
// Statistics of the rows: those that a formula's start names, and the origin of a shape.
#pragma once

#include "firmware/device/rows.h"

// As ravine's own Statistic numbers them.
enum { STATISTIC_MEAN, STATISTIC_MEDIAN, STATISTIC_SD, STATISTIC_MIN, STATISTIC_MAX };

KERNEL real sample_of(const float *row, int k) {
    real samples[STATISTICS + 1];
    sample_part(0, row, samples);
    return samples[k];
}

static inline real mean_of(Rows rows, int k, real about, int power) {
    real sum = 0;
    uint32_t count = 0;
    EACH_ROW(row, rows) {
        if (row_weight(row) > 0) {
            const real from = sample_of(row, k) - about;
            sum += power == 2 ? from * from : from;
            count++;
        }
    }
    return sum / (real)(power == 2 && count > 1 ? count - 1 : count);
}

// The least sample that this share of the samples do not exceed; or with `beyond`, that more do
// not. It halves a range of values, as there is no room to sort in.
static inline real quantile_of(Rows rows, int k, real share, int beyond) {
    real low = -(real)INFINITY, high = (real)INFINITY, cut = 0;
    for (;;) {
        real under = low, over = high, below = 0, count = 0;
        EACH_ROW(row, rows) {
            const real sample = sample_of(row, k), counts = (real)(row_weight(row) > 0);
            under = counts > 0 && sample <= cut ? real_max(under, sample) : under;
            over = counts > 0 && sample > cut ? real_min(over, sample) : over;
            below += sample <= cut ? counts : 0;
            count += counts;
        }
        const int enough = beyond ? below > share * count : below >= share * count;
        high = enough ? under : high;
        low = enough ? low : over;
        if (!(low < high)) {
            return low;
        }
        cut = real_max(low, real_of(-3e38)) / 2 + real_min(high, real_of(3e38)) / 2;
        cut = cut >= low && cut < high ? cut : low;
    }
}

static inline real statistic_of(Rows rows, int k) {
    const int kind = (int)STATISTIC_KINDS[k];
    if (ORDERS_SAMPLES && kind != STATISTIC_MEAN && kind != STATISTIC_SD) {
        const real share = kind == STATISTIC_MEDIAN ? real_of(0.5) : (real)(kind == STATISTIC_MAX);
        const real lower = quantile_of(rows, k, share, kind == STATISTIC_MIN);
        return kind == STATISTIC_MEDIAN ? lower / 2 + quantile_of(rows, k, share, 1) / 2 : lower;
    }
    const real mean = mean_of(rows, k, 0, 1);
    return kind == STATISTIC_SD ? real_sqrt(mean_of(rows, k, mean, 2)) : mean;
}
