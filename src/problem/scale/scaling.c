#include "problem/scale/scaling.h"

#include "problem/evaluate/row_set.h"
#include "problem/scale/term_summary.h"

#include <math.h>

// Keeps whitening finite where terms depend on each other.
static const double RIDGE_ROOT = 1e-3;

// The size at which a term's coefficient moves the prediction about as much as the target varies.
static double standard_size(const Problem *problem, size_t j) {
    const Frame *standard = &problem->core->terms.standard;
    if (isfinite(standard->sizes[j])) {
        return standard->sizes[j];
    }
    const double *start = problem->task.design->start;
    const double target_size = standard->sizes[problem->coefficient_count];
    return start && start[j] != 0 ? target_size / fabs(start[j]) : target_size;
}

static void choose_frame(Problem *problem, ScaleKind scale, Frame *frame) {
    const Design *design = problem->task.design;
    const TermSummary *summary = &problem->core->terms;
    const size_t count = problem->coefficient_count;
    if (scale == SCALE_DIVISOR && !design->predict) {
        for (size_t j = 0; j < count; j++) {
            frame->sizes[j] = pow(problem->options.divisor, design->degrees[j]);
        }
    }
    if (scale == SCALE_NONE || scale == SCALE_DIVISOR) {
        return;
    }
    // A loss that is not one of the residual needs the target as it is.
    const size_t scaled = problem->core->loss_degree > 0 ? count + 1 : count;
    for (size_t j = design->has_intercept; j < scaled; j++) {
        frame->centres[j] = summary->standard.centres[j];
        frame->sizes[j] = standard_size(problem, j);
        const double low = summary->low[j], high = summary->high[j];
        const double reach = design->has_intercept ? high / 2 - low / 2 : fmax(high, -low);
        if (scale == SCALE_RANGE && reach > 0) {
            frame->centres[j] = design->has_intercept ? low / 2 + high / 2 : 0;
            frame->sizes[j] = reach;
        }
    }
}

double scaling_ridge(const Problem *problem) {
    return problem->core->terms.singular || problem->core->kind == PROBLEM_FORMULA ? RIDGE_ROOT : 0;
}

static Matrix whitening_factor(const Problem *problem) {
    const TermSummary *summary = &problem->core->terms;
    Matrix factor = matrix_corner(&summary->factor, problem->dimension, problem->dimension);
    if (scaling_ridge(problem) > 0) {
        g_auto(Matrix) identity = matrix_identity(problem->dimension);
        triangle_absorb_scaled(&factor, &identity, RIDGE_ROOT);
    }
    return factor;
}

// The matrix that takes coefficients of terms seen in one frame to those in another, times
// `factor`. A NULL frame is the user's.
static Matrix frame_change(const Problem *problem, const Frame *from, const Frame *to,
                           double factor) {
    Matrix change = matrix_new(problem->dimension, problem->dimension);
    for (size_t k = 0; k < problem->dimension; k++) {
        const size_t j = problem->coefficient_of[k];
        const double from_size = from ? from->sizes[j] : 1;
        const double to_size = !to                   ? 1
                               : isinf(to->sizes[j]) ? standard_size(problem, j)
                                                     : to->sizes[j];
        matrix_row(&change, k)[k] = factor * (to_size / from_size);
        change.values[k] +=
            factor * (((to ? to->centres[j] : 0) - (from ? from->centres[j] : 0)) / from_size);
    }
    return change;
}

// The same from theta, so with any whitening.
static Matrix from_theta(const Problem *problem, const Frame *to) {
    const ProblemCore *core = problem->core;
    Matrix change = frame_change(problem, &core->frame, to, core->target_size);
    if (core->mixing.values) {
        g_auto(Matrix) unmixed = change;
        return matrix_product(&unmixed, &core->mixing);
    }
    return change;
}

static void publish_coordinates(Problem *problem) {
    const ProblemCore *core = problem->core;
    const size_t count = problem->coefficient_count, dimension = problem->dimension;
    problem->coordinates.offset = doubles_new(count);
    problem->coordinates.offset[0] = core->target_centre;
    problem->coordinates.matrix = doubles_new(count * dimension);
    for (size_t j = 0; j < count; j++) {
        vector_copy(problem->coordinates.matrix + j * dimension,
                    matrix_row(&core->to_coefficients, j), dimension);
    }
}

static void make_conversions(Problem *problem, const Matrix *whitening) {
    ProblemCore *core = problem->core;
    g_auto(Matrix) to_user = from_theta(problem, NULL);
    core->to_coefficients = matrix_new(problem->coefficient_count, problem->dimension);
    for (size_t k = 0; k < problem->dimension; k++) {
        vector_copy(matrix_row(&core->to_coefficients, problem->coefficient_of[k]),
                    matrix_row(&to_user, k), problem->dimension);
    }
    g_auto(Matrix) from_user = frame_change(problem, NULL, &core->frame, 1 / core->target_size);
    core->to_theta = matrix_product(&from_user, &core->terms.fold);
    if (whitening->values) {
        g_auto(Matrix) unmixed = core->to_theta;
        core->to_theta = matrix_product(whitening, &unmixed);
    }
    publish_coordinates(problem);
}

static void make_gram_and_penalty(Problem *problem) {
    ProblemCore *core = problem->core;
    const size_t dimension = problem->dimension;
    g_auto(Matrix) factor = matrix_corner(&core->terms.factor, dimension, dimension);
    core->penalised = from_theta(problem, &core->terms.standard);
    core->gram = matrix_product(&factor, &core->penalised);
    if (problem->task.design->has_intercept) {
        vector_zero(core->penalised.values, dimension);
    }
    if (!core->mixing.values) {
        core->penalised_diagonal = doubles_new(dimension);
        for (size_t k = 0; k < dimension; k++) {
            core->penalised_diagonal[k] = matrix_row(&core->penalised, k)[k];
        }
    }
}

void scaling_choose(Problem *problem, ScaleKind scale) {
    ProblemCore *core = problem->core;
    scaling_clear(problem);
    core->frame = frame_new(problem->coefficient_count);
    choose_frame(problem, scale, &core->frame);
    core->target_centre = core->frame.centres[problem->coefficient_count];
    core->target_size = core->frame.sizes[problem->coefficient_count];
    core->loss_unit = pow(core->target_size, core->loss_degree);
    g_auto(Matrix) whitening = {0};
    if (scale == SCALE_WHITEN) {
        whitening = whitening_factor(problem);
        core->mixing = triangle_inverse(&whitening);
    }
    make_conversions(problem, &whitening);
    make_gram_and_penalty(problem);
}

void scaling_identity(Problem *problem) {
    ProblemCore *core = problem->core;
    core->target_size = core->loss_unit = 1;
    core->to_coefficients = matrix_identity(problem->dimension);
    core->to_theta = matrix_identity(problem->dimension);
    core->gram = matrix_identity(problem->dimension);
    publish_coordinates(problem);
}

void scaling_clear(Problem *problem) {
    ProblemCore *core = problem->core;
    frame_clear(&core->frame);
    matrix_clear(&core->mixing);
    matrix_clear(&core->to_coefficients);
    matrix_clear(&core->to_theta);
    matrix_clear(&core->penalised);
    matrix_clear(&core->gram);
    g_clear_pointer(&core->penalised_diagonal, free);
    g_clear_pointer(&problem->coordinates.offset, free);
    g_clear_pointer(&problem->coordinates.matrix, free);
}

// The gram factor with a last column for the target.
static Matrix target_triangle(const Problem *problem) {
    const ProblemCore *core = problem->core;
    const TermSummary *summary = &core->terms;
    const size_t dimension = problem->dimension, target = problem->coefficient_count;
    Matrix triangle = matrix_corner(&core->gram, dimension + 1, dimension + 1);
    for (size_t k = 0; k <= dimension; k++) {
        matrix_row(&triangle, k)[dimension] =
            summary->standard.sizes[target] * matrix_row(&summary->factor, k)[dimension];
    }
    triangle.values[dimension] +=
        summary->factor.values[0] * (summary->standard.centres[target] - core->target_centre);
    return triangle;
}

void scaling_least_squares(const Problem *problem, double l2, double *theta) {
    g_auto(Matrix) triangle = target_triangle(problem);
    if (l2 > 0) {
        triangle_absorb_scaled(&triangle, &problem->core->penalised, sqrt(l2));
    }
    for (size_t k = 0; k < problem->dimension; k++) {
        theta[k] = matrix_row(&triangle, k)[problem->dimension];
    }
    triangle_solve(&triangle, problem->dimension, theta);
}

Quadratic scaling_quadratic(const Problem *problem) {
    g_auto(Matrix) triangle = target_triangle(problem);
    return quadratic_new(&triangle, problem->core->loss_code == LOSS_mse ? 1 : 0.5);
}
