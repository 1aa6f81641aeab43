#include "problem/evaluate/curvature.h"

#include "problem/evaluate/tangent.h"
#include "problem/optimum/reference.h"
#include "problem/optimum/smoothing.h"
#include "problem/scale/scaling.h"
#include "problem/scale/term_summary.h"

#include <gsl/gsl_eigen.h>
#include <math.h>

enum { POINTS_AHEAD = 4 };
static const double FORMULA_REACH = 2;

static double largest_eigenvalue_of_square(const Matrix *factor) {
    g_auto(Matrix) transposed = matrix_transposed(factor);
    g_auto(Matrix) square = matrix_product(&transposed, factor);
    // GSL's iteration does not end on numbers that are not finite.
    const double size = vector_norm(square.values, square.rows * square.stride);
    if (!isfinite(size) || size == 0) {
        return size == 0 ? 0 : INFINITY;
    }
    matrix_scale(&square, 1 / size);
    g_auto(Doubles) values = doubles_new(square.rows);
    gsl_matrix_view matrix = matrix_view(&square);
    gsl_vector_view vector = gsl_vector_view_array(values, square.rows);
    gsl_eigen_symm_workspace *work = gsl_eigen_symm_alloc(square.rows);
    gsl_eigen_symm(&matrix.matrix, &vector.vector, work);
    gsl_eigen_symm_free(work);
    return size * gsl_vector_max(&vector.vector);
}

static Matrix scaled_gram(const Problem *problem, double curvature) {
    Matrix factor = scaling_gram(problem);
    matrix_scale(&factor, sqrt(curvature));
    return factor;
}

// The slope per unit of residual: the curvature of a parabola that pulls as hard.
static double secant_curvature(Tangent *tangent, double *slopes) {
    const Problem *problem = tangent->evaluator->problem;
    const double spread = problem_target_spread(problem);
    const double residual = fmax(tangent_residual_size(tangent), 1e-6 * spread);
    smoothing_rows((Smoothing){tangent->evaluator, residual}, tangent->predictions, slopes, NULL);
    for (size_t i = 0; problem->training.weights && i < problem->rows; i++) {
        slopes[i] /= sqrt(problem->training.weights[i]);
    }
    const double slope = vector_norm(slopes, problem->rows) / sqrt((double)problem->rows);
    return 1.5 * slope / residual;
}

Matrix curvature_factor(const Problem *problem, const double *theta) {
    if (problem->training.quadratic.target) {
        return scaled_gram(problem, 2 * problem->training.quadratic.weight);
    }
    g_auto(Tangent) tangent = tangent_new(problem);
    g_auto(Doubles) curvatures = doubles_new(problem->rows);
    tangent_move(&tangent, theta, true);
    if (problem->loss_shape.smooth) {
        tangent_curvatures(&tangent, curvatures);
        return tangent_factor(&tangent, curvatures, NULL);
    }
    const double curvature = secant_curvature(&tangent, curvatures);
    if (problem_is_linear(problem)) {
        return scaled_gram(problem, curvature);
    }
    for (size_t i = 0; i < problem->rows; i++) {
        curvatures[i] = curvature * rows_weight(&problem->training, i);
    }
    return tangent_factor(&tangent, curvatures, NULL);
}

// Turns the factor of a mean loss into that of the cost which the optimizer sees.
static void complete(const Problem *problem, Matrix *factor) {
    matrix_scale(factor, sqrt(problem_row_weight(problem, problem->rows)));
    if (problem->options.l2 > 0) {
        g_auto(Matrix) penalised = scale_map_matrix(&problem->coordinates.penalised);
        triangle_absorb_scaled(factor, &penalised, sqrt(problem->options.l2));
    }
    matrix_scale(factor, 1 / sqrt(problem->coordinates.loss_unit));
}

// Of a model with one or two coefficients that knows its Hessian.
static Curvature exact_curvature(const Problem *problem, const double *theta) {
    g_auto(ModelPass) pass = model_pass_new(problem->hypothesis);
    double point[2 + MOST_LANES] = {theta[0], theta[1]}, hessian[3];
    problem->hypothesis->kind->hessian(&pass, point, hessian);
    if (problem->dimension == 1) {
        return (Curvature){hessian[0], hessian[0]};
    }
    const double mean = (hessian[0] + hessian[2]) / 2;
    const double gap = hypot((hessian[0] - hessian[2]) / 2, hessian[1]);
    return (Curvature){mean + gap, mean - gap};
}

Curvature curvature_at(const Problem *problem, const double *theta) {
    if (problem->hypothesis->kind->hessian) {
        return exact_curvature(problem, theta);
    }
    g_auto(Matrix) factor = curvature_factor(problem, theta);
    complete(problem, &factor);
    // Through the inverse, since a small eigenvalue is lost beside a large one.
    g_auto(Matrix) inverse = triangle_inverse(&factor);
    return (Curvature){largest_eigenvalue_of_square(&factor),
                       1 / largest_eigenvalue_of_square(&inverse)};
}

// A named smooth loss bends most at h = y = 0. NaN where no such bound holds.
static double peak_curvature(const Problem *problem) {
    if (!problem_is_linear(problem) || problem->task.loss->code == LOSS_TYPED ||
        !problem->loss_shape.smooth) {
        return NAN;
    }
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    double target[MOST_LANES] = {0}, curvature[MOST_LANES];
    const RowSet zero = {.count = 1, .target = target};
    evaluator->kernels->second_derivative(evaluator, batch_of_all(&zero), curvature);
    return curvature[0];
}

static double steepest_at(const Problem *problem, const double *theta) {
    if (problem->hypothesis->kind->hessian) {
        const Curvature curvature = exact_curvature(problem, theta);
        return fmax(curvature.steepest, -curvature.flattest);
    }
    const double peak = peak_curvature(problem);
    g_auto(Matrix) factor =
        isnan(peak) ? curvature_factor(problem, theta) : scaled_gram(problem, peak);
    complete(problem, &factor);
    return largest_eigenvalue_of_square(&factor);
}

// A formula's optimum may lie far off along a valley, where nothing is as it is here.
double curvature_way_ahead(const Problem *problem, const double *theta, double *way) {
    const double *optimum = problem_reference(problem, NULL)->theta;
    double distance = 0, size = 1;
    for (size_t k = 0; k < problem->dimension; k++) {
        way[k] = optimum ? optimum[k] - theta[k] : 0;
        distance = fmax(distance, fabs(way[k]));
        size = fmax(size, fabs(theta[k]));
    }
    const double reach =
        problem_is_linear(problem) || !problem->task.design ? INFINITY : FORMULA_REACH * size;
    for (size_t k = 0; distance > reach && k < problem->dimension; k++) {
        way[k] *= reach / distance;
    }
    return fmin(distance, reach);
}

double curvature_ahead(const Problem *problem, const double *theta) {
    double steepest = steepest_at(problem, theta);
    const bool kinked = !problem->task.surface && !problem->loss_shape.smooth;
    if (!isnan(peak_curvature(problem)) || kinked || !problem_reference(problem, NULL)->theta) {
        return steepest;
    }
    g_auto(Doubles) point = doubles_new(problem->dimension);
    g_auto(Doubles) way = doubles_new(problem->dimension);
    curvature_way_ahead(problem, theta, way);
    for (int i = 1; i <= POINTS_AHEAD; i++) {
        for (size_t k = 0; k < problem->dimension; k++) {
            point[k] = theta[k] + way[k] * i / POINTS_AHEAD;
        }
        const double ahead = steepest_at(problem, point);
        steepest = isfinite(ahead) && !(ahead < steepest) ? ahead : steepest;
    }
    return steepest;
}

double curvature_of_one_row(const Problem *problem) {
    if (problem->task.surface) {
        return 1;
    }
    g_auto(Tangent) tangent = tangent_new(problem);
    if (!problem_is_linear(problem)) {
        tangent_move(&tangent, problem->start, true);
    }
    double longest = 0;
    for (size_t i = 0; i < problem->rows; i++) {
        const double *row = matrix_row(&tangent.jacobian, i);
        const double weight = rows_weight(&problem->training, i);
        longest = fmax(longest, weight * vector_dot(row, row, problem->dimension));
    }
    g_auto(Matrix) gram =
        problem_is_linear(problem) ? scaling_gram(problem) : tangent_least_squares(&tangent, NULL);
    gram.rows = gram.columns = problem->dimension;
    return fmax(1, longest / largest_eigenvalue_of_square(&gram));
}

Matrix curvature_whitening(const Problem *problem, const double *theta) {
    if (problem->task.surface) {
        return matrix_identity(problem->dimension);
    }
    const bool linear = problem_is_linear(problem);
    const double peak = peak_curvature(problem);
    const double usual = problem->coordinates.loss_unit /
                         (problem->coordinates.target_size * problem->coordinates.target_size);
    Matrix factor = linear ? scaled_gram(problem, isnan(peak) ? usual : peak)
                           : curvature_factor(problem, theta);
    complete(problem, &factor);
    if (!linear || (problem->terms->singular && problem->options.l2 == 0)) {
        g_auto(Matrix) ridge = matrix_transposed(&factor);
        for (size_t k = 0; k < ridge.rows; k++) {
            double *row = matrix_row(&ridge, k);
            const double length = vector_norm(row, ridge.columns);
            vector_zero(row, ridge.columns);
            row[k] = length > 0 ? 1e-3 * length : 1;
        }
        triangle_absorb(&factor, &ridge);
    }
    return factor;
}
