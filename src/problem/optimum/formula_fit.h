// Private to src/problem.
#pragma once

#include "problem/problem.h"

// Moves a formula's theta to its least squares, by GSL's Levenberg-Marquardt.
void formula_least_squares(const Problem *problem, double *theta, const Job *job);
