#include "base/number.h"

#include <float.h>
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

NumberText number_brief(double value, int digits) {
    NumberText number;
    char format[8];
    // Whole numbers of a readable size read better without an exponent.
    if (fabs(value) >= pow(10, digits) - 0.5 && fabs(value) < 1e6) {
        digits = 6;
        value = round(value);
    }
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    g_ascii_formatd(number.text, sizeof number.text, format, isnan(value) ? NAN : value);
    char *exponent = strchr(number.text, 'e');
    if (exponent) {
        const long power = strtol(exponent + 1, NULL, 10);
        g_snprintf(exponent, sizeof "e-308", "e%ld", power);
    }
    return number;
}

// Ten to a power from -16 to 47.
static long double power_of_ten(int power) {
    static const long double eights[] = {1e-16L, 1e-8L, 1, 1e8L, 1e16L, 1e24L, 1e32L, 1e40L};
    static const double ones[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
    return eights[(power + 16) / 8] * ones[(power + 16) % 8];
}

// The digits of a positive number, 15 to 17 of them and padded with zeros to 17, and the power of
// ten of the first. False where long double is too coarse to be sure that they read back.
static bool find_digits(double value, uint64_t *digits, int *power) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const int binary_power = (int)(bits >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 1);
    *power = (int)(binary_power * (M_LN2 / M_LN10) + 100) - 100;
    *power += value * power_of_ten(16 - *power) >= 1e17L;
    const long double scale = power_of_ten(16 - *power), scaled = value * scale;
    // The scaled value is whole + rest. Long double is slow, so the remaining work is in double.
    const double rounded = (double)scaled, rest = (double)(scaled - rounded);
    const int64_t whole = (int64_t)rounded;
    double below = 0;
    memcpy(&below, &(uint64_t){bits - 1}, sizeof below);
    const double leeway = (value - below) * (double)scale / 2;
    const double doubt = 4 * (double)LDBL_EPSILON * rounded;
#pragma GCC unroll 3
    for (int64_t unit = 100; unit > 0; unit /= 10) {
        const double over = (double)(whole % unit) + rest;
        const int64_t up = ((int64_t)(over / (double)unit + 32.5) - 32) * unit;
        const double miss = fabs((double)up - over);
        if (miss < leeway + doubt) {
            *digits = (uint64_t)(whole - whole % unit + up);
            return miss < leeway - doubt && *digits >= (uint64_t)1e16 && *digits < (uint64_t)1e17;
        }
    }
    return false;
}

// Lays them out as number_brief does.
static NumberText write_digits(bool negative, uint64_t digits, int power) {
    enum { DIGITS = 17, HALF = 8, ROOM = 24 };
    char letters[2 * ROOM] = "0000";
    char *first = letters + strlen("0000");
    // In two halves, so that one division need not wait for the last.
    uint32_t high = (uint32_t)(digits / 100000000), low = (uint32_t)(digits % 100000000);
#pragma GCC unroll 8
    for (int i = HALF; i > 0; i--, high /= 10, low /= 10) {
        first[i] = (char)('0' + high % 10);
        first[i + HALF] = (char)('0' + low % 10);
    }
    first[0] = (char)('0' + high);
    int count = DIGITS;
    while (count > 1 && first[count - 1] == '0') {
        count--;
    }
    const bool has_exponent = power < -4 || power >= MAX(count, 15);
    const int point = has_exponent ? 0 : power, before = MAX(point, 0) + 1;
    const int after = MAX(count - point - 1, 0);
    // Copies of a fixed size are quick, and what lies past the end does no harm.
    char text[2 * ROOM] = "-";
    char *out = text + negative;
    memcpy(out, first + MIN(point, 0), ROOM);
    out[before] = '.';
    memcpy(out + before + 1, first + point + 1, ROOM);
    out += before + (after > 0 ? after + 1 : 0);
    if (has_exponent) {
        out += g_snprintf(out, sizeof "e-308", "e%d", power);
    }
    *out = '\0';
    NumberText number;
    memcpy(number.text, text, sizeof number.text);
    return number;
}

NumberText number_exact(double value) {
    // Trying printf and strtod, as below, takes ten times as long, which is most of an export.
    uint64_t found = 0;
    int power = 0;
    if (value == 0 ||
        (fabs(value) > 1e-30 && fabs(value) < 1e30 && find_digits(fabs(value), &found, &power))) {
        return write_digits(signbit(value), found, power);
    }
    for (int digits = 15; digits < 17; digits++) {
        const NumberText number = number_brief(value, digits);
        if (g_ascii_strtod(number.text, NULL) == value) {
            return number;
        }
    }
    return number_brief(value, 17);
}

double number_rounded(double value, int digits) {
    return g_ascii_strtod(number_brief(value, digits).text, NULL);
}

NumberText number_count(uint64_t value) {
    char digits[24];
    const int length = g_snprintf(digits, sizeof digits, "%" PRIu64, value);
    NumberText number = {{0}};
    char *out = number.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = digits[i];
    }
    return number;
}

bool number_parse(const char *text, double *value) {
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}
