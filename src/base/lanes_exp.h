// e^x to an ulp. It is the main cost of most formulas and of the logistic loss, and inline it
// measures over twice as fast as a call to SLEEF. Only lanes.h includes this.
#pragma once

static inline bool lanes_all(mask condition) {
#if LANES == 8
    return _mm512_movepi64_mask((__m512i)condition) == 0xff;
#elif LANES == 4
    return _mm256_movemask_pd((real)condition) == 0xf;
#else
    int64_t all = -1;
    for (int lane = 0; lane < LANES; lane++) {
        all &= condition[lane];
    }
    return all;
#endif
}

// (e^r - 1 - r) / r^2 for |r| <= ln(2) / 2: a Chebyshev fit, summed in pairs for a short chain.
static inline real exp_remainder(real r, real r2) {
    const real r4 = r2 * r2;
    const real low = (0.5000000000000001 + 0.16666666666666669 * r) +
                     (0.04166666666662413 + 0.008333333333330062 * r) * r2;
    const real middle = (0.0013888888917213717 + 0.00019841269863053618 * r) +
                        (2.4801521295954376e-5 + 2.7557268459997064e-6 * r) * r2;
    const real high = 2.7620088445409746e-7 + 2.510038549551032e-8 * r;
    return low + (middle + high * r4) * r4;
}

// e^x is 2^k e^r. Adding 1.5 * 2^52 rounds to a whole k and leaves it in the lowest bits.
static inline __attribute__((always_inline)) real real_exp(real x) {
    typedef uint64_t bits __attribute__((vector_size(LANES * 8)));
    const double rounder = 0x1.8p52, ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
    const real rounded = x * M_LOG2E + rounder, k = rounded - rounder;
    const real r = (x - k * ln2_high) - k * ln2_low, r2 = r * r;
    const real power = (real)((bits)(1 + (r + r2 * exp_remainder(r, r2))) + ((bits)rounded << 52));
    const mask ordinary = real_abs(x) < 700;
    if (__builtin_expect(lanes_all(ordinary), 1)) {
        return power;
    }
    return real_select(ordinary, power, LANES_MATH(exp, u10)(x));
}
