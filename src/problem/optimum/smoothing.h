// The cost with its kinks rounded off, so that Newton's method can be used on any loss.
//
// Each row's loss, and each l1 term, is averaged over `width` to either side. As the width shrinks
// to nothing the minimum becomes the true one. A smooth loss is left exact.
// Private to src/problem.
#pragma once

#include "problem/evaluate/evaluate.h"

typedef struct {
    Evaluator *evaluator;
    double width;
} Smoothing;

// Each training row's slope, and its curvature unless that is NULL, at these predictions.
void smoothing_rows(Smoothing smoothing, const double *predictions, double *slopes,
                    double *curvatures);

// The same for the penalty on one standardised coefficient, in the units of a mean over rows.
double smoothing_penalty(Smoothing smoothing, double coefficient, double *curvature);

// A straight line through predictions and standardised coefficients, and how they move along it.
typedef struct {
    const double *predictions, *prediction_moves;
    const double *coefficients, *coefficient_moves; // or NULL, for no penalty
} Line;

// How far along the line the cost stops falling. The search begins at `guess`.
double smoothing_line_minimum(Smoothing smoothing, Line line, double guess);
