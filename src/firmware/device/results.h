// SPDX-License-Identifier: 0BSD
// What a fit gives.
#pragma once

#include "firmware/device/cost.h"

float ravine_fit_predict(const ravine_fit_state *state, const float *row) {
    real weights[DIMENSION], terms[DIMENSION + 1];
    weights_of_theta(state, state->theta, weights);
    return target_centre(state) + predict_row(state, weights, row, terms);
}

float ravine_fit_loss(const ravine_fit_state *state, const float *rows, uint32_t count) {
    const real sum = cost_at_theta(state, rows_of(rows, count));
    return AVERAGES ? sum / rows_mass(rows_of(rows, count)) : sum;
}

void ravine_fit_coefficients(const ravine_fit_state *state, float *coefficients) {
    real b[DIMENSION];
    find_coefficients(state, b);
    coefficients_part(b, 0, coefficients);
}

void ravine_fit_derived(const ravine_fit_state *state, float *derived) {
    real known[RAVINE_FIT_COEFFICIENTS + COMPUTED];
    ravine_fit_coefficients(state, known);
    if (SHAPE_AXES) {
        shape_values(state, known, known + RAVINE_FIT_COEFFICIENTS);
    }
    derived_part(known, 0, derived);
}
