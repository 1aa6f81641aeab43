// SPDX-License-Identifier: 0BSD
// ravine's source is written over `real`, which here is one float.
#pragma once

#include <math.h>
#include <stdint.h>

typedef float real;
#define REAL_EPSILON 1.1920929e-7f
#define real_of(x) ((real)(x))
#define real_of_count real_of
#define real_select(condition, yes, no) ((condition) ? (yes) : (no))
#define real_min(a, b) ((a) < (b) ? (a) : (b))
#define real_max(a, b) ((a) > (b) ? (a) : (b))
#define real_abs fabsf
#define real_sqrt sqrtf
#define real_exp expf
#define real_log1p log1pf
#define real_cos cosf
#define real_pow powf
#define real_floor floorf

#ifdef __FP_FAST_FMAF
#define real_multiply_add __builtin_fmaf
#endif

#ifdef __GNUC__
#define KERNEL static inline __attribute__((always_inline))
#else
#define KERNEL static inline
#endif

// With a floating-point unit, a short loop's own counting costs as much as its arithmetic.
#if defined __ARM_FP && __GNUC__ >= 8 && !defined __OPTIMIZE_SIZE__
#define UNROLLED _Pragma("GCC unroll 10")
#else
#define UNROLLED
#endif

// By its bits, which is quick in software and holds under -ffast-math.
static inline int real_is_finite(real x) {
    union {
        real number;
        uint32_t bits;
    } both = {x};
    return (both.bits >> 23 & 0xff) != 0xff;
}

// A product that is 0 if either factor is, even if the other is infinite.
static inline real chain_product(real a, real b) {
    const real product = a * b;
    return real_is_finite(product) || (a != 0 && b != 0) ? product : 0;
}

static inline real whole_power(real base, real exponent) {
    real power = 1;
    for (int bits = (int)exponent; bits > 0; bits /= 2) {
        power *= bits % 2 ? base : 1;
        base *= base;
    }
    return power;
}

// avr-libc lacks these two. Each divides out the rounding of a number near 1.
#ifdef __AVR__
#define log1pf avr_log1p
#define expm1f avr_expm1

static inline real avr_log1p(real x) {
    const real sum = 1 + x;
    return sum == 1 ? x : x > 1 ? logf(sum) : logf(sum) * (x / (sum - 1));
}

static inline real avr_expm1(real x) {
    const real power = expf(x);
    return power == 1 ? x : fabsf(x) > 1 ? power - 1 : (power - 1) * (x / logf(power));
}
#endif
