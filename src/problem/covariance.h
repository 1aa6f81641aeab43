// How sure the coefficients of an optimum are.
//
// A covariance is kept as its root: a square array by rows, one for each coefficient, which times
// its own transpose is the covariance. An error worked out from that keeps twice the digits.
#pragma once

#include "problem/problem.h"

// At the optimum `theta`. A term that is left out has a row of NaN, and a coefficient that is fixed
// one of zeros. Other bounds are ignored. False where errors do not apply.
bool covariance_root(const Problem *problem, const double *theta, double *root);

// Each coefficient's standard error.
void covariance_errors(const double *root, size_t count, double *errors);

// Of coefficients j and k.
static inline double covariance_entry(const double *root, size_t count, size_t j, size_t k) {
    return vector_dot(root + j * count, root + k * count, count);
}
