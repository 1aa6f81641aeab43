// GSL is not given the rows, but the R of their Jacobian and residuals, which has the same least
// squares in one more row than there are parameters.
#include "problem/optimum/formula_fit.h"

#include "base/random.h"
#include "problem/evaluate/tangent.h"
#include "problem/scale/term_summary.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>

enum { MOST_ITERATIONS = 10000, OTHER_STARTS = 24, GLANCE_ITERATIONS = 60 };
// It has arrived when a step could remove no more than this share of the residuals' length.
static const double REMOVABLE = 1e-7;
// Below this many operations an iteration, a second attempt costs nothing that is felt.
static const double SLIGHT_WORK = 1e7;

// Residuals of this share of the target's spread leave an R^2 of 0.2.
static const double POOR_FIT = 0.9;

typedef struct {
    Tangent tangent;
    const Job *job;
    double *theta; // at which `factor` was taken
    Matrix factor;
} Fit;

static gsl_matrix_view factor_at(Fit *fit, const gsl_vector *theta) {
    gsl_vector_view known = gsl_vector_view_array(fit->theta, theta->size);
    if (!fit->factor.values || !gsl_vector_equal(&known.vector, theta)) {
        gsl_vector_memcpy(&known.vector, theta);
        tangent_move(&fit->tangent, fit->theta, true);
        matrix_clear(&fit->factor);
        fit->factor = tangent_least_squares(&fit->tangent, fit->job);
    }
    return matrix_view(&fit->factor);
}

static int residuals_at(const gsl_vector *theta, void *data, gsl_vector *residuals) {
    const gsl_matrix_view factor = factor_at(data, theta);
    return gsl_matrix_get_col(residuals, &factor.matrix, theta->size);
}

static int jacobian_at(const gsl_vector *theta, void *data, gsl_matrix *jacobian) {
    gsl_matrix_view factor = factor_at(data, theta);
    factor.matrix.size2 = theta->size;
    return gsl_matrix_memcpy(jacobian, &factor.matrix);
}

static bool has_arrived(const gsl_vector *residuals) {
    const size_t last = residuals->size - 1;
    return vector_norm(residuals->data, last) <= REMOVABLE * fabs(residuals->data[last]);
}

// Returns the size of the residuals that it reached.
static double descend(Fit *fit, const gsl_multifit_nlinear_scale *scale, int iterations,
                      double *theta, bool *arrived) {
    const size_t count = fit->tangent.jacobian.columns;
    gsl_multifit_nlinear_fdf functions = {
        .f = residuals_at, .df = jacobian_at, .n = count + 1, .p = count, .params = fit};
    gsl_multifit_nlinear_parameters options = gsl_multifit_nlinear_default_parameters();
    options.scale = scale;
    gsl_multifit_nlinear_workspace *work =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &options, count + 1, count);
    gsl_vector_view point = gsl_vector_view_array(theta, count);
    int status = gsl_multifit_nlinear_init(&point.vector, &functions, work), reason = 0;
    const gsl_vector *residuals = gsl_multifit_nlinear_residual(work);
    for (int i = 0; i < iterations && status == GSL_SUCCESS && !has_arrived(residuals) &&
                    !job_cancelled(fit->job);
         i++) {
        status = gsl_multifit_nlinear_iterate(work);
        if (gsl_multifit_nlinear_test(1e-12, 0, 0, &reason, work) == GSL_SUCCESS) {
            break;
        }
    }
    gsl_vector_memcpy(&point.vector, gsl_multifit_nlinear_position(work));
    *arrived = has_arrived(residuals);
    const double size = vector_norm(residuals->data, count + 1);
    gsl_multifit_nlinear_free(work);
    return size;
}

static double size_at(Fit *fit, const double *theta) {
    const size_t count = fit->tangent.jacobian.columns;
    const gsl_vector_const_view point = gsl_vector_const_view_array(theta, count);
    gsl_matrix_view factor = factor_at(fit, &point.vector);
    const gsl_vector_view residuals = gsl_matrix_column(&factor.matrix, count);
    return gsl_blas_dnrm2(&residuals.vector);
}

// Takes the Gauss-Newton step of whichever one parameter gains most by it. That is as a rule an
// amplitude, whose error would otherwise drive the others to extremes.
static void fit_one_parameter(Fit *fit, double *theta) {
    const size_t count = fit->tangent.jacobian.columns;
    double lowest = size_at(fit, theta), step = 0;
    size_t chosen = 0;
    g_auto(Matrix) columns = matrix_transposed(&fit->factor);
    for (size_t k = 0; k < count; k++) {
        const double *column = matrix_row(&columns, k), before = theta[k];
        theta[k] -= vector_dot(column, matrix_row(&columns, count), count + 1) /
                    vector_dot(column, column, count + 1);
        const double size = size_at(fit, theta);
        if (size < lowest) {
            lowest = size;
            chosen = k;
            step = theta[k] - before;
        }
        theta[k] = before;
    }
    theta[chosen] += step;
}

// From a poor start a curve often collapses to a flat line. That start is then tried again, and
// others up to 30 times larger or smaller. Only a far better fit counts, since the user's start
// says which minimum is meant.
static void try_other_starts(Fit *fit, const double *start, double size, double *theta) {
    const size_t count = fit->tangent.jacobian.columns;
    g_auto(Doubles) other = doubles_new(count);
    vector_copy(other, start, count);
    uint64_t state = 1;
    bool arrived = false;
    for (int attempt = 0; attempt < OTHER_STARTS; attempt++) {
        fit_one_parameter(fit, other);
        if (descend(fit, gsl_multifit_nlinear_scale_more, GLANCE_ITERATIONS, other, &arrived) <
            size / 2) {
            descend(fit, gsl_multifit_nlinear_scale_more, MOST_ITERATIONS, other, &arrived);
            vector_copy(theta, other, count);
            return;
        }
        for (size_t k = 0; k < count; k++) {
            other[k] =
                (start[k] == 0 ? 1 : start[k]) * pow(10, random_below(&state, 301) / 100.0 - 1.5);
        }
    }
}

// Each way of scaling the trust region finds minima that the other misses.
void formula_least_squares(const Problem *problem, double *theta, const Job *job) {
    const size_t count = problem->dimension;
    g_auto(Matrix) points = matrix_new(3, count);
    Fit fit = {tangent_new(problem), job, matrix_row(&points, 0), {0}};
    double *start = matrix_row(&points, 1), *other = matrix_row(&points, 2);
    vector_copy(start, theta, count);
    vector_copy(other, theta, count);
    const double spread = problem_target_spread(problem),
                 work = (double)(problem->rows * count * count);
    bool arrived = false;
    double size =
        descend(&fit, gsl_multifit_nlinear_scale_levenberg, MOST_ITERATIONS, theta, &arrived);
    if (!arrived || work < SLIGHT_WORK) {
        const double other_size =
            descend(&fit, gsl_multifit_nlinear_scale_more, MOST_ITERATIONS, other, &arrived);
        if (other_size < size * (1 - 1e-8) - 1e-12 * spread || isnan(size)) {
            size = other_size;
            vector_copy(theta, other, count);
        }
    }
    const double deviation = problem->terms->target_spread;
    if (deviation > 0 && size > POOR_FIT * deviation && OTHER_STARTS * work < SLIGHT_WORK) {
        try_other_starts(&fit, start, size, theta);
    }
    tangent_clear(&fit.tangent);
    matrix_clear(&fit.factor);
}
