#include "table/decimal.h"

#include <float.h>

enum { LARGEST_EXACT_POWER = 27 }; // 5^27 fits in 64 bits

bool decimal_scale(uint64_t significand, int64_t power, double *value) {
    static const long double tens[LARGEST_EXACT_POWER + 1] = {
        1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
        1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
        1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    const bool wide_enough = LDBL_MANT_DIG == 64 || LDBL_MANT_DIG == 113;
    if (!wide_enough || power < -LARGEST_EXACT_POWER || power > LARGEST_EXACT_POWER) {
        return false;
    }
    const long double wide = power < 0 ? significand / tens[-power] : significand * tens[power];
    *value = (double)wide;
    // Rounding twice can go wrong only if the first lands midway between two doubles, and then
    // the mirror image of one is the other.
    const long double mirrored = wide + (wide - *value);
    return (double)mirrored != mirrored || wide == *value;
}

double decimal_convert(const char *begin, const char *end, char mark) {
    if (mark == '.') {
        return g_ascii_strtod(begin, NULL);
    }
    g_autofree char *text = g_strndup(begin, (size_t)(end - begin));
    return g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL);
}
