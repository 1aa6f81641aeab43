// Number formats narrower than a double.
#pragma once

#include "base/isa.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    unsigned bytes;
    int digits;     // significant bits of a floating format; 0 for fixed point
    double finest;  // the smallest value above zero
    double largest; // past it, a floating format gives infinity and fixed point saturates
} Precision;

enum { PRECISION_F64, PRECISION_F32 };

// Those two first; ended by a row with no name.
extern const Precision precisions[];

// Rounds values from doubles_new to nearest, ties to even. Returns how many overflowed.
size_t precision_round(const Precision *precision, double *values, size_t count);

typedef struct {
    size_t (*round)(const Precision *precision, double *values, size_t count);
} PrecisionKernel;
ISA_DECLARE(PrecisionKernel, precision_kernel);
