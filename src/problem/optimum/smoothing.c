#include "problem/optimum/smoothing.h"

#include "base/parallel.h"

#include <float.h>
#include <gsl/gsl_roots.h>
#include <math.h>

enum { MOST_EXTENSIONS = 6, MOST_NARROWINGS = 60 };
static const double LEVEL_ENOUGH = 1e-3;

static void score_shifted(Evaluator *evaluator, Batch block, const double *predictions,
                          double shift) {
    for (size_t i = 0; i < block.count; i++) {
        evaluator->predictions[i] = predictions[i] + shift;
    }
    evaluator->kernels->score(evaluator, block);
}

static void smooth_block(Smoothing smoothing, Batch block, const double *predictions,
                         double *slopes, double *curvatures) {
    Evaluator *evaluator = smoothing.evaluator;
    const bool exact = evaluator->problem->loss_shape.smooth;
    score_shifted(evaluator, block, predictions, exact ? 0 : -smoothing.width);
    vector_copy(slopes, evaluator->slopes, block.count);
    if (exact) {
        if (curvatures) {
            evaluator->kernels->second_derivative(evaluator, block, curvatures);
        }
        return;
    }
    double costs_below[PROGRAM_BLOCK];
    vector_copy(costs_below, evaluator->costs, block.count);
    score_shifted(evaluator, block, predictions, smoothing.width);
    const double per_width = 1 / (2 * smoothing.width);
    for (size_t i = 0; i < block.count; i++) {
        const double below = slopes[i], above = evaluator->slopes[i];
        // Away from a kink, the difference of costs would only add rounding.
        const bool spans_kink = fabs(above - below) > 1e-3 * (fabs(above) + fabs(below));
        slopes[i] =
            spans_kink ? (evaluator->costs[i] - costs_below[i]) * per_width : (above + below) / 2;
        if (curvatures) {
            curvatures[i] = (above - below) * per_width;
        }
    }
}

void smoothing_rows(Smoothing smoothing, const double *predictions, double *slopes,
                    double *curvatures) {
    const Batch all = batch_of_all(&smoothing.evaluator->problem->training);
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        smooth_block(smoothing, batch_part(all, first, PROGRAM_BLOCK), predictions + first,
                     slopes + first, curvatures ? curvatures + first : NULL);
    }
}

double smoothing_penalty(Smoothing smoothing, double coefficient, double *curvature) {
    const Problem *problem = smoothing.evaluator->problem;
    const double weight = problem_row_weight(problem, problem->rows);
    const double l1 = problem->options.l1 / weight, l2 = problem->options.l2 / weight;
    const bool spans_kink = fabs(coefficient) < smoothing.width;
    *curvature = l2 + (spans_kink ? l1 / smoothing.width : 0);
    return l2 * coefficient +
           l1 * (spans_kink ? coefficient / smoothing.width : copysign(1, coefficient));
}

typedef struct {
    Smoothing smoothing;
    Line line;
    double distance;
    size_t parts;
    double sums[EVALUATOR_PARTS];
    double last_slope;
} LineSearch;

static void sum_part(size_t part, void *data) {
    LineSearch *search = data;
    Smoothing smoothing = search->smoothing;
    const Batch all = batch_of_all(&smoothing.evaluator->problem->training);
    if (search->parts > 1) {
        smoothing.evaluator = smoothing.evaluator->parts[part];
    }
    const size_t end = (part + 1) * all.count / search->parts;
    double predictions[PROGRAM_BLOCK], slopes[PROGRAM_BLOCK], sum = 0;
    for (size_t first = part * all.count / search->parts; first < end; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, MIN(end - first, (size_t)PROGRAM_BLOCK));
        const double *moves = search->line.prediction_moves + first;
        for (size_t i = 0; i < block.count; i++) {
            predictions[i] = search->line.predictions[first + i] + search->distance * moves[i];
        }
        smooth_block(smoothing, block, predictions, slopes, NULL);
        sum += vector_dot(slopes, moves, block.count);
    }
    search->sums[part] = sum / (double)all.count;
}

static double slope_along(double distance, void *data) {
    LineSearch *search = data;
    const Line *line = &search->line;
    search->distance = distance;
    parallel_for(search->parts, sum_part, search);
    double slope = 0, curvature = 0;
    for (size_t part = 0; part < search->parts; part++) {
        slope += search->sums[part];
    }
    for (size_t k = 0; line->coefficients && k < search->smoothing.evaluator->problem->dimension;
         k++) {
        const double move = line->coefficient_moves[k];
        slope += move * smoothing_penalty(search->smoothing,
                                          line->coefficients[k] + distance * move, &curvature);
    }
    // Beyond the loss's domain stands a wall.
    search->last_slope = isfinite(slope) ? slope : sqrt(DBL_MAX);
    return search->last_slope;
}

double smoothing_line_minimum(Smoothing smoothing, Line line, double guess) {
    LineSearch search = {smoothing, line, 0, smoothing.evaluator->parts[0] ? EVALUATOR_PARTS : 1,
                         {0},       0};
    const double level = -LEVEL_ENOUGH * slope_along(0, &search);
    if (!(level > 0)) {
        return 0;
    }
    double near = 0, far = guess;
    for (int i = 0; slope_along(far, &search) < -level && i < MOST_EXTENSIONS; i++) {
        near = far;
        far *= 3;
    }
    if (search.last_slope <= level) {
        return far;
    }
    gsl_function function = {slope_along, &search};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    gsl_root_fsolver_set(solver, &function, near, far);
    for (int i = 0; i < MOST_NARROWINGS && fabs(search.last_slope) > level; i++) {
        gsl_root_fsolver_iterate(solver);
    }
    const double distance = gsl_root_fsolver_root(solver);
    gsl_root_fsolver_free(solver);
    return distance;
}
