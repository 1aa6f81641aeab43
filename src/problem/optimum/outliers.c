#include "problem/optimum/outliers.h"

#include "base/number.h"
#include "problem/evaluate/tangent.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

// Huber's constant, which keeps 95% of the efficiency of least squares under normal noise, over
// the median size of a normal residual.
static const double DELTA_PER_MEDIAN = 1.345 / 0.6745;
// A step moves a row by at most delta, so a descent would never arrive under a far smaller one.
static const double MOST_TIGHTENING = 1e-5;
enum { DELTA_DIGITS = 3 };

// They take the place of the tangent's predictions.
static double *residual_sizes(Tangent *tangent) {
    const Problem *problem = tangent->evaluator->problem;
    for (size_t i = 0; i < problem->rows; i++) {
        tangent->predictions[i] = fabs(tangent->predictions[i] - problem->training.target[i]);
    }
    return tangent->predictions;
}

double outliers_first_delta(const Problem *problem, const double *least_squares) {
    g_auto(Tangent) tangent = tangent_new(problem);
    tangent_move(&tangent, least_squares, false);
    const double size = tangent_residual_size(&tangent), spread = problem_target_spread(problem);
    const double median = gsl_stats_median(residual_sizes(&tangent), 1, problem->rows);
    // An exact fit, of most rows or of all, says nothing of the noise.
    const double exact = 1e-9 * spread;
    const double delta = median > exact ? DELTA_PER_MEDIAN * median : size > exact ? size : spread;
    return number_rounded(delta, DELTA_DIGITS);
}

bool outliers_tighten_delta(Problem *problem, const double *optimum, double first_delta) {
    // A robust fit passes close to as many rows as it has terms, so those do not count.
    const size_t middle = (problem->rows + problem->dimension) / 2;
    if (middle >= problem->rows) {
        return false;
    }
    g_auto(Tangent) tangent = tangent_new(problem);
    tangent_move(&tangent, optimum, false);
    const double median = gsl_stats_select(residual_sizes(&tangent), 1, problem->rows, middle);
    const double delta = fmax(DELTA_PER_MEDIAN * median, MOST_TIGHTENING * first_delta);
    // Ordinary heavy tails leave the first delta standing.
    const double enough = problem->loss_option == first_delta ? 0.4 : 0.7;
    if (!(delta < enough * problem->loss_option) ||
        !(median > 1e-9 * problem_target_spread(problem))) {
        return false;
    }
    problem->loss_option = number_rounded(delta, DELTA_DIGITS);
    return true;
}

double outliers_bulk_share(const Problem *problem, const Reference *reference,
                           const double *optimum) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Doubles) costs = doubles_new(problem->rows);
    const Batch all = batch_of_all(&problem->training);
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        evaluator->kernels->predict(evaluator, optimum, block, false);
        evaluator->kernels->score(evaluator, block);
        vector_copy(costs + first, evaluator->costs, block.count);
    }
    const double dearest = gsl_stats_select(costs, 1, all.count, (all.count - 1) * 9 / 10);
    const double weight = problem_row_weight(problem, all.count) / (double)all.count;
    double beyond = 0;
    for (size_t i = 0; i < all.count; i++) {
        beyond += weight * fmax(0, costs[i] - dearest);
    }
    const double whole = reference->best - reference->perfect;
    return whole > 1e-9 * reference->baseline ? 1 - beyond / whole : 1;
}
