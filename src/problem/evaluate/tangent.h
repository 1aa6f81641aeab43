// A model over its training rows, as a linear one near a point.
#pragma once

#include "problem/evaluate/evaluate.h"

typedef struct {
    Evaluator *evaluator;
    double *predictions;
    Matrix jacobian; // [row][dimension]; a linear model's own terms
} Tangent;

Tangent tangent_new(const Problem *problem);
void tangent_clear(Tangent *tangent);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tangent, tangent_clear)

// Finds the predictions at theta, and the Jacobian if asked.
void tangent_move(Tangent *tangent, const double *theta, bool with_jacobian);

// Each row's first and second derivative of the loss at the predictions, times its weight.
void tangent_slopes(Tangent *tangent, double *slopes);
void tangent_curvatures(Tangent *tangent, double *curvatures);

// R, with R'R the mean outer product of the Jacobian's rows, each times its weight if that is
// above zero. It is incomplete if the job is cancelled.
Matrix tangent_factor(const Tangent *tangent, const double *weights, const Job *job);
// The same with the rows' own weights, and a last column for the residuals.
Matrix tangent_least_squares(const Tangent *tangent, const Job *job);

// The size of the residuals: their weighted root mean square.
double tangent_residual_size(const Tangent *tangent);
