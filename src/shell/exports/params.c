#include "model/derived.h"
#include "shell/exports/export.h"
#include "shell/session/racers.h"

static bool write_values(Sheet *sheet, const char *const *names, const double *values,
                         const Job *job, GError **error) {
    for (size_t i = 0; names[i]; i++) {
        sheet_text(sheet, "name", names[i]);
        sheet_number(sheet, "value", values[i]);
        if (!sheet_end_row(sheet, job, error)) {
            return false;
        }
    }
    return true;
}

static bool write_params(Session *session, Output *output, GError **error) {
    const Run *run = session_sound_run(session, error);
    if (!run) {
        return false;
    }
    const Problem *problem = run_problem(run);
    g_autofree double *coefficients = session_fitted_coefficients(session, run);
    g_autoptr(Derived) derived = derived_new(problem->task.design, model_clauses(session->model));
    g_autofree double *values = g_new(double, derived->count);
    derived_evaluate(derived, problem->task.design, coefficients, NULL, values, NULL);
    g_autoptr(Sheet) sheet = sheet_new(output);
    if (!write_values(sheet, problem->names, coefficients, session_job(session), error) ||
        !write_values(sheet, (const char *const *)derived->names, values, session_job(session),
                      error)) {
        return false;
    }
    racers_note_fit(session);
    return true;
}

const Export export_params = {
    .name = "params",
    .summary = "The coefficients and derived values, in your own units",
    .formats = SHEET_FORMATS,
    .write = write_params,
};
