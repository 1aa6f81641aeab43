#include "problem/covariance.h"

#include "problem/evaluate/curvature.h"
#include "problem/evaluate/tangent.h"
#include "problem/optimum/reference.h"
#include "problem/scale/term_summary.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

// A coordinate is not fixed by the rows if the others leave it less than this share of its effect.
static const double OWN_EFFECT = 1e-12;
// A row with more leverage settles a coefficient by itself, so its residual tells nothing.
static const double MOST_LEVERAGE = 1 - 1e-6;

// The covariance of theta is R^-1 M'M R^-T. Fixed coordinates stand apart from the others in R.
typedef struct {
    const Problem *problem;
    bool *fixed;
    size_t free_count;
    Matrix bread; // R, with R'R the Hessian of the mean loss
    Matrix meat;  // M; or empty, for `deviation` times the identity
    double deviation;
} Sandwich;

static void sandwich_clear(Sandwich *sandwich) {
    g_free(sandwich->fixed);
    matrix_clear(&sandwich->bread);
    matrix_clear(&sandwich->meat);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sandwich, sandwich_clear)

static bool has_full_rank(const Matrix *factor) {
    g_auto(Matrix) columns = matrix_transposed(factor);
    for (size_t k = 0; k < columns.rows; k++) {
        const double *column = matrix_row(&columns, k);
        if (!(fabs(column[k]) > OWN_EFFECT * vector_norm(column, k + 1))) {
            return false;
        }
    }
    return true;
}

// Leaves out the fixed coordinates, and multiplies by R^-T.
static void whiten(const Sandwich *sandwich, const double *row, double *whitened) {
    for (size_t k = 0; k < sandwich->bread.rows; k++) {
        whitened[k] = sandwich->fixed[k] ? 0 : row[k];
    }
    triangle_solve_transposed(&sandwich->bread, sandwich->bread.rows, whitened);
}

// The factor has only the rows where the loss bends up. False if the others outweigh them.
static bool subtract_downward_rows(Sandwich *sandwich, const Tangent *tangent,
                                   const double *curvatures) {
    const size_t size = sandwich->bread.rows, rows = sandwich->problem->rows;
    g_auto(Matrix) rest = matrix_identity(size);
    g_auto(Doubles) row = doubles_new(size);
    for (size_t i = 0; i < rows; i++) {
        if (curvatures[i] < 0) {
            whiten(sandwich, matrix_row(&tangent->jacobian, i), row);
            for (size_t k = 0; k < size; k++) {
                vector_add(matrix_row(&rest, k), curvatures[i] * row[k] / (double)rows, row, size);
            }
        }
    }
    gsl_matrix_view view = matrix_view(&rest);
    if (gsl_linalg_cholesky_decomp1(&view.matrix) != 0) {
        return false;
    }
    g_auto(Matrix) upper = matrix_transposed(&rest);
    for (size_t k = 0; k < size; k++) {
        vector_zero(matrix_row(&upper, k), k);
    }
    g_auto(Matrix) upward = sandwich->bread;
    sandwich->bread = matrix_product(&upper, &upward);
    return true;
}

// Each row's gradient counts as if that row had been left out of the fit (MacKinnon and White's
// HC3).
static void sum_gradients(Sandwich *sandwich, const Tangent *tangent, const double *slopes,
                          const double *curvatures) {
    const size_t size = sandwich->bread.rows, count = sandwich->problem->rows;
    const double rows = (double)count, usual_slope = vector_norm(slopes, count) / sqrt(rows);
    g_auto(Matrix) block = matrix_new(PROGRAM_BLOCK, size);
    sandwich->meat = matrix_new(size, size);
    for (size_t first = 0; first < count; first += PROGRAM_BLOCK) {
        block.rows = MIN(count - first, (size_t)PROGRAM_BLOCK);
        for (size_t i = first; i < first + block.rows; i++) {
            double *row = matrix_row(&block, i - first);
            whiten(sandwich, matrix_row(&tangent->jacobian, i), row);
            const double leverage = fmax(curvatures[i], 0) * vector_dot(row, row, size) / rows;
            const double slope =
                leverage < MOST_LEVERAGE ? slopes[i] / (1 - leverage) : usual_slope;
            for (size_t k = 0; k < size; k++) {
                row[k] *= slope / usual_slope;
            }
        }
        triangle_absorb(&sandwich->meat, &block);
    }
    matrix_scale(&sandwich->meat, usual_slope / rows);
}

// For a loss that need not be the likelihood of the noise.
static bool estimate_robustly(Sandwich *sandwich, const double *theta) {
    const Problem *problem = sandwich->problem;
    g_auto(Tangent) tangent = tangent_new(problem);
    g_auto(Doubles) slopes = doubles_new(problem->rows);
    g_auto(Doubles) curvatures = doubles_new(problem->rows);
    tangent_move(&tangent, theta, true);
    tangent_slopes(&tangent, slopes);
    tangent_curvatures(&tangent, curvatures);
    sandwich->bread = tangent_factor(&tangent, curvatures, NULL);
    triangle_hold_columns(&sandwich->bread, sandwich->fixed, problem->dimension);
    if (!has_full_rank(&sandwich->bread) ||
        (!problem->convex && !subtract_downward_rows(sandwich, &tangent, curvatures))) {
        return false;
    }
    if (vector_norm(slopes, problem->rows) > 0) {
        sum_gradients(sandwich, &tangent, slopes, curvatures);
    }
    return true;
}

static bool estimate_by_likelihood(Sandwich *sandwich, const double *theta) {
    const Problem *problem = sandwich->problem;
    const double rows = (double)problem->rows;
    if (problem->loss_shape.square > 0) {
        // The factor carries the loss's own curvature, so twice the mean loss serves both squares.
        g_autoptr(Evaluator) evaluator = evaluator_new(problem);
        // That of a convex problem was found in coordinates where less of it is rounding.
        const double loss = problem->convex && problem_optimum(problem)
                                ? problem_best(problem)
                                : evaluate_training(evaluator, theta, NULL);
        const double mean_loss = loss / problem_row_weight(problem, problem->rows);
        sandwich->deviation = sqrt(2 * mean_loss / (rows - (double)sandwich->free_count));
    } else {
        sandwich->deviation = 1 / sqrt(rows * problem->mean_weight);
    }
    sandwich->bread = curvature_factor(problem, theta);
    triangle_hold_columns(&sandwich->bread, sandwich->fixed, problem->dimension);
    return !problem->terms->singular || has_full_rank(&sandwich->bread);
}

static void write_root(const Sandwich *sandwich, double *root) {
    const Problem *problem = sandwich->problem;
    const size_t count = problem->coefficient_count, size = problem->dimension;
    g_auto(Matrix) to_user = scale_map_matrix(&problem->coordinates.to_user);
    g_auto(Matrix) rows = matrix_new(2, size);
    double *whitened = matrix_row(&rows, 0), *mixed = matrix_row(&rows, 1);
    for (size_t i = 0; i < count * count; i++) {
        root[i] = NAN;
    }
    for (size_t k = 0; k < size; k++) {
        double *own = root + problem->coefficient_of[k] * count;
        vector_zero(own, count);
        if (sandwich->fixed[k]) {
            continue;
        }
        whiten(sandwich, matrix_row(&to_user, k), whitened);
        if (sandwich->meat.values) {
            matrix_times(&sandwich->meat, whitened, mixed);
            vector_copy(own, mixed, size);
        } else {
            vector_add(own, sandwich->deviation, whitened, size);
        }
    }
}

bool covariance_root(const Problem *problem, const double *theta, double *root) {
    if (!problem->task.design || !problem->smooth || problem_is_penalised(problem) ||
        problem_known_reference(problem)->is_loose) {
        return false;
    }
    g_auto(Sandwich) sandwich = {problem, .fixed = g_new(bool, problem->dimension)};
    for (size_t k = 0; k < problem->dimension; k++) {
        sandwich.fixed[k] = bounds_fix(&problem->coordinates.bounds, k);
        sandwich.free_count += !sandwich.fixed[k];
    }
    const bool is_likelihood =
        problem->loss_shape.square > 0 || loss_needs(problem->task.loss).two_classes;
    if (problem->rows <= sandwich.free_count ||
        !(is_likelihood ? estimate_by_likelihood : estimate_robustly)(&sandwich, theta)) {
        return false;
    }
    write_root(&sandwich, root);
    return true;
}

void covariance_errors(const double *root, size_t count, double *errors) {
    for (size_t j = 0; j < count; j++) {
        errors[j] = isnan(root[j * count]) ? NAN : vector_norm(root + j * count, count);
    }
}
