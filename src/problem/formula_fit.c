#include "problem/formula_fit.h"

#include "problem/tangent.h"

#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>

enum { MOST_ITERATIONS = 10000 };
// Stands for a residual that is not finite, so that the step to it is refused.
static const double HUGE_RESIDUAL = 1e100;

static void move_to(Tangent *tangent, const gsl_vector *theta, bool with_jacobian) {
    double *point = tangent->evaluator->point;
    for (size_t k = 0; k < theta->size; k++) {
        point[k] = gsl_vector_get(theta, k);
    }
    tangent_move(tangent, point, with_jacobian);
}

static int residuals_at(const gsl_vector *theta, void *data, gsl_vector *residuals) {
    Tangent *tangent = data;
    const RowSet *set = &tangent->evaluator->problem->core->training;
    move_to(tangent, theta, false);
    gsl_vector_set_zero(residuals);
    for (size_t i = 0; i < set->count; i++) {
        const double residual = tangent->predictions[i] - set->target[i];
        gsl_vector_set(residuals, i, fabs(residual) < HUGE_RESIDUAL ? residual : HUGE_RESIDUAL);
    }
    return GSL_SUCCESS;
}

static int jacobian_at(const gsl_vector *theta, void *data, gsl_matrix *jacobian) {
    Tangent *tangent = data;
    move_to(tangent, theta, true);
    gsl_matrix_set_zero(jacobian);
    for (size_t i = 0; i < tangent->jacobian.rows; i++) {
        for (size_t k = 0; k < theta->size; k++) {
            const double slope = matrix_row(&tangent->jacobian, i)[k];
            gsl_matrix_set(jacobian, i, k, isfinite(slope) ? slope : 0);
        }
    }
    return GSL_SUCCESS;
}

// Returns the size of the residuals that it reached.
static double fit(Tangent *tangent, const gsl_multifit_nlinear_scale *scale, double *theta,
                  const Job *job) {
    const Problem *problem = tangent->evaluator->problem;
    // GSL wants no fewer rows than parameters; the extra ones are zero.
    const size_t count = problem->dimension, rows = MAX(problem->rows, count);
    gsl_multifit_nlinear_fdf functions = {
        .f = residuals_at, .df = jacobian_at, .n = rows, .p = count, .params = tangent};
    gsl_multifit_nlinear_parameters options = gsl_multifit_nlinear_default_parameters();
    options.scale = scale;
    gsl_multifit_nlinear_workspace *work =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &options, rows, count);
    gsl_vector_view point = gsl_vector_view_array(theta, count);
    if (work && gsl_multifit_nlinear_init(&point.vector, &functions, work) == GSL_SUCCESS) {
        int reason = 0;
        for (int i = 0; i < MOST_ITERATIONS && !job_cancelled(job); i++) {
            if (gsl_multifit_nlinear_iterate(work) != GSL_SUCCESS ||
                gsl_multifit_nlinear_test(1e-12, 0, 0, &reason, work) == GSL_SUCCESS) {
                break;
            }
        }
        gsl_vector_memcpy(&point.vector, gsl_multifit_nlinear_position(work));
    }
    gsl_multifit_nlinear_free(work);
    tangent_move(tangent, theta, false);
    return tangent_residual_size(tangent);
}

// Each way of scaling the trust region finds minima that the other misses.
void formula_least_squares(const Problem *problem, double *theta, const Job *job) {
    g_auto(Tangent) tangent = tangent_new(problem);
    g_auto(Doubles) other = doubles_new(problem->dimension);
    vector_copy(other, theta, problem->dimension);
    const double size = fit(&tangent, gsl_multifit_nlinear_scale_levenberg, theta, job);
    const double other_size = fit(&tangent, gsl_multifit_nlinear_scale_more, other, job);
    const double rounding = 1e-12 * problem->core->terms.standard.sizes[problem->coefficient_count];
    if (other_size < size * (1 - 1e-8) - rounding || isnan(size)) {
        vector_copy(theta, other, problem->dimension);
    }
}
