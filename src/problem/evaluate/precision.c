#include "problem/evaluate/precision.h"

#include <float.h>

const Precision precisions[] = {
    {"f64", 8, DBL_MANT_DIG, DBL_TRUE_MIN, DBL_MAX},
    {"f32", 4, FLT_MANT_DIG, FLT_TRUE_MIN, FLT_MAX},
    {"f16", 2, 11, 0x1p-24, 65504},
    {"bf16", 2, 8, 0x1p-133, 0x1.fep127},
    {"q16.16", 4, 0, 0x1p-16, 0x1p15 - 0x1p-16},
    {"q8.8", 2, 0, 0x1p-8, 0x1p7 - 0x1p-8},
    {0},
};

size_t precision_round(const Precision *precision, double *values, size_t count) {
    return precision == &precisions[0]
               ? 0
               : ISA_PICK(precision_kernel)->round(precision, values, count);
}
