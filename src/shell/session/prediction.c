#include "shell/session/prediction.h"

#include "base/isa.h"
#include "model/shapes/shape.h"
#include "shell/session/racers.h"

#include <math.h>
#include <stdlib.h>

static double *all_missing(size_t count) {
    double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = NAN;
    }
    return values;
}

static void predict_values(Predictions *predictions, const double *coefficients) {
    const Design *design = predictions->design;
    double *usable = doubles_new(design->rows);
    design_predict(design, coefficients, usable);
    for (size_t row = 0; row < design->rows; row++) {
        predictions->values[design_table_row(design, row)] = usable[row];
    }
    free(usable);
}

static bool correct_points(Predictions *predictions, const Shape *fitted,
                           const double *coefficients, GError **error) {
    Correction correction;
    if (fitted->flaw) {
        return fail(error, "there is no calibration to apply: %s", fitted->flaw);
    }
    if (!shape_correction(fitted, coefficients, &correction)) {
        return fail(error, "these coefficients are not yet a closed shape; `run` first");
    }
    const Design *design = predictions->design;
    predictions->axes = (size_t)fitted->axes;
    predictions->corrected = all_missing(design->table->rows * predictions->axes);
    predictions->radius = correction.radius;
    for (size_t row = 0; row < design->rows; row++) {
        const size_t table_row = design_table_row(design, row);
        double point[3];
        shape_point(design->shape, row, point);
        predictions->values[table_row] = correction_apply(
            &correction, point, predictions->corrected + table_row * predictions->axes);
    }
    return true;
}

bool predictions_make(Predictions *predictions, Session *session, const Run *run, Table *table,
                      GError **error) {
    Design *own = run_problem(run)->task.design;
    if (!own) {
        return fail(error, "a surface predicts nothing; `load` data to fit");
    }
    Design *design = table ? design_rebind(own, table, false, error) : design_ref(own);
    if (!design) {
        return false;
    }
    g_autofree double *coefficients = session_fitted_coefficients(session, run);
    *predictions = (Predictions){.design = design, .values = all_missing(design->table->rows)};
    if (own->shape) {
        return correct_points(predictions, own->shape, coefficients, error);
    }
    predict_values(predictions, coefficients);
    return true;
}

void predictions_clear(Predictions *predictions) {
    g_clear_pointer(&predictions->design, design_unref);
    g_clear_pointer(&predictions->values, g_free);
    g_clear_pointer(&predictions->corrected, g_free);
}

bool predictions_are_classes(const Predictions *predictions) {
    return predictions->design->class_names[0] != NULL;
}

double predictions_probability(const Predictions *predictions, size_t row) {
    return 1 / (1 + exp(-predictions->values[row]));
}

const char *predictions_class(const Predictions *predictions, size_t row) {
    const double value = predictions->values[row];
    return isnan(value) ? NULL : predictions->design->class_names[value > 0];
}

const char *predictions_axis_name(size_t axis) {
    static const char *const names[] = {"corrected1", "corrected2", "corrected3"};
    return names[axis];
}
