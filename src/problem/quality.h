// How good a fit is, and how sure its coefficients are.
#pragma once

#include "problem/problem.h"

// Over the training rows. A figure that does not apply is NaN.
typedef struct {
    double rmse, mae, r_squared, accuracy;
} FitQuality;

FitQuality quality_of_fit(const Problem *problem, const double *coefficients);

// The optimum, refined to full accuracy. Fails with the reason if there is none.
bool quality_optimum(const Problem *problem, double *coefficients, GError **error);

// One for each coefficient, NaN for a term left out. False where they do not apply.
bool quality_standard_errors(const Problem *problem, double *errors);
