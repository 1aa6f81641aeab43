#include "shell/report/fit_result.h"

#include "shell/report/layout.h"
#include "shell/report/standing.h"

static void set_values(json_t *result, const char *key, char *const *names, const double *values) {
    if (!values) {
        return;
    }
    json_object_set_new(result, key, result_from_values((const char *const *)names, values));
}

static json_t *matrix_to_json(const double *values, size_t size) {
    json_t *rows = json_array();
    for (size_t j = 0; j < size; j++) {
        json_t *row = json_array();
        for (size_t k = 0; k < size; k++) {
            json_array_append_new(row, result_from_number(values[j * size + k]));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

void fit_to_json(json_t *result, const Fit *fit, const FitNames *names) {
    result_set_text(result, "state", fit_state_names[fit->state]);
    result_set_text(result, "reason", fit->reason);
    result_set_count(result, "rows", fit->rows);
    json_object_set_new(result, "params", json_null());
    set_values(result, "params", names->coefficients, fit->coefficients);
    result_set_number(result, "loss", fit->loss);
    if (names->loss_option) {
        result_set_number(result, names->loss_option, fit->loss_option);
    }
    result_set_number(result, "rmse", fit->quality.rmse);
    result_set_number(result, "mae", fit->quality.mae);
    result_set_number(result, "r_squared", fit->quality.r_squared);
    result_set_number(result, "accuracy", fit->quality.accuracy);
    set_values(result, "stderr", names->coefficients, fit->errors);
    json_object_set_new(result, "derived", json_object());
    set_values(result, "derived", names->derived, fit->derived);
    if (fit->errors) {
        json_object_set_new(result, "derived_stderr", json_object());
    }
    set_values(result, "derived_stderr", names->derived, fit->derived_errors);
    if (fit->covariance) {
        json_object_set_new(result, "covariance",
                            matrix_to_json(fit->covariance, g_strv_length(names->coefficients)));
    }
    json_object_set_new(result, "convex", json_boolean(fit->convex));
}

void fit_describe(GString *text, json_t *result) {
    standing_describe_params(text, result);
    layout_figure(text, "loss", result_number(result, "loss"), 7);
    layout_figure(text, "delta", result_number(result, "delta"), 4);
    layout_figure(text, "RMSE", result_number(result, "rmse"), 5);
    layout_figure(text, "MAE", result_number(result, "mae"), 5);
    layout_figure(text, "R^2", result_number(result, "r_squared"), 5);
    layout_figure(text, "accuracy", result_number(result, "accuracy"), 4);
}

json_t *fits_set_to_json(const Fits *fits, size_t index) {
    const SetFit *set = fits_set(fits, index);
    json_t *line = result_new("solve"), *notes = json_array();
    result_set_text(line, "file", set->file);
    result_set_text(line, "group", set->group);
    fit_to_json(line, &set->fit, &fits->names);
    for (guint i = 0; set->fit.notes && i < set->fit.notes->len; i++) {
        json_array_append_new(notes, result_from_text(set->fit.notes->pdata[i]));
    }
    json_object_set_new(line, "notes", notes);
    return line;
}

json_t *fits_summary_to_json(const Fits *fits) {
    json_t *line = result_new("solve"), *summary = json_object();
    result_set_count(summary, "sets", fits->sets->len);
    for (int state = 0; state < FIT_STATE_COUNT; state++) {
        result_set_count(summary, fit_state_names[state], (double)fits->counts[state]);
    }
    json_object_set_new(line, "summary", summary);
    result_set_text(line, "model", fits->model);
    result_set_text(line, "setup", fits->setup);
    json_object_set_new(line, "load", result_from_words((const char *const *)fits->load_options));
    if (fits_fail_by_doubt(fits)) {
        json_object_set_new(line, "doubt_fails", json_true());
    }
    result_set_count(line, "format", FITS_FORMAT);
    return line;
}
