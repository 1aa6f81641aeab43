// A seeded search for the lowest minimum of a formula, with no penalty. Private to src/problem.
#pragma once

#include "problem/optimum/landing.h"

// Descends from these coefficients as far as it goes, and checks what it finds.
Landing search_below(Marquardt *fit, const double *coefficients);

typedef struct {
    Landing lowest;
    bool is_doubtful; // there are several minima, and this one leaves a plain pattern
} Findings;

// `start` is tried first, and is preferred among minima that fit alike; NaN is a value not given.
Findings search_formula(const Problem *problem, const double *start, const Job *job);
