#include "shell/exports/export.h"
#include "shell/session/racers.h"

#include <math.h>

typedef struct {
    const Job *job;
    Sheet *sheet;
    const char *label; // in a race
    uint64_t last_step;
} Trace;

static bool write_step(Run *replay, void *data, GError **error) {
    const Trace *trace = data;
    const RunStatus status = run_status(replay);
    const Problem *problem = run_problem(replay);
    if (trace->label) {
        sheet_text(trace->sheet, "run", trace->label);
    }
    sheet_number(trace->sheet, "step", (double)status.step);
    sheet_number(trace->sheet, "epoch", status.epoch);
    sheet_text(trace->sheet, "optimizer", settings_optimizer(run_settings(replay))->name);
    sheet_number(trace->sheet, "lr", status.rate);
    sheet_number(trace->sheet, "loss", status.loss);
    sheet_number(trace->sheet, "excess", status.excess);
    sheet_number(trace->sheet, "holdout_loss", status.holdout_loss);
    g_autofree double *coefficients = run_coefficients(replay);
    for (size_t i = 0; i < problem->coefficient_count; i++) {
        sheet_number(trace->sheet, problem->names[i],
                     status.state == RUN_DIVERGED ? NAN : coefficients[i]);
    }
    job_progress(trace->job, "export", (double)status.step / (double)MAX(trace->last_step, 1));
    return sheet_end_row(trace->sheet, trace->job, error);
}

static bool write_trace(Session *session, Output *output, GError **error) {
    if (!racers_can_repeat(session, error) || !racers_prepare(session, error)) {
        return false;
    }
    g_autoptr(Sheet) sheet = sheet_new(output);
    const Racers racers = racers_addressed(session);
    for (const Racer *racer = racers.at; racer < racers.at + racers.count; racer++) {
        g_autofree char *label = racers.count > 1 ? racer_label(session, racer) : NULL;
        Trace trace = {session_job(session), sheet, label, run_step(racer->run)};
        if (!run_replay(racer->run, write_step, &trace, trace.job, error)) {
            return false;
        }
    }
    return true;
}

const Export export_trace = {
    .name = "trace",
    .summary = "Every step from 0: its rate, loss and coefficients; in a race, of every run",
    .formats = SHEET_FORMATS,
    .write = write_trace,
};
