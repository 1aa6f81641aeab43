#include "problem/covariance.h"

#include "problem/evaluate/curvature.h"
#include "problem/evaluate/evaluate.h"
#include "problem/optimum/reference.h"

#include <math.h>

bool covariance_root(const Problem *problem, const double *theta, double *root) {
    const bool logistic = problem->task.design && problem->task.design->class_names[0];
    if (problem_known_reference(problem)->is_loose || problem_is_penalised(problem) ||
        !(logistic || problem->loss_shape.square > 0) || problem->rows <= problem->dimension) {
        return false;
    }
    // The factor carries the loss's own curvature, so twice the mean loss serves both squares.
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    const double mean_loss =
        evaluate_training(evaluator, theta, NULL) / problem_row_weight(problem, problem->rows);
    const double variance = logistic ? 1 / (double)problem->rows
                                     : 2 * mean_loss / (double)(problem->rows - problem->dimension);
    g_auto(Matrix) factor = curvature_factor(problem, theta);
    g_auto(Matrix) to_user = scale_map_matrix(&problem->coordinates.to_user);
    const size_t count = problem->coefficient_count;
    for (size_t i = 0; i < count * count; i++) {
        root[i] = NAN;
    }
    for (size_t k = 0; k < problem->dimension; k++) {
        double *row = matrix_row(&to_user, k), *own = root + problem->coefficient_of[k] * count;
        triangle_solve_transposed(&factor, problem->dimension, row);
        vector_zero(own, count);
        vector_add(own, sqrt(variance), row, problem->dimension);
    }
    return true;
}

void covariance_errors(const double *root, size_t count, double *errors) {
    for (size_t j = 0; j < count; j++) {
        errors[j] = isnan(root[j * count]) ? NAN : vector_norm(root + j * count, count);
    }
}
