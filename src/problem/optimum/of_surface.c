#include "problem/evaluate/evaluate.h"
#include "problem/optimum/direct.h"

#include <float.h>
#include <gsl/gsl_multimin.h>
#include <math.h>

enum { STARTS_ACROSS = 5, MOST_ITERATIONS = 2000 };
static const double ESCAPED = 1e9;

static double height_at(const gsl_vector *point, void *data) {
    Evaluator *evaluator = data;
    for (size_t k = 0; k < point->size; k++) {
        evaluator->point[k] = gsl_vector_get(point, k);
    }
    // Out of bounds, the ground rises from the nearest point within them.
    bounds_project(&evaluator->problem->bounds, evaluator->point);
    double outside = 0;
    for (size_t k = 0; k < point->size; k++) {
        outside += fabs(evaluator->point[k] - gsl_vector_get(point, k));
    }
    const double inside = evaluate_training(evaluator, evaluator->point, NULL);
    const double height = outside > 0 ? inside + outside * (1 + fabs(inside)) : inside;
    return isnan(height) ? DBL_MAX : CLAMP(height, -DBL_MAX, DBL_MAX);
}

// Nelder and Mead's simplex, which minds neither kinks nor saddles.
static double descend_from(Evaluator *evaluator, double point[2]) {
    const size_t size = evaluator->problem->dimension;
    gsl_multimin_function function = {height_at, size, evaluator};
    gsl_vector_view position = gsl_vector_view_array(point, size);
    gsl_vector_view steps = gsl_vector_view_array((double[]){0.3, 0.3}, size);
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex, size);
    gsl_multimin_fminimizer_set(simplex, &function, &position.vector, &steps.vector);
    for (int i = 0; i < MOST_ITERATIONS && gsl_multimin_fminimizer_iterate(simplex) == 0; i++) {
        gsl_vector_memcpy(&position.vector, simplex->x);
        const double distance = hypot(point[0], point[1]);
        if (simplex->size < 1e-15 * (1 + distance) || distance > ESCAPED) {
            break;
        }
    }
    gsl_multimin_fminimizer_free(simplex);
    bounds_project(&evaluator->problem->bounds, point);
    return height_at(&position.vector, evaluator);
}

static bool has_escaped(const double point[2], double height) {
    return hypot(point[0], point[1]) > ESCAPED || fabs(height) == DBL_MAX;
}

// A simplex flattens against a bound, and stops short of it or beside the lowest point along it.
static double polish_at_bounds(Evaluator *evaluator, double point[2]) {
    const Bounds *bounds = &evaluator->problem->bounds;
    descend_from(evaluator, point);
    for (size_t k = 0; k < bounds->size; k++) {
        const double near = 1e-9 * (1 + fabs(point[k]));
        point[k] = point[k] - bounds->low[k] < near    ? bounds->low[k]
                   : bounds->high[k] - point[k] < near ? bounds->high[k]
                                                       : point[k];
    }
    vector_copy(evaluator->point, point, bounds->size);
    return evaluate_training(evaluator, evaluator->point, NULL);
}

static Minimum find_below(const Problem *problem, double *theta, G_GNUC_UNUSED const Job *job) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    double point[2] = {0};
    vector_copy(point, theta, problem->dimension);
    bounds_project(&problem->bounds, point);
    double height = descend_from(evaluator, point);
    if (problem_is_bounded(problem) && !has_escaped(point, height)) {
        height = polish_at_bounds(evaluator, point);
    }
    vector_copy(theta, point, problem->dimension);
    if (has_escaped(point, height)) {
        return (Minimum){.loss = NAN,
                         .fault = g_strdup("this surface has no lowest point that could be found")};
    }
    return (Minimum){.loss = height};
}

static Minimum find_lowest(const Problem *problem, double *theta, const Job *job) {
    const SurfaceKind *kind = problem->task.surface->kind;
    for (size_t i = 0; i < kind->minimum_count; i++) {
        if (bounds_contain(&problem->bounds, kind->minima[i])) {
            g_autoptr(Evaluator) evaluator = evaluator_new(problem);
            vector_copy(theta, kind->minima[i], problem->dimension);
            return (Minimum){.loss = evaluate_training(evaluator, theta, NULL)};
        }
    }
    vector_copy(theta, kind->start, problem->dimension);
    Minimum lowest = find_below(problem, theta, job);
    const int across = problem->dimension == 1 ? STARTS_ACROSS * STARTS_ACROSS : STARTS_ACROSS;
    for (int i = 0; i < STARTS_ACROSS * STARTS_ACROSS && !lowest.fault; i++) {
        const int place[] = {i % across, i / across};
        double point[2];
        for (int k = 0; k < 2; k++) {
            point[k] = kind->low[k] + (kind->high[k] - kind->low[k]) * (place[k] + 0.4) / across;
        }
        const Minimum other = find_below(problem, point, job);
        if (!(other.loss >= lowest.loss - 1e-12 * fabs(lowest.loss) - 1e-24)) {
            lowest = other;
            vector_copy(theta, point, problem->dimension);
        }
    }
    return lowest;
}

const DirectMethod direct_for_surface = {SCALE_NONE, NULL, find_lowest, find_below};
