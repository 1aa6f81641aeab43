// As many of a formula's rows as a search needs. Private to src/problem.
#pragma once

#include "problem/optimum/marquardt.h"

typedef struct {
    Problem problem; // the same on those rows; it shares all else with the whole
    size_t ordered_inputs;
    size_t *order;  // [input][place]: the rows by rising value of that input
    double *places; // each input's count of distinct values
    double *slopes; // of the last fit whose pattern was looked at
    double *residuals, *spare;
    double *drawn; // the inputs of the last draw
} RowSample;

void row_sample_init(RowSample *sample, const Problem *whole);
void row_sample_clear(RowSample *sample);

// Moves every input a little at random, so that no two rows are alike. Returns the columns as they
// were, to be put back.
Matrix row_sample_shake(RowSample *sample, uint64_t *random);

// Valid until the next draw. It leans towards rows that the last fit missed.
GuessRows row_sample_draw(RowSample *sample, uint64_t *random);

// What fits are ranked by: their `cost`, less what gross outliers cost beyond being gross. Else a
// peak as thin as a needle on one wild row would beat the true one, though the loss is meant to
// bear such rows. Least squares is not, and is left as it is.
double row_sample_score(RowSample *sample, Marquardt *fit, const double *coefficients, double cost);
// The same for the best constant prediction.
double row_sample_flat_score(RowSample *sample, Marquardt *fit);

// How much neighbouring rows' errors agree, along the input where they do most: about 0 for noise,
// and 1 for a smooth pattern.
double row_sample_pattern(RowSample *sample, Marquardt *fit, const double *coefficients);
