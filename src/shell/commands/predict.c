#include "base/number.h"
#include "shell/session/prediction.h"
#include "shell/session/racers.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"

enum { MOST_ROWS_AT_PROMPT = 200 };

static NumberText brief_or_dash(const json_t *value, int digits) {
    return json_is_number(value) ? number_brief(json_number_value(value), digits)
                                 : (NumberText){"-"};
}

// In columns of a fixed width, since a Grid would hold millions of cells.
static void describe(GString *text, json_t *result) {
    const json_t *classes = json_object_get(result, "classes");
    const json_t *probabilities = json_object_get(result, "probabilities");
    const json_t *corrected = json_object_get(result, "corrected");
    const size_t axes = json_array_size(json_array_get(corrected, 0));
    g_string_append_printf(text, "%7s", "row");
    for (size_t axis = 0; axis < axes; axis++) {
        g_string_append_printf(text, " %15s", predictions_axis_name(axis));
    }
    g_string_append_printf(text, " %15s%s", corrected ? "length" : "prediction",
                           classes ? "  probability  class" : "");
    size_t row = 0;
    json_t *value = NULL;
    json_array_foreach(json_object_get(result, "predictions"), row, value) {
        g_string_append_printf(text, "\n%7zu", row + 1);
        for (size_t axis = 0; axis < axes; axis++) {
            const json_t *part = json_array_get(json_array_get(corrected, row), axis);
            g_string_append_printf(text, " %15s", brief_or_dash(part, 8).text);
        }
        g_string_append_printf(text, " %15s", brief_or_dash(value, 8).text);
        if (classes && json_is_number(value)) {
            g_string_append_printf(text, " %12s  %s",
                                   brief_or_dash(json_array_get(probabilities, row), 4).text,
                                   json_string_value(json_array_get(classes, row)));
        }
    }
}

static json_t *corrected_points(const Predictions *predictions, size_t rows) {
    json_t *points = json_array();
    const double *next = predictions->corrected;
    for (size_t row = 0; row < rows; row++) {
        json_t *point = json_array();
        for (size_t axis = 0; axis < predictions->axes; axis++) {
            json_array_append_new(point, result_from_number(*next++));
        }
        json_array_append_new(points, point);
    }
    return points;
}

static json_t *result_of(const Predictions *predictions, size_t rows) {
    json_t *result = result_new("predict"), *values = json_array();
    for (size_t row = 0; row < rows; row++) {
        json_array_append_new(values, result_from_number(predictions->values[row]));
    }
    result_set_text(result, "file", predictions->design->table->path);
    result_set_count(result, "rows", (double)predictions->design->table->rows);
    json_object_set_new(result, "predictions", values);
    if (predictions->corrected) {
        json_object_set_new(result, "corrected", corrected_points(predictions, rows));
    }
    if (predictions_are_classes(predictions)) {
        json_t *probabilities = json_array(), *classes = json_array();
        for (size_t row = 0; row < rows; row++) {
            json_array_append_new(probabilities,
                                  result_from_number(predictions_probability(predictions, row)));
            json_array_append_new(classes, result_from_text(predictions_class(predictions, row)));
        }
        json_object_set_new(result, "probabilities", probabilities);
        json_object_set_new(result, "classes", classes);
    }
    return result;
}

static bool handle(Session *session, const Call *call, GError **error) {
    const Run *run = session_sound_run(session, error);
    g_autoptr(Table) table =
        run ? task_read_table(session, call->words[0], call->words + 1, error) : NULL;
    g_auto(Predictions) predictions = {0};
    if (!table || !predictions_make(&predictions, session, run, table, error)) {
        return false;
    }
    const bool abridged = session->frontend.interactive && !session->frontend.json &&
                          table->rows > MOST_ROWS_AT_PROMPT;
    session_report(session, result_of(&predictions, abridged ? MOST_ROWS_AT_PROMPT : table->rows),
                   describe);
    if (abridged) {
        session_note(session, "`export predictions FILE.csv` writes all %s rows",
                     number_count(table->rows).text);
    }
    session_note_once(session, table->notes);
    session_note_once(session, predictions.design->notes);
    racers_note_fit(session);
    g_clear_pointer(&session->predicted, table_unref);
    session->predicted = g_steal_pointer(&table);
    return true;
}

const Command command_predict = {
    .name = "predict",
    .usage = "FILE [options of load]",
    .summary = "Apply the fit to a file",
    .help = "Predicts each row of a file from the run's present coefficients. The file needs no "
            "target, and a row with a missing input gets no prediction. Under `loss logistic` the "
            "prediction is the log of the odds, and the probability and the class stand beside it. "
            "A shape gives each point corrected, and its length. "
            "`export predictions` then writes these rows.",
    .least = 1,
    .most = ANY_NUMBER,
    .per_racer = true,
    .handle = handle,
    .complete = offer_table_file,
};
