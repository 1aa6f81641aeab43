// Coordinates from the summary of a problem's terms. Private to src/problem.
#pragma once

#include "problem/problem.h"

Coordinates scaling_coordinates(const Problem *problem, ScaleKind scale);
// For a surface, theta is the coefficients.
Coordinates scaling_identity(const Problem *problem);

// The next three are for linear models.
// R, with R'R the mean outer product of a row's terms.
Matrix scaling_gram(const Problem *problem);

// Where the least squares lie, under an l2 that is given in the units of a mean of half squares.
void scaling_least_squares(const Problem *problem, double l2, double *theta);

// The sum of squares of the training rows, as R and its target.
Quadratic scaling_quadratic(const Problem *problem);
