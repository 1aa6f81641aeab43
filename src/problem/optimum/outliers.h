// Figures of a fit that a few gross outliers must not sway. Private to src/problem.
#pragma once

#include "problem/evaluate/evaluate.h"
#include "problem/optimum/reference.h"

// Whether the loss is one of the residual that is no square, which outliers would rule.
static inline bool loss_bears_outliers(const Problem *problem) {
    return problem->loss_shape.degree > 0 && problem->loss_shape.square == 0;
}

// The training rows' mean cost at these residuals, with those of gross outliers cut down to where
// they begin to be gross. `spare` has room for the rows.
double outliers_capped_cost(Evaluator *evaluator, const double *residuals, double *spare);

// Huber's delta from the residuals of a rough fit.
double outliers_first_delta(const Problem *problem, const double *rough_fit);

// Outliers drag the least squares, and with them the first delta. If the residuals at Huber's own
// optimum ask for a much smaller one, this sets it and is true.
bool outliers_tighten_delta(Problem *problem, const double *optimum, double first_delta);

// How much of the best loss is owed to rows that lie far beyond the others.
double outliers_cost(const Problem *problem, const Reference *reference, const double *optimum);
