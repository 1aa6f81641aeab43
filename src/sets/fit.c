#include "sets/fit.h"

#include "linalg/matrix.h"
#include "problem/covariance.h"
#include "problem/optimum/reference.h"

#include <math.h>
#include <string.h>

const char *const fit_state_names[] = {"converged", "doubtful", "degenerate", "error"};

static const char DOUBT[] = "the lowest minimum found leaves a plain pattern in the residuals; "
                            "check the model, or give starts nearer the truth";

Fit fit_new(FitState state, const char *reason) {
    return (Fit){.state = state,
                 .reason = g_strdup(reason),
                 .rows = NAN,
                 .loss = NAN,
                 .loss_option = NAN,
                 .quality = {NAN, NAN, NAN, NAN}};
}

void fit_clear(Fit *fit) {
    g_free(fit->reason);
    g_clear_pointer(&fit->notes, g_ptr_array_unref);
    if (!fit->is_packed) {
        g_free(fit->coefficients);
        g_free(fit->errors);
        g_free(fit->derived);
        g_free(fit->derived_errors);
        g_free(fit->covariance);
    }
    *fit = (Fit){0};
}

bool doubt_fails(const Design *design) {
    return design->start && isnan(vector_norm(design->start, design->coefficient_count));
}

size_t fit_room(size_t coefficient_count, const FitExtras *extras) {
    return 2 * (coefficient_count + extras->derived->count) +
           (extras->covariance ? coefficient_count * coefficient_count : 0);
}

static void move_values(double **values, size_t count, double **room) {
    g_autofree double *old = *values;
    if (old) {
        *values = memcpy(*room, old, count * sizeof *old);
        *room += count;
    }
}

void fit_pack(Fit *fit, size_t coefficient_count, const FitExtras *extras, double *room) {
    move_values(&fit->coefficients, coefficient_count, &room);
    move_values(&fit->errors, coefficient_count, &room);
    move_values(&fit->derived, extras->derived->count, &room);
    move_values(&fit->derived_errors, extras->derived->count, &room);
    move_values(&fit->covariance, coefficient_count * coefficient_count, &room);
    fit->is_packed = true;
}

void fit_add_notes(Fit *fit, const GPtrArray *notes) {
    for (guint i = 0; notes && i < notes->len; i++) {
        fit->notes = fit->notes ? fit->notes : g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(fit->notes, g_strdup(notes->pdata[i]));
    }
}

void fit_complete(Fit *fit, const FitExtras *extras, const Design *design, const double *root) {
    const size_t derived = extras->derived->count;
    fit->derived = g_new(double, derived);
    fit->derived_errors = root ? g_new(double, derived) : NULL;
    derived_evaluate(extras->derived, design, fit->coefficients, root, fit->derived,
                     fit->derived_errors);
    if (!root) {
        return;
    }
    const size_t count = design->coefficient_count;
    fit->errors = g_new(double, count);
    covariance_errors(root, count, fit->errors);
    fit->covariance = extras->covariance ? g_new(double, (count * count)) : NULL;
    for (size_t i = 0; fit->covariance && i < count * count; i++) {
        fit->covariance[i] = covariance_entry(root, count, i / count, i % count);
    }
}

bool fit_solve(const Problem *problem, const double *reached, const FitExtras *extras,
               const Job *job, Fit *fit, GError **error) {
    g_auto(Solution) solution = {0};
    g_autoptr(GError) failure = NULL;
    const bool solved = quality_solve(problem, reached, job, &solution, &failure);
    if (!solved && !g_error_matches(failure, RAVINE_ERROR, ERROR_DEGENERATE)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    *fit = !solved                ? fit_new(FIT_DEGENERATE, failure->message)
           : solution.is_doubtful ? fit_new(FIT_DOUBTFUL, DOUBT)
                                  : fit_new(FIT_CONVERGED, NULL);
    fit->rows = (double)problem->rows;
    fit->convex = problem->convex;
    fit->loss_option = problem->loss_option;
    if (!solved) {
        return true;
    }
    const size_t count = problem->coefficient_count;
    fit->rank = MIN(problem->dimension, problem->rows) - problem_known_reference(problem)->is_loose;
    fit->loss = solution.loss;
    fit->coefficients = g_memdup2(solution.coefficients, count * sizeof(double));
    fit->quality = quality_of_fit(problem, solution.coefficients);
    g_autofree double *root = g_new(double, (count * count));
    fit_complete(fit, extras, problem->task.design,
                 covariance_root(problem, solution.theta, root) ? root : NULL);
    return true;
}

FitNames fit_names_new(const char *const *coefficients, const Derived *derived, const Task *task) {
    const LossKind *kind = task->design ? task->loss->kind : NULL;
    return (FitNames){g_strdupv((char **)coefficients), g_strdupv(derived->names),
                      kind ? kind->option : NULL};
}

void fit_names_clear(FitNames *names) {
    g_strfreev(names->coefficients);
    g_strfreev(names->derived);
}
