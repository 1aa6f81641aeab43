#include "base/number.h"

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

NumberText number_exact(double value) {
    for (int digits = 15; digits < 17; digits++) {
        const NumberText number = number_brief(value, digits);
        if (g_ascii_strtod(number.text, NULL) == value) {
            return number;
        }
    }
    return number_brief(value, 17);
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
