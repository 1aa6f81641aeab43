// `real` as a vector of doubles, as wide as the instruction set being compiled for.
// Only kernels include this. Exported C defines the same names for one float.
#pragma once

#include "base/isa.h"

#include <math.h>
#include <sleef.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__AVX512F__)
#define LANES 8
#define LANES_INTRINSIC(name) _mm512_##name##_pd
#define LANES_MATH(name, accuracy) Sleef_##name##d8_##accuracy##avx512f
#elif defined(__AVX2__)
#define LANES 4
#define LANES_INTRINSIC(name) _mm256_##name##_pd
#define LANES_MATH(name, accuracy) Sleef_##name##d4_##accuracy##avx2
#elif defined(__x86_64__)
#define LANES 2
#define LANES_INTRINSIC(name) _mm_##name##_pd
#define LANES_MATH(name, accuracy) Sleef_##name##d2_##accuracy##sse2
#else
#define LANES 2
#define LANES_MATH(name, accuracy) Sleef_##name##d2_##accuracy
#endif

// Aligned as a double and free to alias one, so a `double *` may be cast to a `real *`.
typedef double real __attribute__((vector_size(LANES * 8), aligned(8), may_alias));
// What a comparison gives: all ones in a lane where it holds.
typedef __typeof__((real){0} < (real){0}) mask;

static inline size_t vectors_for(size_t count) {
    return (count + LANES - 1) / LANES;
}

static inline real real_of(double value) {
    return value - (real){0};
}

static inline real real_select(mask condition, real yes, real no) {
    return (real)((condition & (mask)yes) | (~condition & (mask)no));
}

// Has the compiler load it once. GCC would rather load it again for each use.
static inline real real_in_register(real x) {
#ifdef __x86_64__
    __asm__("" : "+v"(x));
#endif
    return x;
}

// The first `count` lanes, and zeros.
static inline real real_first(real x, size_t count) {
    static const double places[MOST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return real_select(*(const real *)places < (double)(int64_t)count, x, real_of(0));
}

static inline real real_abs(real x) {
    return (real)((mask)x & INT64_MAX);
}

// Both give `b` if either is NaN.
#ifdef LANES_INTRINSIC
#include <immintrin.h>
#define real_min LANES_INTRINSIC(min)
#define real_max LANES_INTRINSIC(max)
#define real_sqrt LANES_INTRINSIC(sqrt)
#else
#define real_min(a, b) real_select((a) < (b), a, b)
#define real_max(a, b) real_select((a) > (b), a, b)
#define real_sqrt LANES_MATH(sqrt, u05)
#endif

#include "base/lanes_exp.h"
#define real_cos LANES_MATH(cos, u10)
#define real_pow LANES_MATH(pow, u10)

// For x from 0 up. The logarithm of 1 + x, and what rounding that sum lost, take a third of the
// time of SLEEF's own log1p.
static inline real real_log1p(real x) {
    const real sum = 1 + x;
    return LANES_MATH(log, u35)(sum) + (x - (sum - 1)) / sum;
}

static inline real real_floor(real x) {
    for (int lane = 0; lane < LANES; lane++) {
        x[lane] = floor(x[lane]);
    }
    return x;
}

// The sum in every lane.
static inline real real_sum_in_all(real x) {
#if LANES == 8
    // Three shuffles side by side are sooner done than two in turn.
    x = (x + _mm512_shuffle_f64x2(x, x, 0x4e)) +
        (_mm512_shuffle_f64x2(x, x, 0xb1) + _mm512_shuffle_f64x2(x, x, 0x1b));
    return x + _mm512_permute_pd(x, 0x55);
#elif LANES == 4
    x += _mm256_permute2f128_pd(x, x, 1);
    return x + _mm256_permute_pd(x, 5);
#else
    return x + (real){x[1], x[0]};
#endif
}

static inline double real_sum(real x) {
    return real_sum_in_all(x)[0];
}

// Stores the sum of each of four vectors.
static inline void real_four_sums(const real x[4], double *sums) {
#if LANES == 2
    for (int i = 0; i < 4; i++) {
        sums[i] = real_sum(x[i]);
    }
#else
    const real low = LANES_INTRINSIC(unpacklo)(x[0], x[1]) + LANES_INTRINSIC(unpackhi)(x[0], x[1]);
    const real high = LANES_INTRINSIC(unpacklo)(x[2], x[3]) + LANES_INTRINSIC(unpackhi)(x[2], x[3]);
#if LANES == 4
    *(real *)sums = _mm256_permute2f128_pd(low, high, 0x21) + _mm256_blend_pd(low, high, 0xc);
#else
    const real pairs =
        _mm512_shuffle_f64x2(low, high, 0x88) + _mm512_shuffle_f64x2(low, high, 0xdd);
    _mm256_storeu_pd(sums, _mm512_castpd512_pd256(_mm512_shuffle_f64x2(pairs, pairs, 0x08) +
                                                  _mm512_shuffle_f64x2(pairs, pairs, 0x0d)));
#endif
#endif
}

// A function that is fast only once inlined, where some of its arguments become constants.
#define KERNEL static inline __attribute__((always_inline))
// Before a short loop over an array that should live in registers.
#define UNROLLED _Pragma("GCC unroll 8")
// Before a loop that, where it is known to run only twice, should be no loop at all.
#define UNROLL_TWICE _Pragma("GCC unroll 2")
