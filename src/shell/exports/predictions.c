#include "shell/exports/export.h"
#include "shell/session/prediction.h"
#include "shell/session/racers.h"

#include <math.h>

// Reads the targets of a run's own rows, in order.
typedef struct {
    const Problem *problem;
    DesignReader *reader;
    DesignBlock block;
    size_t usable; // how many usable rows have gone by
} Targets;

static void write_target(Sheet *sheet, Targets *targets, const Predictions *predictions,
                         size_t row) {
    const Design *design = predictions->design;
    double target = NAN, held_out = NAN;
    if (targets->usable < design->rows && design_table_row(design, targets->usable) == row) {
        if (targets->usable % PROGRAM_BLOCK == 0) {
            targets->block = design_read(targets->reader, targets->usable);
        }
        target = targets->block.target[targets->usable % PROGRAM_BLOCK];
        held_out = problem_holds_out(targets->problem, targets->usable++);
    }
    if (predictions_are_classes(predictions)) {
        sheet_text(sheet, "actual", isnan(target) ? NULL : design->class_names[target > 0]);
    } else {
        target = predictions->corrected && !isnan(target) ? predictions->radius : target;
        sheet_number(sheet, "actual", target);
        sheet_number(sheet, "residual", predictions->values[row] - target);
    }
    if (targets->problem->holdout_rows > 0) {
        sheet_number(sheet, "held_out", held_out);
    }
}

static bool write_predictions(Session *session, Output *output, GError **error) {
    const Run *run = session_sound_run(session, error);
    g_auto(Predictions) predictions = {0};
    if (!run || (!session->predicted && !racers_can_repeat(session, error)) ||
        !predictions_make(&predictions, session, run, session->predicted, error)) {
        return false;
    }
    g_autoptr(DesignReader) reader = design_reader_new(predictions.design);
    Targets targets = {.problem = run_problem(run), .reader = reader};
    g_autoptr(Sheet) sheet = sheet_new(output);
    const size_t rows = predictions.design->table->rows;
    for (size_t row = 0; row < rows; row++) {
        sheet_number(sheet, "row", (double)row + 1);
        for (size_t axis = 0; axis < predictions.axes; axis++) {
            sheet_number(sheet, predictions_axis_name(axis),
                         predictions.corrected[row * predictions.axes + axis]);
        }
        sheet_number(sheet, "prediction", predictions.values[row]);
        if (predictions_are_classes(&predictions)) {
            sheet_number(sheet, "probability", predictions_probability(&predictions, row));
            sheet_text(sheet, "class", predictions_class(&predictions, row));
        }
        if (!session->predicted) {
            write_target(sheet, &targets, &predictions, row);
        }
        job_progress(session_job(session), "export", (double)row / (double)rows);
        if (!sheet_end_row(sheet, session_job(session), error)) {
            return false;
        }
    }
    racers_note_fit(session);
    return true;
}

const Export export_predictions = {
    .name = "predictions",
    .summary = "One for each row of the last `predict`, or else of the loaded table, with the "
               "actual value and the residual",
    .formats = SHEET_FORMATS,
    .write = write_predictions,
};
