// Figures of a fit that a few gross outliers must not sway. Private to src/problem.
#pragma once

#include "problem/optimum/reference.h"

// Huber's delta from the residuals of a rough fit.
double outliers_first_delta(const Problem *problem, const double *rough_fit);

// Outliers drag the least squares, and with them the first delta. If the residuals at Huber's own
// optimum ask for a much smaller one, this sets it and is true.
bool outliers_tighten_delta(Problem *problem, const double *optimum, double first_delta);

// How much of the best loss is owed to rows that lie far beyond the others. Least squares is ruled
// by such rows, so there it is 0.
double outliers_cost(const Problem *problem, const Reference *reference, const double *optimum);
