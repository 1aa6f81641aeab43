#include "shell/exports/export.h"
#include "shell/session/racers.h"

static bool write_params(Session *session, Output *output, GError **error) {
    const Run *run = session_sound_run(session, error);
    if (!run) {
        return false;
    }
    const Problem *problem = run_problem(run);
    g_autofree double *coefficients = session_fitted_coefficients(session, run);
    g_autoptr(Sheet) sheet = sheet_new(output);
    for (size_t i = 0; i < problem->coefficient_count; i++) {
        sheet_text(sheet, "name", problem->names[i]);
        sheet_number(sheet, "value", coefficients[i]);
        if (!sheet_end_row(sheet, session_job(session), error)) {
            return false;
        }
    }
    racers_note_fit(session);
    return true;
}

const Export export_params = {
    .name = "params",
    .summary = "Each coefficient's name and value, in your own units",
    .formats = SHEET_FORMATS,
    .write = write_params,
};
