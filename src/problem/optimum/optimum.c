#include "problem/optimum/optimum.h"

#include "base/number.h"
#include "problem/evaluate/curvature.h"
#include "problem/evaluate/tangent.h"
#include "problem/loss/perfect_fit.h"
#include "problem/optimum/formula_fit.h"
#include "problem/optimum/newton.h"
#include "problem/optimum/outliers.h"
#include "problem/optimum/smoothing.h"
#include "problem/scale/scaling.h"

#include <math.h>

static const double LOOSE_BELOW = 1e-11;

ScaleKind optimum_scale(const Problem *problem) {
    return problem->core->kind == PROBLEM_FORMULA ? SCALE_STANDARD : SCALE_WHITEN;
}

static size_t design_row_of(const Problem *problem, size_t training_row) {
    size_t row = 0;
    for (size_t passed = 0; problem_holds_out(problem, row) || passed++ < training_row;) {
        row++;
    }
    return row;
}

static bool fail_at_start(const Problem *problem, Evaluator *evaluator, GError **error) {
    const Design *design = problem->task.design;
    for (size_t i = 0; i < problem->rows; i++) {
        const Batch row = {.set = &problem->core->training, .first = i, .count = 1};
        evaluator->kernels->predict(evaluator, problem->start, row, false);
        evaluator->kernels->score(evaluator, row);
        if (!isfinite(evaluator->costs[0])) {
            const size_t table_row = design_table_row(design, design_row_of(problem, i));
            const double h = evaluator->predictions[0], y = row.set->target[i];
            return fail(error,
                        "line %zu: loss %s is not finite at the start, where h = %s and r = %s",
                        table_line(design->table, table_row), problem->task.loss->text,
                        number_brief(h + problem->core->target_centre, 4).text,
                        number_brief(h - y, 4).text);
        }
    }
    return fail(error, "the loss is too large to add up; divide it or the data by a constant");
}

bool optimum_choose_start(Problem *problem, GError **error) {
    const Design *design = problem->task.design;
    free(problem->start);
    problem->start = doubles_new(problem->dimension);
    if (design->start) {
        problem_to_theta(problem, design->start, problem->start);
    }
    if (problem->task.loss->kind && !design->start) {
        return true;
    }
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    bool finite = isfinite(evaluate_training(evaluator, problem->start, NULL));
    // A loss such as h - y*log(h) has no value at zero, but has one at the mean.
    if (!finite && design->has_intercept) {
        g_auto(Doubles) coefficients = doubles_new(problem->coefficient_count);
        coefficients[0] = problem->core->terms.target_mean;
        problem_to_theta(problem, coefficients, problem->start);
        finite = isfinite(evaluate_training(evaluator, problem->start, NULL));
    }
    return finite || fail_at_start(problem, evaluator, error);
}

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
        const Batch block =
            batch_part(batch_of_all(&problem->core->training), first, PROGRAM_BLOCK);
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
    const ProblemCore *core = problem->core;
    const double weight = problem_row_weight(problem, problem->rows);
    if (core->training.quadratic.target) {
        return weight * core->training.quadratic.weight * pow(core->terms.target_spread, 2);
    }
    double cost = cost_of_best_constant(problem, core->terms.target_mean - core->target_centre);
    // Under a loss such as exp(h) - y*h, the predictions are nowhere near the target.
    if (core->loss_code == LOSS_TYPED && core->loss_degree == 0) {
        cost = fmin(cost, cost_of_best_constant(problem, 0));
    }
    return fabs(weight * cost);
}

static void find_least_squares(Problem *problem, double *theta, const Job *job) {
    const ProblemCore *core = problem->core;
    if (core->kind == PROBLEM_LINEAR) {
        const double weight = problem_row_weight(problem, problem->rows);
        const double l2 = problem->options.l2 / weight / (core->loss_code == LOSS_mse ? 2 : 1);
        scaling_least_squares(problem, l2 == 0 && core->terms.singular ? 1e-6 : l2, theta);
        return;
    }
    // Levenberg-Marquardt does best in the formula's own units.
    g_auto(Doubles) coefficients = doubles_new(problem->coefficient_count);
    vector_copy(coefficients, problem->task.design->start, problem->coefficient_count);
    scaling_choose(problem, SCALE_NONE);
    formula_least_squares(problem, coefficients, job);
    scaling_choose(problem, optimum_scale(problem));
    problem_to_theta(problem, coefficients, theta);
}

// A sum of squares is the same over the few rows of its factor as over all the data.
static double minimise_over_factor(const Problem *problem, double *theta, const Job *job) {
    const double weight = problem_row_weight(problem, problem->rows);
    Problem few = *problem;
    ProblemCore core = *problem->core;
    few.core = &core;
    few.rows = problem->dimension + 1;
    few.options = (ProblemOptions){.l1 = few.options.l1 / weight, .l2 = few.options.l2 / weight};
    const Quadratic *quadratic = &core.training.quadratic;
    g_auto(Matrix) terms = matrix_corner(&quadratic->matrix, few.rows, few.dimension);
    g_auto(Doubles) target = doubles_new(few.rows);
    const double root = sqrt((double)few.rows);
    matrix_scale(&terms, root);
    vector_add(target, root, quadratic->target, few.dimension);
    target[few.dimension] = root * sqrt(quadratic->floor / quadratic->weight);
    core.training =
        (RowSet){.count = few.rows, .terms = terms, .target = target, .quadratic = *quadratic};
    return weight * newton_minimise(&few, theta, job);
}

// From the least squares, and from the start too unless there is only one minimum.
static void minimise(Problem *problem, double *theta, const Job *job) {
    const ProblemCore *core = problem->core;
    problem->best = core->loss_degree > 0 ? newton_minimise(problem, theta, job) : NAN;
    const bool is_least_squares = core->loss_code <= LOSS_mse && !problem_is_penalised(problem);
    if (isfinite(problem->best) && (problem->convex || is_least_squares)) {
        return;
    }
    g_auto(Doubles) other = doubles_new(problem->dimension);
    vector_copy(other, problem->start, problem->dimension);
    const double loss = newton_minimise(problem, other, job);
    if (!(loss >= problem->best - 1e-12 * fabs(problem->best))) {
        problem->best = loss;
        vector_copy(theta, other, problem->dimension);
    }
}

double optimum_below(const Problem *problem, double *theta, const Job *job) {
    return problem->task.surface ? optimum_below_on_surface(problem, theta)
                                 : newton_minimise(problem, theta, job);
}

// Whether the loss is still well lower twice as far from the start.
static bool keeps_falling(const Problem *problem, const double *theta) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Doubles) beyond = doubles_new(problem->dimension);
    vector_add(beyond, 2, theta, problem->dimension);
    vector_add(beyond, -1, problem->start, problem->dimension);
    const double fall = evaluate_training(evaluator, problem->start, NULL) - problem->best;
    return evaluate_training(evaluator, beyond, NULL) < problem->best - 1e-3 * fall;
}

static const char *check_it_exists(Problem *problem, const double *theta) {
    const ProblemCore *core = problem->core;
    if (core->loss_code == LOSS_TYPED && problem->best < 0 && keeps_falling(problem, theta)) {
        problem->best = NAN;
        return "the loss falls without end, so it has no optimum";
    }
    if (core->loss_degree > 0 || core->kind != PROBLEM_LINEAR || !problem->smooth ||
        problem_is_penalised(problem) ||
        curvature_at(problem, theta).flattest >
            1e-10 * curvature_at(problem, problem->start).flattest) {
        return NULL;
    }
    if (fabs(problem->best) < 1e-12 * problem->baseline) {
        problem->best = 0;
    }
    return core->loss_code == LOSS_logistic
               ? "the classes separate, so no finite optimum exists and the coefficients grow "
                 "without end; `set l2 0.01` gives one"
               : "the loss levels out as the coefficients grow, so no finite optimum exists; "
                 "`set l2 0.01` gives one";
}

static void note_loose_parameters(Problem *problem, const double *theta, const Job *job) {
    g_auto(Tangent) tangent = tangent_new(problem);
    tangent_move(&tangent, theta, true);
    g_auto(Matrix) factor = tangent_least_squares(&tangent, job);
    g_auto(Matrix) columns = matrix_transposed(&factor);
    for (size_t k = 0; k < problem->dimension; k++) {
        const double *column = matrix_row(&columns, k);
        if (fabs(column[k]) <= LOOSE_BELOW * vector_norm(column, k + 1)) {
            problem->core->optimum_is_loose = true;
            problem_note(problem, "the data cannot fix %s: at the optimum it %s", problem->names[k],
                         vector_norm(column, k + 1) > 0
                             ? "does only what the parameters before it do"
                             : "has no effect");
            return;
        }
    }
}

// Moves theta from the least squares to the optimum.
static void find_best(Problem *problem, double *theta, const Job *job) {
    ProblemCore *core = problem->core;
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    const double first_loss = evaluate_training(evaluator, problem->start, NULL);
    problem->baseline =
        problem->task.design->constant_target ? fabs(first_loss) : find_baseline(problem);
    if (problem->quadratic) {
        problem->best = evaluate_training(evaluator, theta, NULL);
    } else if (core->training.quadratic.target) {
        problem->best = minimise_over_factor(problem, theta, job);
    } else {
        minimise(problem, theta, job);
        core->no_optimum = check_it_exists(problem, theta);
    }
}

bool optimum_of_rows(Problem *problem, const Job *job, GError **error) {
    ProblemCore *core = problem->core;
    g_auto(Doubles) theta = doubles_new(problem->dimension);
    if (core->loss_degree > 0) {
        find_least_squares(problem, theta, job);
    }
    const bool chooses_delta = core->loss_code == LOSS_huber && isnan(problem->loss_option);
    const double first_delta = chooses_delta ? outliers_first_delta(problem, theta) : NAN;
    problem->loss_option = chooses_delta ? first_delta : problem->loss_option;
    if (!optimum_choose_start(problem, error)) {
        return false;
    }
    do {
        find_best(problem, theta, job);
    } while (chooses_delta && !job_cancelled(job) &&
             outliers_tighten_delta(problem, theta, first_delta));
    if (chooses_delta) {
        problem_note(problem, "delta is %s, from the spread of the residuals",
                     number_exact(problem->loss_option).text);
    }
    if (core->kind == PROBLEM_FORMULA && !problem_is_penalised(problem)) {
        note_loose_parameters(problem, theta, job);
    }
    if (core->loss_code == LOSS_TYPED && isfinite(problem->best)) {
        perfect_fit_find(problem, theta, job);
    }
    if (!core->no_optimum) {
        core->bulk_share = core->smooth_loss ? 1 : outliers_bulk_share(problem, theta);
        core->best_coefficients = doubles_new(problem->coefficient_count);
        problem_to_coefficients(problem, theta, core->best_coefficients);
    }
    return job_continues(job, error);
}
