// Figures of a fit that a few gross outliers must not sway. Private to src/problem.
#pragma once

#include "problem/optimum/reference.h"

// Huber's delta from the least-squares residuals.
double outliers_first_delta(const Problem *problem, const double *least_squares);

// Outliers drag the least squares, and with them the first delta. If the residuals at Huber's own
// optimum ask for a much smaller one, this sets it and is true.
bool outliers_tighten_delta(Problem *problem, const double *optimum, double first_delta);

// The share of the best loss that is left if the dearest tenth of the rows cost no more than the
// next.
double outliers_bulk_share(const Problem *problem, const Reference *reference,
                           const double *optimum);
