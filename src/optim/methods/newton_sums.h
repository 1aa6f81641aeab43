// The cost that the optimizer sees, with its gradient and curvature, as Newton's method wants them.
// Private to src/optim/methods.
#pragma once

#include "base/scalar.h"
#include "optim/methods/newton.h"
#include "optim/methods/newton_step.h"
#include "problem/evaluate/evaluate.h"

// What one row's cost is multiplied by in that of the batch.
static inline double newton_row_unit(const Problem *problem, Batch batch) {
    return problem_row_weight(problem, batch.count) / (double)batch.count /
           problem->coordinates.loss_unit;
}

// As NewtonProblem.expand. On rows the curvature is Gauss and Newton's, and on a surface exact.
void newton_add_sums(Evaluator *evaluator, NewtonTraits traits, const double *theta, Batch batch,
                     Expansion *at, double *gradient, double *curvature);
