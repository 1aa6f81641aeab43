// On the way to infinity a cost can level out until its gradient is as small as at a minimum. But a
// full Newton step tells them apart: at a minimum it changes nothing.
#include "problem/optimum/check.h"

#include "problem/evaluate/curvature.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

// A coefficient is redundant if the others can make up all but this share of its effect.
static const double OWN_EFFECT = 1e-10;
// A step changes nothing if it moves the predictions by less than this share of a residual, or by
// no more than this share of their own size.
static const double NO_CHANGE = 1e-5, ROUNDING = 1e-12;
enum { MOST_NAMED = 6, ROUNDED_ITERATIONS = 200 };

char *check_names(const Problem *problem, const bool *is_marked) {
    size_t count = 0, named = 0;
    for (size_t j = 0; j < problem->coefficient_count; j++) {
        count += is_marked[j];
    }
    GString *text = g_string_new(NULL);
    for (size_t j = 0; j < problem->coefficient_count && named < MOST_NAMED; j++) {
        if (is_marked[j]) {
            named++;
            g_string_append_printf(text, "%s%s",
                                   named == 1       ? ""
                                   : named == count ? " and "
                                                    : ", ",
                                   problem->names[j]);
        }
    }
    if (named < count) {
        g_string_append_printf(text, " and %zu more", count - named);
    }
    return g_string_free(text, FALSE);
}

// From the variance of each coefficient, against what it would be if it stood alone.
static size_t mark_redundant(Marquardt *fit, bool *is_redundant) {
    const size_t count = fit->all.count;
    g_auto(Doubles) row = doubles_new(count);
    size_t marked = 0, rank = 0;
    marquardt_full_step(fit);
    for (size_t k = 0; k < count; k++) {
        if (fit->is_held[k]) {
            is_redundant[fit->order[k]] = false;
            rank++;
            continue;
        }
        vector_zero(row, count);
        row[k] = linearisation_length(&fit->all, k);
        const bool has_effect = row[k] > 0;
        rank += has_effect && fabs(matrix_row(&fit->all.damped, k)[k]) > OWN_EFFECT * row[k];
        triangle_solve_transposed(&fit->all.damped, count, row);
        marked += is_redundant[fit->order[k]] =
            !(has_effect && OWN_EFFECT * vector_norm(row, count) < 1);
    }
    return MIN(rank, count - (marked > 0));
}

size_t check_rank(Marquardt *fit, const double *coefficients, bool *is_redundant) {
    return isfinite(marquardt_linearise(fit, coefficients, &fit->all, WEIGH_EVENLY))
               ? mark_redundant(fit, is_redundant)
               : 0;
}

static double median_residual(Marquardt *fit, const double *coefficients) {
    const size_t rows = fit->problem->rows;
    g_auto(Doubles) sizes = doubles_new(2 * rows);
    marquardt_rows(fit, coefficients, sizes, sizes + rows);
    for (size_t i = 0; i < rows; i++) {
        sizes[i] = fabs(sizes[i]);
    }
    return gsl_stats_select(sizes, 1, rows, MIN((rows + fit->all.count) / 2, rows - 1));
}

// In an exact fit no step is left to tell. But where a coefficient has run off, or the model has
// collapsed, a small move of it does not change the predictions as its slopes say that it will.
static size_t mark_free(Marquardt *fit, const double *coefficients, bool *is_free) {
    const size_t rows = fit->problem->rows;
    const double change = 1e-6 * fit->magnitude * sqrt((double)rows);
    g_auto(Matrix) residuals = matrix_new(3, rows);
    double *before = matrix_row(&residuals, 0), *after = matrix_row(&residuals, 1),
           *slopes = matrix_row(&residuals, 2);
    marquardt_rows(fit, coefficients, before, slopes);
    size_t marked = 0;
    memset(is_free, 0, fit->all.count * sizeof *is_free);
    for (size_t k = fit->linear.count; k < fit->all.count; k++) {
        const size_t j = fit->order[k];
        const double move = change / linearisation_length(&fit->all, k);
        for (int side = -1; side <= 1 && isfinite(move) && !fit->is_held[k]; side += 2) {
            vector_copy(fit->trial, coefficients, fit->all.count);
            fit->trial[j] += side * move;
            marquardt_rows(fit, fit->trial, after, slopes);
            vector_add(after, -1, before, rows);
            is_free[j] |= fabs(log10(vector_norm(after, rows) / change)) > 1;
        }
        marked += is_free[j];
    }
    return marked;
}

// Those that the step would change by the largest shares of themselves.
static void mark_runaways(const Marquardt *fit, const double *coefficients, const double *step,
                          bool *runs_away) {
    double largest = 0;
    for (size_t k = 0; k < fit->all.count; k++) {
        largest = fmax(largest, fmin(1, fabs(step[k] / coefficients[fit->order[k]])));
    }
    for (size_t k = 0; k < fit->all.count; k++) {
        runs_away[fit->order[k]] =
            !fit->is_held[k] &&
            !(fabs(step[k]) < 0.3 * largest * fabs(coefficients[fit->order[k]]));
    }
}

static char *fault_naming(const Problem *problem, const bool *is_marked, const char *cause) {
    g_autofree char *names = check_names(problem, is_marked);
    return g_strdup_printf("the data does not fix %s: %s. Add rows from a wider range, hold one "
                           "at a value, or use a simpler model",
                           names, cause);
}

static char *check_rest(Marquardt *fit, const double *coefficients, bool is_at_rest,
                        size_t usual_rank) {
    const Problem *problem = fit->problem;
    const size_t count = fit->all.count;
    g_autofree bool *is_marked = g_new0(bool, count);
    g_auto(Doubles) step = doubles_new(count + 1);
    g_auto(Doubles) moves = doubles_new(count + 1);
    const double cost = marquardt_linearise(fit, coefficients, &fit->all, WEIGH_BY_LOSS);
    if (isinf(cost)) {
        return g_strdup("the loss has no value wherever the formula was tried");
    }
    // A smooth loss may ignore rows, and then they fix nothing.
    const bool is_smooth = problem->loss_shape.smooth || fit->rounding > 0;
    size_t rank = is_smooth ? mark_redundant(fit, is_marked) : 0;
    // Only a bound that the point has reached may cut the step short.
    const Bounds bounds = fit->bounds;
    fit->bounds = (Bounds){0};
    marquardt_full_step(fit);
    fit->bounds = bounds;
    vector_copy(step, fit->step, count);
    marquardt_linearise(fit, coefficients, &fit->all, WEIGH_EVENLY);
    rank = is_smooth ? rank : mark_redundant(fit, is_marked);
    if (rank < usual_rank) {
        return fault_naming(
            problem, is_marked,
            "where the loss is lowest, the model has gone flat or its parts do the same work");
    }
    matrix_times(&fit->all.triangle, step, moves);
    const double move = vector_norm(moves, count) / sqrt((double)problem->rows);
    const double residual = problem->loss_shape.degree > 0 ? median_residual(fit, coefficients) : 1;
    // At a kink, or along a direction that does nothing, the full step means little.
    const bool is_rough = problem->hypothesis->has_kinks || !is_smooth || rank < count;
    if (!(move <= NO_CHANGE * residual + ROUNDING * fit->magnitude) && !(is_rough && is_at_rest)) {
        mark_runaways(fit, coefficients, step, is_marked);
    } else if (residual > 1e3 * ROUNDING * fit->magnitude ||
               mark_free(fit, coefficients, is_marked) == 0) {
        return NULL;
    }
    return fault_naming(problem, is_marked,
                        "the loss keeps falling on the way to zero or infinity");
}

// Under a loss with kinks, descent also comes to rest in creases that run on for ever. So there the
// test is whether the same fit with its kinks rounded off has a minimum.
char *check_formula(Marquardt *fit, const double *coefficients, bool is_at_rest,
                    size_t usual_rank) {
    const LossShape *shape = &fit->problem->loss_shape;
    g_auto(Doubles) point = vector_duplicate(coefficients, fit->all.count);
    if (!shape->smooth && shape->degree > 0) {
        fit->rounding = fmax(2 * median_residual(fit, point), ROUNDING * fit->magnitude);
        marquardt_descend(fit, point, ROUNDED_ITERATIONS, &is_at_rest);
    }
    char *fault = check_rest(fit, point, is_at_rest, usual_rank);
    fit->rounding = 0;
    return fault;
}

// Whether the loss is still well lower twice as far from the start.
static bool keeps_falling(const Problem *problem, const double *theta, double loss) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Doubles) beyond = doubles_new(problem->dimension);
    vector_add(beyond, 2, theta, problem->dimension);
    vector_add(beyond, -1, problem->start, problem->dimension);
    bounds_project(&problem->coordinates.bounds, beyond);
    const double fall = evaluate_training(evaluator, problem->start, NULL) - loss;
    return evaluate_training(evaluator, beyond, NULL) < loss - 1e-3 * fall;
}

// Marks the coefficients whose variance has grown past all bounds since the start.
static bool mark_unbounded(const Problem *problem, const double *theta, bool *is_marked) {
    const size_t dimension = problem->dimension;
    g_auto(Matrix) first = curvature_factor(problem, problem->start);
    g_auto(Matrix) last = curvature_factor(problem, theta);
    g_auto(Matrix) before = scale_map_matrix(&problem->coordinates.to_user);
    g_auto(Matrix) after = matrix_copy(&before);
    triangle_absorb_scaled(&last, &first, 1e-10);
    // What a bound has stopped goes no further.
    g_autofree bool *is_held = g_new(bool, dimension);
    for (size_t k = 0; k < dimension; k++) {
        is_held[k] = bounds_block(&problem->coordinates.bounds, k, theta[k], 0);
    }
    triangle_hold_columns(&first, is_held, dimension);
    triangle_hold_columns(&last, is_held, dimension);
    bool is_any = false;
    for (size_t k = dimension; k-- > 0;) {
        triangle_solve_transposed(&first, dimension, matrix_row(&before, k));
        triangle_solve_transposed(&last, dimension, matrix_row(&after, k));
        const bool has_grown = vector_norm(matrix_row(&after, k), dimension) >
                               1e5 * vector_norm(matrix_row(&before, k), dimension);
        // The intercept only follows the others.
        is_any |= is_marked[problem->coefficient_of[k]] =
            has_grown && !(is_any && k == 0 && problem->task.design->has_intercept);
    }
    return is_any;
}

char *check_linear(const Problem *problem, const double *theta, double loss) {
    if (!problem->task.loss->kind && loss < 0 && keeps_falling(problem, theta, loss)) {
        return g_strdup("the loss falls without end, so it has no optimum");
    }
    g_autofree bool *is_marked = g_new0(bool, problem->coefficient_count);
    if (problem->loss_shape.degree > 0 || !problem->smooth || problem_is_penalised(problem) ||
        !mark_unbounded(problem, theta, is_marked)) {
        return NULL;
    }
    g_autofree char *names = check_names(problem, is_marked);
    return g_strdup_printf(
        "%s along %s, so no finite optimum exists; `set l2 0.01` gives one",
        problem->task.loss->kind ? "the classes separate" : "the loss levels out", names);
}
