#include "shell/report/fit_result.h"
#include "shell/report/standing.h"
#include "shell/session/racers.h"
#include "shell/syntax/command.h"

static bool handle(Session *session, G_GNUC_UNUSED const Call *call, GError **error) {
    Run *run = session_run(session, error);
    if (!run) {
        return false;
    }
    const RunStatus status = run_status(run);
    g_autofree double *coefficients = run_coefficients(run);
    json_t *result = result_new("params");
    json_object_set_new(result, "params", result_from_coefficients(run_problem(run), coefficients));
    standing_add_derived(result, session, run_problem(run), coefficients);
    result_set_number(result, "loss", status.loss);
    standing_add_loss_option(result, run_problem(run));
    result_set_text(result, "state", run_state_name(status.state));
    if (session->racer_count) {
        g_autofree char *name = racer_label(session, racers_leader(racers_addressed(session)));
        result_set_text(result, "name", name);
    }
    // A stream's problem holds only its first rows.
    if (racers_can_repeat(session, NULL)) {
        standing_add_quality(result, run_problem(run), coefficients);
    }
    session_report(session, result, fit_describe);
    if (status.state == RUN_DIVERGED) {
        session_note(session, "the run has diverged, so these coefficients mean nothing");
    }
    racers_note_source(session);
    return true;
}

const Command command_params = {
    .name = "params",
    .usage = "",
    .summary = "Show the coefficients",
    .help =
        "Shows the coefficients and derived values in your own units, and how well they fit the training rows. "
        "In a race they are those of the leader, the racer nearest its optimum.",
    .per_racer = true,
    .handle = handle,
};
