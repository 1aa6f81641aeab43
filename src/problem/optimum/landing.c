#include "problem/optimum/landing.h"

#include "problem/optimum/newton.h"

#include <math.h>

// About what it takes through all its widths of smoothing.
enum { NEWTONS_PASSES = 500 };

void landing_clear(Landing *landing) {
    free(landing->coefficients);
    g_free(landing->fault);
    *landing = (Landing){.cost = INFINITY};
}

// Reweighting only nears the minimum of a loss that is no square, so Newton's method finishes it.
Landing landing_below(Marquardt *fit, const double *from, int iterations, size_t usual_rank) {
    const Problem *problem = fit->problem;
    double *coefficients = vector_duplicate(from, fit->all.count);
    bool is_at_rest = false;
    const bool is_square = problem->loss_shape.square > 0;
    double cost =
        marquardt_descend(fit, coefficients, is_square ? iterations : iterations / 4, &is_at_rest);
    if (!is_square && isfinite(cost)) {
        g_auto(Doubles) theta = doubles_new(problem->dimension);
        problem_to_theta(problem, coefficients, theta);
        newton_minimise(problem, theta, fit->job);
        fit->passes += NEWTONS_PASSES;
        problem_to_coefficients(problem, theta, coefficients);
        const double before = marquardt_cost(fit, coefficients);
        cost = marquardt_descend(fit, coefficients, GLANCE_ITERATIONS, &is_at_rest);
        is_at_rest |= before - cost <= 1e-9 * fabs(before);
    }
    return (Landing){coefficients, cost, check_formula(fit, coefficients, is_at_rest, usual_rank)};
}
