// `real` as one double, for 0BSD source that also runs on a device. See firmware/device/real.h.
#pragma once

#include <float.h>
#include <math.h>

typedef double real;
#define REAL_EPSILON DBL_EPSILON
#define UNROLLED
#define real_of(x) ((real)(x))
#define real_select(condition, yes, no) ((condition) ? (yes) : (no))
#define real_min(a, b) ((a) < (b) ? (a) : (b))
#define real_max(a, b) ((a) > (b) ? (a) : (b))
#define real_is_finite isfinite
#define real_abs fabs
#define real_sqrt sqrt
#define real_exp exp
#define real_log1p log1p
#define real_cos cos
#define real_pow pow
#define real_floor floor
