#include "problem/optimum/baseline.h"

#include "problem/optimum/smoothing.h"
#include "problem/scale/term_summary.h"

#include <math.h>

// The lowest mean cost of a constant prediction that a search from this one finds.
static double cost_of_best_constant(const Problem *problem, double constant) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Matrix) rows = matrix_new(2, problem->rows);
    double *predictions = matrix_row(&rows, 0), *moves = matrix_row(&rows, 1);
    const double spread = problem_target_spread(problem);
    const Smoothing smoothing = {evaluator, 1e-6 * spread};
    for (int direction = -1; direction <= 1; direction += 2) {
        for (size_t i = 0; i < problem->rows; i++) {
            predictions[i] = constant;
            moves[i] = direction * spread;
        }
        const Line line = {predictions, moves, NULL, NULL};
        constant += direction * spread * smoothing_line_minimum(smoothing, line, 0.5);
    }
    double total = 0;
    for (size_t first = 0; first < problem->rows; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(batch_of_all(&problem->training), first, PROGRAM_BLOCK);
        for (size_t i = 0; i < block.count; i++) {
            evaluator->predictions[i] = constant;
        }
        evaluator->kernels->score(evaluator, block);
        for (size_t i = 0; i < block.count; i++) {
            total += evaluator->costs[i];
        }
    }
    return total / (double)problem->rows;
}

double baseline_cost(const Problem *problem) {
    if (problem->loss_shape.square > 0) {
        return problem->loss_shape.square * pow(problem->terms->target_spread, 2);
    }
    const double mean = problem->terms->target_mean - problem->coordinates.target_centre;
    const double cost = cost_of_best_constant(problem, mean);
    // Under a loss such as exp(h) - y*h, the predictions are nowhere near the target.
    const bool may_lie_afar = !problem->task.loss->kind && problem->loss_shape.degree == 0;
    return may_lie_afar ? fmin(cost, cost_of_best_constant(problem, 0)) : cost;
}
