#include "firmware/firmware.h"
#include "run/plan.h"
#include "shell/exports/export.h"
#include "shell/session/racers.h"
#include "shell/session/tuning.h"

#include <math.h>

// The steps that the last `tune`, or else `survey`, gave each trial; NaN if there was none.
static double tuned_budget(const Session *session, const Run *run) {
    const Search *search = session->tuning   ? session->tuning->search
                           : session->survey ? session->survey->search
                                             : NULL;
    if (!search || !isnan(search->steps)) {
        return search ? search->steps : NAN;
    }
    const Plan plan = plan_of(run_problem(run), run_settings(run));
    return search->epochs * (double)run_problem(run)->rows * 2 /
           (double)(plan.batch_low + plan.batch_high);
}

static bool write_c(Session *session, Output *output, GError **error) {
    const Run *run = session_sound_run(session, error);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text =
        run ? firmware_text(run, model_clauses(session->model), output->path,
                            tuned_budget(session, run), notes, session_job(session), error)
            : NULL;
    if (!text) {
        return false;
    }
    fputs(text, output->file);
    for (size_t i = 0; i < notes->len; i++) {
        session_note(session, "%s", (const char *)notes->pdata[i]);
    }
    racers_note_source(session);
    return true;
}

const Export export_c = {
    .name = "c",
    .summary = "The model, scaling, loss and optimizer as C99 in float, for firmware (0BSD)",
    .formats = "c",
    .write = write_c,
};
