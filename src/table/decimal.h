// Plain decimal numbers, correctly rounded. strtod alone takes longer than all the rest of reading
// a file, so it is kept for the numbers that no short exact method reaches.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// decimal_scan may look at this many bytes past the end of a number.
enum { DECIMAL_OVERREAD = 8 };

// significand * 10^power; false in the rare case that it cannot be sure of the rounding.
bool decimal_scale(uint64_t significand, int64_t power, double *value);

// By strtod. Infinite if the number overflows.
double decimal_convert(const char *begin, const char *end, char mark);

static inline bool decimal_is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

// Appends a run of digits to `significand`, up to eight at a time and with no branch per digit.
static inline const char *decimal_digits(const char *at, uint64_t *significand) {
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const uint64_t each = 0x0101010101010101;
    for (;;) {
        uint64_t bytes;
        memcpy(&bytes, at, sizeof bytes);
        bytes = GUINT64_FROM_LE(bytes) ^ (each * '0');
        const uint64_t others = (bytes | (bytes + each * (0x80 - 10))) & (each * 0x80);
        const int count = others ? __builtin_ctzll(others) / 8 : 8;
        if (count == 0) {
            return at;
        }
        bytes <<= 64 - 8 * count;
        bytes = (bytes * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
        bytes = (bytes * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
        bytes = (bytes * (UINT64_C(10000) << 32 | 1)) >> 32;
        *significand = *significand * tens[count] + bytes;
        if (count < 8) {
            return at + count;
        }
        at += 8;
    }
}

static inline const char *decimal_exponent(const char *at, int64_t *power) {
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!decimal_is_digit(*digit)) {
        return at;
    }
    int64_t exponent = 0;
    for (; decimal_is_digit(*digit); digit++) {
        exponent = MIN(exponent * 10 + (*digit - '0'), INT32_MAX);
    }
    *power += at[1] == '-' ? -exponent : exponent;
    return digit;
}

// Leading zeros do not count against the 19 digits that 64 bits hold.
static inline bool decimal_fits(const char *at, char mark, int64_t digits) {
    for (; digits > 19 && (*at == '0' || *at == mark); at++) {
        digits -= *at == '0';
    }
    return digits <= 19;
}

// Reads the number that begins at `begin` and returns its end, or NULL if there is none.
__attribute__((always_inline)) static inline const char *decimal_scan(const char *begin, char mark,
                                                                      double *value) {
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    static const double signs[] = {1, -1};
    const bool negative = *begin == '-';
    const char *first = begin + (negative | (*begin == '+'));
    uint64_t significand = 0;
    const char *at = decimal_digits(first, &significand);
    int64_t digits = at - first, power = 0;
    if (*at == mark) {
        const char *fraction = at + 1;
        at = decimal_digits(fraction, &significand);
        power = fraction - at;
        digits -= power;
    }
    if (digits == 0) {
        return NULL;
    }
    if ((*at | 0x20) == 'e') {
        at = decimal_exponent(at, &power);
    }
    double size;
    if (digits <= 15 && power >= -22 && power <= 22) {
        // Both operands are exact, so there is one rounding.
        const double whole = (double)(int64_t)significand;
        size = power <= 0 ? whole / tens[-power] : whole * tens[power];
    } else if (!decimal_fits(first, mark, digits) || !decimal_scale(significand, power, &size)) {
        size = decimal_convert(first, at, mark);
    }
    *value = size * signs[negative];
    return at;
}
