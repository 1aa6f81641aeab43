#include "base/number.h"
#include "problem/build.h"
#include "problem/evaluate/evaluate.h"
#include "problem/scale/term_summary.h"

#include <math.h>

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
        const Batch row = {.set = &problem->training, .first = i, .count = 1};
        evaluator->kernels->predict(evaluator, problem->start, row, false);
        evaluator->kernels->score(evaluator, row);
        if (!isfinite(evaluator->costs[0])) {
            const size_t table_row = design_table_row(design, design_row_of(problem, i));
            const double h = evaluator->predictions[0], y = row.set->target[i];
            return fail(error,
                        "line %zu: loss %s is not finite at the start, where h = %s and r = %s",
                        table_line(design->table, table_row), problem->task.loss->text,
                        number_brief(h + problem->coordinates.target_centre, 4).text,
                        number_brief(h - y, 4).text);
        }
    }
    return fail(error, "the loss is too large to add up; divide it or the data by a constant");
}

bool problem_lacks_start(const Problem *problem) {
    return problem->anchor && isnan(vector_norm(problem->anchor, problem->coefficient_count));
}

bool problem_choose_start(Problem *problem, GError **error) {
    const Design *design = problem->task.design;
    free(problem->start);
    problem->start = doubles_new(problem->dimension);
    if (problem->anchor) {
        problem_to_theta(problem, problem->anchor, problem->start);
    }
    bounds_project(&problem->coordinates.bounds, problem->start);
    if (!design || problem_lacks_start(problem) || (problem->task.loss->kind && !problem->anchor)) {
        return true;
    }
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    bool finite = isfinite(evaluate_training(evaluator, problem->start, NULL));
    // A loss such as h - y*log(h) has no value at zero, but has one at the mean.
    if (!finite && design->has_intercept) {
        g_auto(Doubles) coefficients = doubles_new(problem->coefficient_count);
        coefficients[0] = problem->terms->target_mean;
        problem_to_theta(problem, coefficients, problem->start);
        bounds_project(&problem->coordinates.bounds, problem->start);
        finite = isfinite(evaluate_training(evaluator, problem->start, NULL));
    }
    return finite || fail_at_start(problem, evaluator, error);
}

void problem_start_theta(const Problem *problem, const double *chosen, double *theta) {
    if (chosen) {
        problem_to_theta(problem, chosen, theta);
        bounds_project(&problem->coordinates.bounds, theta);
    } else {
        vector_copy(theta, problem->start, problem->dimension);
    }
}
