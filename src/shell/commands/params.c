// `params` and `solve`.
#include "problem/covariance.h"
#include "problem/optimum/quality.h"
#include "shell/report/layout.h"
#include "shell/report/standing.h"
#include "shell/session/racers.h"
#include "shell/syntax/command.h"

static void describe(GString *text, json_t *result) {
    standing_describe_params(text, result);
    layout_figure(text, "loss", result_number(result, "loss"), 7);
    layout_figure(text, "delta", result_number(result, "delta"), 4);
    layout_figure(text, "RMSE", result_number(result, "rmse"), 5);
    layout_figure(text, "MAE", result_number(result, "mae"), 5);
    layout_figure(text, "R^2", result_number(result, "r_squared"), 5);
    layout_figure(text, "accuracy", result_number(result, "accuracy"), 4);
}

static json_t *fit_new(const char *command, const Problem *problem, const double *coefficients,
                       double loss) {
    json_t *result = result_new(command);
    json_object_set_new(result, "params", result_from_coefficients(problem, coefficients));
    result_set_number(result, "loss", loss);
    standing_add_loss_option(result, problem);
    return result;
}

static bool handle_params(Session *session, G_GNUC_UNUSED const Call *call, GError **error) {
    Run *run = session_run(session, error);
    if (!run) {
        return false;
    }
    const RunStatus status = run_status(run);
    g_autofree double *coefficients = run_coefficients(run);
    json_t *result = fit_new("params", run_problem(run), coefficients, status.loss);
    result_set_text(result, "state", run_state_name(status.state));
    if (session->racer_count) {
        g_autofree char *name = racer_label(session, racers_leader(racers_addressed(session)));
        result_set_text(result, "name", name);
    }
    // A stream's problem holds only its first rows.
    if (racers_can_repeat(session, NULL)) {
        standing_add_quality(result, run_problem(run), coefficients);
    }
    session_report(session, result, describe);
    if (status.state == RUN_DIVERGED) {
        session_note(session, "the run has diverged, so these coefficients mean nothing");
    }
    racers_note_source(session);
    return true;
}

static bool handle_solve(Session *session, G_GNUC_UNUSED const Call *call, GError **error) {
    const Run *run = racers_can_repeat(session, error) ? session_run(session, error) : NULL;
    if (!run) {
        return false;
    }
    const Problem *problem = run_problem(run);
    g_auto(Solution) solution = {0};
    if (!quality_solve(problem, run_theta(run), session_job(session), &solution, error)) {
        return false;
    }
    Racer *racer = racers_leader(racers_addressed(session));
    g_free(racer->solution);
    racer->solution = g_memdup2(solution.coefficients, problem->coefficient_count * sizeof(double));
    json_t *result = fit_new("solve", problem, solution.coefficients, solution.loss);
    standing_add_quality(result, problem, solution.coefficients);
    const size_t count = problem->coefficient_count;
    g_autofree double *root = g_new(double, count *count), *errors = g_new(double, count);
    if (covariance_root(problem, solution.theta, root)) {
        covariance_errors(root, count, errors);
        json_object_set_new(result, "stderr", result_from_coefficients(problem, errors));
    }
    json_object_set_new(result, "convex", json_boolean(problem->convex));
    session_report(session, result, describe);
    if (!problem->convex) {
        session_note(session, "this cost may have several minima; this is only the lowest found");
    }
    return true;
}

const Command command_params = {
    .name = "params",
    .usage = "",
    .summary = "Show the coefficients",
    .help = "Shows the coefficients in your own units, and how well they fit the training rows. "
            "In a race they are those of the leader, the racer nearest its optimum.",
    .per_racer = true,
    .handle = handle_params,
};

const Command command_solve = {
    .name = "solve",
    .usage = "",
    .summary = "The optimum, directly",
    .help = "Finds the optimum by a direct method, with standard errors where they apply. The run "
            "is not moved; `start best` moves it there.",
    .per_racer = true,
    .handle = handle_solve,
};
