#include "base/number.h"
#include "problem/evaluate/curvature.h"
#include "problem/evaluate/tangent.h"
#include "problem/loss/perfect_fit.h"
#include "problem/optimum/direct.h"
#include "problem/optimum/formula_fit.h"
#include "problem/optimum/newton.h"
#include "problem/optimum/outliers.h"
#include "problem/optimum/smoothing.h"
#include "problem/scale/scaling.h"
#include "problem/scale/term_summary.h"

#include <math.h>

static const double LOOSE_BELOW = 1e-11;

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

// The loss of the best constant prediction.
static double find_baseline(const Problem *problem) {
    const double weight = problem_row_weight(problem, problem->rows);
    if (problem->training.quadratic.target) {
        return weight * problem->training.quadratic.weight * pow(problem->terms->target_spread, 2);
    }
    double cost = cost_of_best_constant(problem, problem->terms->target_mean -
                                                     problem->coordinates.target_centre);
    // Under a loss such as exp(h) - y*h, the predictions are nowhere near the target.
    if (problem->task.loss->code == LOSS_TYPED && problem->loss_shape.degree == 0) {
        cost = fmin(cost, cost_of_best_constant(problem, 0));
    }
    return fabs(weight * cost);
}

static void find_least_squares(const Problem *problem, double *theta, const Job *job) {
    if (problem_is_linear(problem)) {
        const double weight = problem_row_weight(problem, problem->rows);
        const double l2 = problem->options.l2 / weight / fmax(1, 2 * problem->loss_shape.square);
        scaling_least_squares(problem, l2 == 0 && problem->terms->singular ? 1e-6 : l2, theta);
        return;
    }
    // Levenberg-Marquardt does best in the formula's own units.
    g_auto(Doubles) coefficients = doubles_new(problem->coefficient_count);
    vector_copy(coefficients, problem->task.design->start, problem->coefficient_count);
    Problem unscaled = *problem;
    unscaled.coordinates = scaling_coordinates(problem, SCALE_NONE);
    formula_least_squares(&unscaled, coefficients, job);
    coordinates_clear(&unscaled.coordinates);
    problem_to_theta(problem, coefficients, theta);
}

// A sum of squares is the same over the few rows of its factor as over all the data.
static double minimise_over_factor(const Problem *problem, double *theta, const Job *job) {
    const double weight = problem_row_weight(problem, problem->rows);
    Problem few = *problem;
    few.rows = problem->dimension + 1;
    few.options = (ProblemOptions){.l1 = few.options.l1 / weight, .l2 = few.options.l2 / weight};
    const Quadratic *quadratic = &problem->training.quadratic;
    g_auto(Matrix) terms = matrix_corner(&quadratic->matrix, few.rows, few.dimension);
    g_auto(Doubles) target = doubles_new(few.rows);
    const double root = sqrt((double)few.rows);
    matrix_scale(&terms, root);
    vector_add(target, root, quadratic->target, few.dimension);
    target[few.dimension] = root * sqrt(quadratic->floor / quadratic->weight);
    few.training =
        (RowSet){.count = few.rows, .terms = terms, .target = target, .quadratic = *quadratic};
    return weight * newton_minimise(&few, theta, job);
}

// From the least squares, and from the start too unless there is only one minimum.
static void minimise(const Problem *problem, Reference *reference, double *theta, const Job *job) {
    reference->best = problem->loss_shape.degree > 0 ? newton_minimise(problem, theta, job) : NAN;
    const bool is_least_squares = problem->loss_shape.square > 0 && !problem_is_penalised(problem);
    if (isfinite(reference->best) && (problem->convex || is_least_squares)) {
        return;
    }
    g_auto(Doubles) other = doubles_new(problem->dimension);
    vector_copy(other, problem->start, problem->dimension);
    const double loss = newton_minimise(problem, other, job);
    if (!(loss >= reference->best - 1e-12 * fabs(reference->best))) {
        reference->best = loss;
        vector_copy(theta, other, problem->dimension);
    }
}

double optimum_below(const Problem *problem, double *theta, const Job *job) {
    return problem->task.surface ? optimum_below_on_surface(problem, theta)
                                 : newton_minimise(problem, theta, job);
}

// Whether the loss is still well lower twice as far from the start.
static bool keeps_falling(const Problem *problem, const Reference *reference, const double *theta) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Doubles) beyond = doubles_new(problem->dimension);
    vector_add(beyond, 2, theta, problem->dimension);
    vector_add(beyond, -1, problem->start, problem->dimension);
    const double fall = evaluate_training(evaluator, problem->start, NULL) - reference->best;
    return evaluate_training(evaluator, beyond, NULL) < reference->best - 1e-3 * fall;
}

static const char *check_it_exists(const Problem *problem, Reference *reference,
                                   const double *theta) {
    if (problem->task.loss->code == LOSS_TYPED && reference->best < 0 &&
        keeps_falling(problem, reference, theta)) {
        reference->best = NAN;
        return "the loss falls without end, so it has no optimum";
    }
    if (problem->loss_shape.degree > 0 || !problem_is_linear(problem) || !problem->smooth ||
        problem_is_penalised(problem) ||
        curvature_at(problem, theta).flattest >
            1e-10 * curvature_at(problem, problem->start).flattest) {
        return NULL;
    }
    if (fabs(reference->best) < 1e-12 * reference->baseline) {
        reference->best = 0;
    }
    return problem->task.loss->kind
               ? "the classes separate, so no finite optimum exists and the coefficients grow "
                 "without end; `set l2 0.01` gives one"
               : "the loss levels out as the coefficients grow, so no finite optimum exists; "
                 "`set l2 0.01` gives one";
}

static void note_loose_parameters(const Problem *problem, Reference *reference, const double *theta,
                                  const Job *job) {
    g_auto(Tangent) tangent = tangent_new(problem);
    tangent_move(&tangent, theta, true);
    g_auto(Matrix) factor = tangent_least_squares(&tangent, job);
    g_auto(Matrix) columns = matrix_transposed(&factor);
    for (size_t k = 0; k < problem->dimension; k++) {
        const double *column = matrix_row(&columns, k);
        if (fabs(column[k]) <= LOOSE_BELOW * vector_norm(column, k + 1)) {
            reference->is_loose = true;
            add_note(reference->notes, "the data cannot fix %s: at the optimum it %s",
                     problem->names[k],
                     vector_norm(column, k + 1) > 0 ? "does only what the parameters before it do"
                                                    : "has no effect");
            return;
        }
    }
}

// Moves theta from the least squares to the optimum.
static void find_best(const Problem *problem, Reference *reference, double *theta, const Job *job) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    const double first_loss = evaluate_training(evaluator, problem->start, NULL);
    reference->baseline =
        problem->task.design->constant_target ? fabs(first_loss) : find_baseline(problem);
    if (problem->quadratic) {
        reference->best = evaluate_training(evaluator, theta, NULL);
    } else if (problem->training.quadratic.target) {
        reference->best = minimise_over_factor(problem, theta, job);
    } else {
        minimise(problem, reference, theta, job);
        reference->reason = check_it_exists(problem, reference, theta);
    }
}

bool optimum_of_rows(Problem *problem, Reference *reference, const Job *job, GError **error) {
    g_auto(Doubles) theta = doubles_new(problem->dimension);
    if (problem->loss_shape.degree > 0) {
        find_least_squares(problem, theta, job);
    }
    const bool chooses_delta =
        problem->task.loss->kind && problem->task.loss->kind->option && isnan(problem->loss_option);
    const double first_delta = chooses_delta ? outliers_first_delta(problem, theta) : NAN;
    problem->loss_option = chooses_delta ? first_delta : problem->loss_option;
    if (!problem_choose_start(problem, error)) {
        return false;
    }
    do {
        find_best(problem, reference, theta, job);
    } while (chooses_delta && !job_cancelled(job) &&
             outliers_tighten_delta(problem, theta, first_delta));
    if (chooses_delta) {
        add_note(reference->notes, "delta is %s, from the spread of the residuals",
                 number_exact(problem->loss_option).text);
    }
    if (!problem_is_linear(problem) && !problem_is_penalised(problem)) {
        note_loose_parameters(problem, reference, theta, job);
    }
    if (problem->task.loss->code == LOSS_TYPED && isfinite(reference->best)) {
        perfect_fit_find(problem, reference, theta, job);
    }
    if (!reference->reason) {
        reference->bulk_share =
            problem->loss_shape.smooth ? 1 : outliers_bulk_share(problem, reference, theta);
        reference->coefficients = doubles_new(problem->coefficient_count);
        problem_to_coefficients(problem, theta, reference->coefficients);
    }
    return job_continues(job, error);
}
