// SPDX-License-Identifier: 0BSD
#pragma once

// What a whole fit comes to.
enum {
    RAVINE_FIT_CONVERGED, // no point nearby is worth the move
    RAVINE_FIT_BUDGET,    // it is not there yet
    RAVINE_FIT_DIVERGED,  // it blew up, or a row holds a NaN, an infinity or a negative weight
    RAVINE_FIT_DEGENERATE // the rows do not fix the coefficients, or a shape has strays
};

// The whole fit to `count` rows, which lie one after another. Returns one of the above.
int ravine_fit_run(ravine_fit_state *state, const float *rows, uint32_t count);

// Begins a fit to be taken a step at a time, scaled as ravine would scale these rows. Where the
// rows are yet to come, give none: that keeps the scaling of the data that ravine saw.
void ravine_fit_init(ravine_fit_state *state, const float *rows, uint32_t count);
// Begins where ravine's run stood when this file was written, under its scaling.
void ravine_fit_init_fitted(ravine_fit_state *state);
// Takes one step, on the next batch of the rows or on them all. Returns 1, or 0 with the
// coefficients as they were if no row counts, there are too many to shuffle, or a number is not
// finite.
int ravine_fit_step(ravine_fit_state *state, const float *rows, uint32_t count);

// It reads only the columns that the prediction depends on.
float ravine_fit_predict(const ravine_fit_state *state, const float *row);
float ravine_fit_loss(const ravine_fit_state *state, const float *rows, uint32_t count);
void ravine_fit_coefficients(const ravine_fit_state *state, float *coefficients);
void ravine_fit_derived(const ravine_fit_state *state, float *derived);
