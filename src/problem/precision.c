#include "problem/precision.h"

#include <float.h>
#include <math.h>

const Precision precisions[] = {
    {"f64", 8, DBL_MANT_DIG, DBL_TRUE_MIN, DBL_MAX},
    {"f32", 4, FLT_MANT_DIG, FLT_TRUE_MIN, FLT_MAX},
    {"f16", 2, 11, 0x1p-24, 65504},
    {"bf16", 2, 8, 0x1p-133, 0x1.fep127},
    {"q16.16", 4, 0, 0x1p-16, 0x1p15 - 0x1p-16},
    {"q8.8", 2, 0, 0x1p-8, 0x1p7 - 0x1p-8},
    {0},
};

// The gap between the format's neighbouring values near this one.
static double spacing(const Precision *precision, double value) {
    if (precision->digits == 0) {
        return precision->finest;
    }
    int exponent = 0;
    frexp(value, &exponent);
    return fmax(precision->finest, ldexp(1, exponent - precision->digits));
}

size_t precision_round(const Precision *precision, double *values, size_t count) {
    if (precision == &precisions[0]) {
        return 0;
    }
    const int fixed = precision->digits == 0;
    const double least = -precision->largest - (fixed ? precision->finest : 0);
    size_t overflows = 0;
    for (size_t i = 0; i < count; i++) {
        const double gap = spacing(precision, values[i]);
        values[i] = rint(values[i] / gap) * gap;
        if (values[i] > precision->largest) {
            values[i] = fixed ? precision->largest : INFINITY;
            overflows++;
        } else if (values[i] < least) {
            values[i] = fixed ? least : -INFINITY;
            overflows++;
        }
    }
    return overflows;
}
