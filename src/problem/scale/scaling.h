#pragma once

#include "problem/core.h"

// Sets the optimizer's coordinates, and all in the core that depends on them but the rows.
void scaling_choose(Problem *problem, ScaleKind scale);

// For a surface, theta is the coefficients.
void scaling_identity(Problem *problem);
// What whitening adds to the diagonal of the terms' factor.
double scaling_ridge(const Problem *problem);
void scaling_clear(Problem *problem);

// Where the least squares lie, under an l2 that is given in the units of a mean of half squares.
void scaling_least_squares(const Problem *problem, double l2, double *theta);

// The sum of squares of the training rows, as R and its target.
Quadratic scaling_quadratic(const Problem *problem);
