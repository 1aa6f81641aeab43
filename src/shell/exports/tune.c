#include "shell/exports/export.h"
#include "shell/session/tuning.h"

#include <math.h>

static bool write_tune(Session *session, Output *output, GError **error) {
    const Tuning *tuning = session->tuning;
    if (!tuning) {
        return fail(error, "there is no search to export; `tune` makes one");
    }
    g_autoptr(Sheet) sheet = sheet_new(output);
    for (size_t trial = 0; trial < tuning->search->size; trial++) {
        const Score score = tuning->scores[trial];
        trial_to_sheet(tuning->search, trial, sheet);
        sheet_number(sheet, "steps", score.steps);
        sheet_number(sheet, "epochs", score.epochs);
        sheet_number(sheet, "excess", score.excess);
        sheet_text(sheet, "outcome",
                   trial == tuning->winner ? "best"
                   : isfinite(score.steps)
                       ? tuning->lasting[trial] == LASTING_NO ? "lapsed" : "reached"
                   : isinf(score.excess) ? "diverged"
                                         : "missed");
        if (!sheet_end_row(sheet, session_job(session), error)) {
            return false;
        }
    }
    return true;
}

const Export export_tune = {
    .name = "tune",
    .summary = "Every trial of the last `tune`, with its score",
    .formats = SHEET_FORMATS,
    .write = write_tune,
};
