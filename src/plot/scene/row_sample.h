// A bounded, evenly spread sample of a problem's rows, read once. Private to src/plot.
#pragma once

#include "plot/canvas/chart.h"
#include "plot/scene/track.h"

// Zeroed at first.
typedef struct {
    Problem *problem;
    size_t count, room;       // `room` is the length of each array
    double *inputs;           // [input][room]
    double *target, *numbers; // the rows' numbers count from 1
    // The predictors' values, when there are one or two and they are numeric.
    size_t predictor_count;
    double *predictors[2];
    bool *held_out;
} ShownRows;

void shown_rows_follow(ShownRows *rows, Problem *problem);
void shown_rows_clear(ShownRows *rows);

Range shown_rows_range(const ShownRows *rows, const double *values);

// The coefficients that a track's fit is drawn with.
double *shown_rows_coefficients(const ShownRows *rows, const Track *track);

// A prediction for each row; for two classes, the probability of the second.
double *shown_rows_predict(const ShownRows *rows, const Track *track);

static inline bool design_has_classes(const Design *design) {
    return design->class_names[0] != NULL;
}

static inline double probability_of(double prediction) {
    return 1 / (1 + exp(-prediction));
}
