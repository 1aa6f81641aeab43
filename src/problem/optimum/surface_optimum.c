#include "problem/evaluate/evaluate.h"
#include "problem/optimum/direct.h"

#include <float.h>
#include <gsl/gsl_multimin.h>
#include <math.h>

enum { STARTS_ACROSS = 5, MOST_ITERATIONS = 2000 };
static const double ESCAPED = 1e9;

static double height_at(const gsl_vector *point, void *data) {
    Evaluator *evaluator = data;
    evaluator->point[0] = gsl_vector_get(point, 0);
    evaluator->point[1] = gsl_vector_get(point, 1);
    const double height = evaluate_training(evaluator, evaluator->point, NULL);
    return isnan(height) ? DBL_MAX : CLAMP(height, -DBL_MAX, DBL_MAX);
}

// Nelder and Mead's simplex, which minds neither kinks nor saddles.
static double descend_from(Evaluator *evaluator, double point[2]) {
    gsl_multimin_function function = {height_at, 2, evaluator};
    gsl_vector_view position = gsl_vector_view_array(point, 2);
    gsl_vector_view steps = gsl_vector_view_array((double[]){0.3, 0.3}, 2);
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex, 2);
    gsl_multimin_fminimizer_set(simplex, &function, &position.vector, &steps.vector);
    for (int i = 0; i < MOST_ITERATIONS && gsl_multimin_fminimizer_iterate(simplex) == 0; i++) {
        gsl_vector_memcpy(&position.vector, simplex->x);
        const double distance = hypot(point[0], point[1]);
        if (simplex->size < 1e-15 * (1 + distance) || distance > ESCAPED) {
            break;
        }
    }
    gsl_multimin_fminimizer_free(simplex);
    return height_at(&position.vector, evaluator);
}

double optimum_below_on_surface(const Problem *problem, double *theta) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    return descend_from(evaluator, theta);
}

static void search_from_many_starts(const Problem *problem, Reference *reference,
                                    Evaluator *evaluator, double *lowest) {
    const SurfaceKind *kind = problem->task.surface->kind;
    vector_copy(lowest, kind->start, 2);
    reference->best = descend_from(evaluator, lowest);
    for (int i = 0; i < STARTS_ACROSS * STARTS_ACROSS; i++) {
        const int place[] = {i % STARTS_ACROSS, i / STARTS_ACROSS};
        double point[2];
        for (int k = 0; k < 2; k++) {
            point[k] =
                kind->low[k] + (kind->high[k] - kind->low[k]) * (place[k] + 0.4) / STARTS_ACROSS;
        }
        const double height = descend_from(evaluator, point);
        if (height < reference->best - 1e-12 * fabs(reference->best) - 1e-24) {
            reference->best = height;
            vector_copy(lowest, point, 2);
        }
    }
}

void optimum_of_surface(const Problem *problem, Reference *reference) {
    const SurfaceKind *kind = problem->task.surface->kind;
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Doubles) lowest = doubles_new(2);
    reference->baseline = fabs(evaluate_training(evaluator, problem->start, NULL));
    if (kind->minimum_count > 0) {
        vector_copy(lowest, kind->minima[0], 2);
        reference->best = evaluate_training(evaluator, lowest, NULL);
    } else {
        search_from_many_starts(problem, reference, evaluator, lowest);
    }
    if (hypot(lowest[0], lowest[1]) > ESCAPED || fabs(reference->best) == DBL_MAX) {
        reference->best = NAN;
        reference->reason = "this surface has no lowest point that could be found";
        return;
    }
    reference->coefficients = g_steal_pointer(&lowest);
}
