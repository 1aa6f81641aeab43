// As many of a formula's rows as a search needs. Private to src/problem.
#pragma once

#include "problem/optimum/marquardt.h"

typedef struct {
    Problem problem; // the same on those rows; it shares all else with the whole
    bool owns_rows;
    size_t ordered_inputs;
    size_t *order;  // [input][place]: the rows by rising value of that input
    double *places; // each input's count of distinct values
    double *residuals, *slopes; // of the last fit that was looked at
    double *drawn;              // the inputs of the last draw
} RowSample;

void row_sample_init(RowSample *sample, const Problem *whole);
void row_sample_clear(RowSample *sample);

// Valid until the next draw. It leans towards rows that the last fit missed.
GuessRows row_sample_draw(RowSample *sample, uint64_t *random);

// How much neighbouring rows' errors agree, along the input where they do most: about 0 for noise,
// and 1 for a smooth pattern.
double row_sample_pattern(RowSample *sample, Marquardt *fit, const double *coefficients);
