#include "table/decimal.h"

#include <float.h>

enum { LEAST_POWER = -352, POWER_STEP = 16 };

bool decimal_scale(uint64_t significand, int64_t power, double *value) {
    static const long double coarse[] = {
        1e-352L, 1e-336L, 1e-320L, 1e-304L, 1e-288L, 1e-272L, 1e-256L, 1e-240L, 1e-224L,
        1e-208L, 1e-192L, 1e-176L, 1e-160L, 1e-144L, 1e-128L, 1e-112L, 1e-96L,  1e-80L,
        1e-64L,  1e-48L,  1e-32L,  1e-16L,  1e0L,    1e16L,   1e32L,   1e48L,   1e64L,
        1e80L,   1e96L,   1e112L,  1e128L,  1e144L,  1e160L,  1e176L,  1e192L,  1e208L,
        1e224L,  1e240L,  1e256L,  1e272L,  1e288L,  1e304L};
    static const double fine[POWER_STEP] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool wide_enough = LDBL_MANT_DIG >= 64 && LDBL_MAX_10_EXP > 400;
    const uint64_t place = (uint64_t)(power - LEAST_POWER);
    if (!wide_enough || place / POWER_STEP >= G_N_ELEMENTS(coarse)) {
        return false;
    }
    // Three roundings leave this within 3 parts in 2^64 of the truth. If all that lies within 8
    // parts rounds to one double, so does the truth.
    const long double wide = coarse[place / POWER_STEP] * fine[place % POWER_STEP] * significand;
    const long double doubt = wide * 0x1p-61;
    *value = (double)(wide - doubt);
    return *value == (double)(wide + doubt);
}

double decimal_convert(const char *begin, const char *end, char mark) {
    if (mark == '.') {
        return g_ascii_strtod(begin, NULL);
    }
    g_autofree char *text = g_strndup(begin, (size_t)(end - begin));
    return g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL);
}
