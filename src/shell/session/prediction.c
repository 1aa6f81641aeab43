#include "shell/session/prediction.h"

#include "base/isa.h"
#include "shell/session/racers.h"

#include <math.h>
#include <stdlib.h>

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
    double *usable = doubles_new(design->rows);
    design_predict(design, coefficients, usable);
    *predictions = (Predictions){design, g_new(double, design->table->rows)};
    for (size_t row = 0; row < design->table->rows; row++) {
        predictions->values[row] = NAN;
    }
    for (size_t row = 0; row < design->rows; row++) {
        predictions->values[design_table_row(design, row)] = usable[row];
    }
    free(usable);
    return true;
}

void predictions_clear(Predictions *predictions) {
    g_clear_pointer(&predictions->design, design_unref);
    g_clear_pointer(&predictions->values, g_free);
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
