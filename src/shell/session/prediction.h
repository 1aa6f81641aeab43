// What a run's coefficients make of a table's rows. Private to src/shell.
#pragma once

#include "shell/session/state.h"

typedef struct {
    Design *design;
    double *values; // one for each row of the table; NaN where an input is missing
    // A shape corrects each row's point, and the value is then its length. Else 0 and NULL.
    size_t axes;
    double *corrected; // [row][axis]
    double radius;
} Predictions;

// `table` NULL is the run's own.
bool predictions_make(Predictions *predictions, Session *session, const Run *run, Table *table,
                      GError **error);
void predictions_clear(Predictions *predictions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Predictions, predictions_clear)

// Under a loss on two classes, a prediction is the log of the odds of the second.
bool predictions_are_classes(const Predictions *predictions);
double predictions_probability(const Predictions *predictions, size_t row);
const char *predictions_class(const Predictions *predictions, size_t row); // NULL if missing

const char *predictions_axis_name(size_t axis); // "corrected1", ...
