// GSL is not given the rows, but the R of their Jacobian and residuals, which has the same least
// squares in one more row than there are parameters.
#include "problem/formula_fit.h"

#include "problem/tangent.h"

#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>

enum { MOST_ITERATIONS = 10000 };
// It has arrived when a step could remove no more than this share of the residuals' length.
static const double REMOVABLE = 1e-7;
// Below this many operations an iteration, a second attempt costs nothing that is felt.
static const double SLIGHT_WORK = 1e7;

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
static double descend(Fit *fit, const gsl_multifit_nlinear_scale *scale, double *theta,
                      bool *arrived) {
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
    for (int i = 0; i < MOST_ITERATIONS && status == GSL_SUCCESS && !has_arrived(residuals) &&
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

// Each way of scaling the trust region finds minima that the other misses.
void formula_least_squares(const Problem *problem, double *theta, const Job *job) {
    const size_t count = problem->dimension;
    g_auto(Matrix) points = matrix_new(2, count);
    Fit fit = {tangent_new(problem), job, matrix_row(&points, 0), {0}};
    double *other = matrix_row(&points, 1);
    vector_copy(other, theta, count);
    bool arrived = false;
    const double size = descend(&fit, gsl_multifit_nlinear_scale_levenberg, theta, &arrived);
    if (!arrived || (double)(problem->rows * count * count) < SLIGHT_WORK) {
        const double other_size = descend(&fit, gsl_multifit_nlinear_scale_more, other, &arrived);
        const double rounding = 1e-12 * problem_target_spread(problem);
        if (other_size < size * (1 - 1e-8) - rounding || isnan(size)) {
            vector_copy(theta, other, count);
        }
    }
    tangent_clear(&fit.tangent);
    matrix_clear(&fit.factor);
}
