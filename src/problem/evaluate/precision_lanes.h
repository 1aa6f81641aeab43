// Rounds vectors to a narrow format, for kernels.
#pragma once

#include "base/lanes.h"
#include "problem/evaluate/precision.h"

// `overflows` counts down, as a comparison that holds is -1.
KERNEL real round_lanes(const Precision *precision, real x, mask *overflows) {
    const bool fixed = precision->digits == 0;
    const double most = precision->largest, least = -most - (fixed ? precision->finest : 0);
    x = real_max(real_of(2 * least), real_min(real_of(2 * most), x));
    const real power_of_two = (real)((mask)x & (mask)real_of(INFINITY));
    const double share = fixed ? 0 : 2 / (double)(INT64_C(1) << precision->digits);
    // Doubles of this size lie as far apart as the format's values do near x.
    const real large = 0x1.8p52 * real_max(real_of(precision->finest), share * power_of_two);
    x = (real)((mask)((x + large) - large) | ((mask)x & INT64_MIN));
    *overflows += (x > most) | (x < least);
    x = real_select(x > most, real_of(fixed ? most : INFINITY), x);
    return real_select(x < least, real_of(fixed ? least : -INFINITY), x);
}

KERNEL real round_to_float(real x) {
    typedef float floats __attribute__((vector_size(LANES * sizeof(float))));
    return __builtin_convertvector(__builtin_convertvector(x, floats), real);
}

// The total of such a count.
KERNEL uint64_t lanes_counted(mask counts) {
    return (uint64_t)-real_sum(__builtin_convertvector(counts, real));
}
