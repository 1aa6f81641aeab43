// Values that follow from a fit's coefficients: those that its model computes, then its `let`s.
#pragma once

#include "model/design/design.h"

// The values that a kind of model works out by code.
typedef struct ComputedValues {
    size_t count;
    const char *const *names;
    // Fills `values`, with NaN for one that does not exist. Unless `slopes` is NULL, it also fills
    // slopes[value * coefficient_count + j], the derivative by coefficient j. They begin as NaN,
    // and a value whose slopes are left so has no error.
    void (*compute)(const Design *design, const double *coefficients, double *values,
                    double *slopes);
} ComputedValues;
