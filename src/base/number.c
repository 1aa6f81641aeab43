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

// The digits of a positive number, 15 to 17 of them and padded with zeros to 17, and the power of
// ten of the first. False where long double is too coarse to be sure that they read back.
static bool find_digits(double value, uint64_t *digits, int *power) {
    *power = (int)floor(log10(value));
    const int shift = 16 - *power;
    long double scale = 1, square = 10;
    for (int bits = abs(shift); bits > 0; bits /= 2) {
        scale *= bits % 2 ? square : 1;
        square *= square;
    }
    scale = shift < 0 ? 1 / scale : scale;
    const long double scaled = value * scale, doubt = 4 * LDBL_EPSILON * scaled;
    const long double leeway = (value - nextafter(value, 0)) * scale / 2;
    for (uint64_t unit = 100; unit > 0; unit /= 10) {
        *digits = (uint64_t)(scaled / unit + 0.5L) * unit;
        const long double miss = fabsl(*digits - scaled);
        if (miss < leeway + doubt) {
            return miss < leeway - doubt && *digits >= (uint64_t)1e16 && *digits < (uint64_t)1e17;
        }
    }
    return false;
}

// Lays them out as number_brief does.
static NumberText write_digits(bool negative, uint64_t digits, int power) {
    char letters[17];
    int count = 0;
    for (int i = 16; i >= 0; i--, digits /= 10) {
        letters[i] = (char)('0' + digits % 10);
        count = count == 0 && letters[i] != '0' ? i + 1 : count;
    }
    const bool has_exponent = power < -4 || power >= MAX(count, 15);
    const int point = has_exponent ? 0 : power;
    NumberText number = {"-"};
    char *out = number.text + negative;
    for (int i = MIN(point, 0); i < MAX(count, point + 1); i++) {
        if (i == point + 1) {
            *out++ = '.';
        }
        *out++ = i < 0 ? '0' : letters[i];
    }
    if (has_exponent) {
        g_snprintf(out, sizeof "e-308", "e%d", power);
    }
    return number;
}

NumberText number_exact(double value) {
    // Trying printf and strtod, as below, takes ten times as long, which is most of an export.
    uint64_t found = 0;
    int power = 0;
    if (fabs(value) > 1e-30 && fabs(value) < 1e30 && find_digits(fabs(value), &found, &power)) {
        return write_digits(value < 0, found, power);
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
