// How good a fit is.
#pragma once

#include "problem/problem.h"

// Over the training rows, by their weights. A figure that does not apply is NaN.
typedef struct {
    double rmse, mae, r_squared, accuracy;
} FitQuality;

FitQuality quality_of_fit(const Problem *problem, const double *coefficients);

// How alike the neighbours in `order` are, by von Neumann's ratio: near 1 for a smooth curve, and
// for noise 0 give or take 1 / sqrt(count). `size` is the residuals' norm.
double residual_pattern(const double *residuals, double size, const size_t *order, size_t count);

typedef struct {
    double loss;
    double *theta, *coefficients;
    bool is_doubtful; // as Reference has it
} Solution;

// The optimum, refined to full accuracy. Where there are several minima, a descent may have
// `reached` a point under the problem's best, and then it is the minimum below that. Fails with
// ERROR_DEGENERATE and the reason if there is none. `reached` may be NULL.
bool quality_solve(const Problem *problem, const double *reached, const Job *job,
                   Solution *solution, GError **error);
void solution_clear(Solution *solution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Solution, solution_clear)
