// Numbers to and from text, the same in every locale.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Returned by value, so `number_brief(x, 3).text` can stand as an argument.
typedef struct {
    char text[32];
} NumberText;

// The shortest text that reads back to the same double.
NumberText number_exact(double value);

// At most `digits` significant digits, with a short exponent: 4.44e-7.
NumberText number_brief(double value, int digits);

// The number that number_brief shows.
double number_rounded(double value, int digits);

// With thousands separated: 1,000,000.
NumberText number_count(uint64_t value);

// True if all of `text` is one finite number.
bool number_parse(const char *text, double *value);
