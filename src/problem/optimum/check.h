// Whether a point at which descent came to rest is a minimum that the data fixes.
// Private to src/problem.
#pragma once

#include "problem/optimum/marquardt.h"

// Marks the coefficients that the others can stand in for at this point. Returns the rank of the
// Jacobian, which is full only if there are none.
size_t check_rank(Marquardt *fit, const double *coefficients, bool *is_redundant);

// NULL if it is one, and otherwise why not. `usual_rank` is the formula's at most points, which
// for a*b*x is 1.
char *check_formula(Marquardt *fit, const double *coefficients, bool is_at_rest, size_t usual_rank);

// The same for a linear model. `loss` is that at theta.
char *check_linear(const Problem *problem, const double *theta, double loss);

// "a", "a and b" or "a, b and c": the names that are marked.
char *check_names(const Problem *problem, const bool *is_marked);
