// SPDX-License-Identifier: 0BSD
// ravine's rules are written over `real`, which here is one float.
#pragma once

typedef float real;
#define real_of(x) ((real)(x))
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

// A product that is 0 if either factor is, even if the other is infinite.
static inline real chain_product(real a, real b) {
    return a == 0 || b == 0 ? 0 : a * b;
}

static inline real whole_power(real base, real exponent) {
    return powf(base, exponent);
}
