// Levenberg-Marquardt on a formula, in the user's units and with no penalty. The coefficients that
// it is linear in are solved for at every point (variable projection), and a loss that is no square
// is followed by reweighting the rows. Private to src/problem.
#pragma once

#include "problem/evaluate/evaluate.h"

// The QR factorisation of some of the Jacobian's columns, with a last one for the loss's slopes.
typedef struct {
    size_t count;
    Matrix triangle, block, damped, ridge;
    double *point; // the coefficients there, by column
} Linearisation;

typedef enum {
    WEIGH_BY_LOSS,
    WEIGH_EVENLY,    // as least squares does
    WEIGH_FOR_MEDIAN // as absolute errors do
} Weighing;

typedef struct {
    const Problem *problem;
    const Job *job;
    Evaluator *evaluator;
    size_t *order; // the coefficient of each column: the linear ones first
    Linearisation linear, all;
    Bounds bounds; // by column
    bool *is_held; // columns of `all` that are zero, as a bound keeps their coefficients still
    double *step, *trial, *sizes;
    double magnitude; // of a prediction, which sets how much of a residual is rounding
    double passes;    // over the rows, so far
    double rounding;  // if above 0, Huber's loss with this delta stands in for the problem's
} Marquardt;

Marquardt marquardt_new(const Problem *problem);
void marquardt_clear(Marquardt *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Marquardt, marquardt_clear)

// These return the mean cost of a row, or infinity where it is not finite.
double marquardt_cost(Marquardt *fit, const double *coefficients);
// Also fills the triangle of `columns`.
double marquardt_linearise(Marquardt *fit, const double *coefficients, Linearisation *columns,
                           Weighing weighing);
// Finds the linear coefficients anew, roughly if the loss is no square.
double marquardt_solve_linear(Marquardt *fit, double *coefficients);
// Sets *is_at_rest unless it used up its iterations.
double marquardt_descend(Marquardt *fit, double *coefficients, int iterations, bool *is_at_rest);

// Leaves in `step`, by column, what an undamped step would add to the coefficients.
void marquardt_full_step(Marquardt *fit);
// The length of a column, and so how much its coefficient moves the predictions.
double linearisation_length(const Linearisation *columns, size_t column);

// Each row's residual, and the loss's slope there.
void marquardt_rows(Marquardt *fit, const double *coefficients, double *residuals, double *slopes);
