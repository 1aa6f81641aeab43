#include "base/number.h"
#include "model/shapes/shape.h"
#include "problem/evaluate/evaluate.h"
#include "problem/loss/perfect_fit.h"
#include "problem/optimum/baseline.h"
#include "problem/optimum/check.h"
#include "problem/optimum/direct.h"
#include "problem/optimum/outliers.h"

#include <math.h>

const DirectMethod *direct_method(const Problem *problem) {
    return problem_is_linear(problem) ? &direct_for_terms
           : problem->task.design     ? &direct_for_formula
                                      : &direct_for_surface;
}

void minimum_clear(Minimum *minimum) {
    g_clear_pointer(&minimum->fault, g_free);
    g_clear_pointer(&minimum->redundant, g_free);
}

Minimum minimum_below(const Problem *problem, double *theta, const Job *job) {
    return direct_method(problem)->find_below(problem, theta, job);
}

static double find_baseline(const Problem *problem) {
    if (problem->task.design && !problem->task.design->constant_target) {
        return fabs(problem_row_weight(problem, problem->rows) * baseline_cost(problem));
    }
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    return fabs(evaluate_training(evaluator, problem->start, NULL));
}

// Outliers inflate Huber's first delta, so it is taken again at Huber's own fit while it shrinks.
static void tighten_delta(Problem *view, Minimum *minimum, double *theta, const Job *job) {
    const double first_delta = view->loss_option;
    while (!minimum->fault && !job_cancelled(job) &&
           outliers_tighten_delta(view, theta, first_delta)) {
        const bool is_doubtful = minimum->is_doubtful;
        minimum_clear(minimum);
        *minimum = minimum_below(view, theta, job);
        minimum->is_doubtful = is_doubtful;
    }
}

// The data would have them elsewhere, which is worth knowing of a unit on a bench.
static void note_bounds_met(const Problem *problem, Reference *reference) {
    g_autofree bool *is_held = g_new0(bool, problem->coefficient_count);
    size_t count = 0;
    for (size_t j = 0; j < problem->bounds.size; j++) {
        count += is_held[j] = !bounds_fix(&problem->bounds, j) &&
                              bounds_block(&problem->bounds, j, reference->coefficients[j], 0);
    }
    if (count > 0) {
        g_autofree char *names = check_names(problem, is_held);
        add_note(reference->notes, "at the optimum, %s %s", names,
                 count == 1 ? "is on its bound" : "are on their bounds");
    }
}

static void describe(const Problem *view, Minimum *minimum, const double *theta,
                     Reference *reference, const Job *job) {
    reference->baseline = find_baseline(view);
    if (view->task.loss && !view->task.loss->kind && isfinite(minimum->loss)) {
        perfect_fit_find(view, reference, theta, job);
    }
    reference->reason = g_steal_pointer(&minimum->fault);
    if (reference->reason) {
        reference->limit = minimum->loss;
        add_note(reference->notes, "%s", reference->reason);
        return;
    }
    reference->best = minimum->loss;
    reference->coefficients = doubles_new(view->coefficient_count);
    problem_to_coefficients(view, theta, reference->coefficients);
    note_bounds_met(view, reference);
    reference->outliers = outliers_cost(view, reference, theta);
    reference->is_loose = minimum->redundant != NULL;
    reference->is_doubtful = minimum->is_doubtful;
    if (minimum->redundant) {
        add_note(reference->notes, "the data cannot fix %s, since other values give the same fit",
                 minimum->redundant);
    }
    if (minimum->is_doubtful) {
        add_note(
            reference->notes,
            "the best fit that was found leaves a plain pattern in the residuals: either the model does not describe the data, or a start nearer the truth would find a better one");
    }
}

// Its reason says more than that of any other fault.
static void check_shape(const Problem *view, const double *theta, Minimum *minimum) {
    if (!view->task.design || !view->task.design->shape) {
        return;
    }
    double coefficients[MOST_SHAPE_VALUES];
    problem_to_coefficients(view, theta, coefficients);
    const char *flaw = shape_flaw(view->task.design, coefficients);
    if (flaw) {
        g_free(minimum->fault);
        minimum->fault = g_strdup(flaw);
    }
}

bool optimum_find(Problem *view, Reference *reference, const Job *job, GError **error) {
    const DirectMethod *method = direct_method(view);
    g_auto(Doubles) theta = doubles_new(view->dimension);
    if (view->loss_shape.degree > 0) {
        method->fit_roughly(view, theta, job);
    }
    const bool chooses_delta = view->task.loss && loss_leaves_option(view->task.loss);
    view->loss_option = chooses_delta ? outliers_first_delta(view, theta) : view->loss_option;
    if (!problem_choose_start(view, error)) {
        return false;
    }
    g_auto(Minimum) minimum = method->find_lowest(view, theta, job);
    if (chooses_delta) {
        tighten_delta(view, &minimum, theta, job);
        add_note(reference->notes, "delta is %s, from the spread of the residuals",
                 number_exact(view->loss_option).text);
    }
    if (problem_lacks_start(view) && !job_cancelled(job)) {
        if (!isfinite(minimum.loss)) {
            return fail(
                error,
                "no values were found at which the formula and the loss are finite in every row; give some after `with`");
        }
        optimum_choose_anchor(view, theta, !minimum.fault);
        problem_choose_start(view, NULL);
    }
    check_shape(view, theta, &minimum);
    describe(view, &minimum, theta, reference, job);
    return job_continues(job, error);
}
