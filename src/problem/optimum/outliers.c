#include "problem/optimum/outliers.h"

#include "base/number.h"
#include "problem/evaluate/tangent.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

// Huber's constant, which keeps 95% of the efficiency of least squares under normal noise, over
// the median size of a normal residual.
static const double DELTA_PER_MEDIAN = 1.345 / 0.6745;
// A step moves a row by at most delta, so a descent would never arrive under a far smaller one.
static const double MOST_TIGHTENING = 1e-5;
// A gross outlier lies this many times as far off as three rows in four do: nine deviations.
static const double GROSS = 8;
// However exactly the other rows fit, this share of the best loss is left to measure by.
static const double LEAST_BULK = 1e-8;
enum { DELTA_DIGITS = 3 };

// They take the place of the tangent's predictions.
static double *residual_sizes(Tangent *tangent) {
    const Problem *problem = tangent->evaluator->problem;
    for (size_t i = 0; i < problem->rows; i++) {
        tangent->predictions[i] = fabs(tangent->predictions[i] - problem->training.target[i]);
    }
    return tangent->predictions;
}

// The size with this share of the weight below it. It spoils the sizes.
static double weighted_quantile(const Problem *problem, double *sizes, double share) {
    g_auto(Doubles) weights = doubles_new(problem->rows);
    vector_copy(weights, problem->training.weights, problem->rows);
    gsl_sort2(sizes, 1, weights, 1, problem->rows);
    size_t row = 0;
    for (double below = weights[0];
         row + 1 < problem->rows && below < share * (double)problem->rows;) {
        below += weights[++row];
    }
    return sizes[row];
}

// The size at this rank from 0, were the rows of equal weight. It spoils the sizes.
static double size_at_rank(const Problem *problem, double *sizes, size_t rank) {
    return problem->training.weights
               ? weighted_quantile(problem, sizes, ((double)rank + 0.5) / (double)problem->rows)
               : gsl_stats_select(sizes, 1, problem->rows, rank);
}

double outliers_first_delta(const Problem *problem, const double *rough_fit) {
    g_auto(Tangent) tangent = tangent_new(problem);
    tangent_move(&tangent, rough_fit, false);
    const double size = tangent_residual_size(&tangent), spread = problem_target_spread(problem);
    const double median = problem->training.weights
                              ? weighted_quantile(problem, residual_sizes(&tangent), 0.5)
                              : gsl_stats_median(residual_sizes(&tangent), 1, problem->rows);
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
    const double median = size_at_rank(problem, residual_sizes(&tangent), middle);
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

// The mean cost if each gross outlier lay `kept` times as far off as three rows in four do.
static double cost_with_outliers_at(Evaluator *evaluator, const double *residuals, double *spare,
                                    double kept) {
    const Problem *problem = evaluator->problem;
    const Batch all = batch_of_all(&problem->training);
    for (size_t i = 0; i < all.count; i++) {
        spare[i] = fabs(residuals[i]);
    }
    // A robust fit passes close to as many rows as it has terms, so those do not count.
    const double usual =
        size_at_rank(problem, spare, MIN((3 * all.count + problem->dimension) / 4, all.count - 1));
    double total = 0;
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        for (size_t i = 0; i < block.count; i++) {
            const double residual = residuals[first + i];
            const bool is_cut = fabs(residual) > GROSS * usual && isfinite(kept);
            evaluator->predictions[i] =
                all.set->target[first + i] + (is_cut ? copysign(kept * usual, residual) : residual);
        }
        evaluator->kernels->score(evaluator, block);
        for (size_t i = 0; i < block.count; i++) {
            total += evaluator->costs[i];
        }
    }
    return total / (double)all.count;
}

double outliers_capped_cost(Evaluator *evaluator, const double *residuals, double *spare) {
    return cost_with_outliers_at(evaluator, residuals, spare, GROSS);
}

double outliers_cost(const Problem *problem, const Reference *reference, const double *optimum) {
    const double whole = reference->best - reference->perfect;
    if (!loss_bears_outliers(problem) || !(whole > 1e-9 * reference->baseline)) {
        return 0;
    }
    g_auto(Tangent) tangent = tangent_new(problem);
    g_auto(Doubles) spare = doubles_new(problem->rows);
    double *residuals = tangent.predictions;
    tangent_move(&tangent, optimum, false);
    vector_add(residuals, -1, problem->training.target, problem->rows);
    const double beyond = cost_with_outliers_at(tangent.evaluator, residuals, spare, INFINITY) -
                          cost_with_outliers_at(tangent.evaluator, residuals, spare, 1);
    return CLAMP(beyond * problem_row_weight(problem, problem->rows), 0, (1 - LEAST_BULK) * whole);
}
