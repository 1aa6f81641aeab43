// A seeded search for the lowest minimum of a formula, with no penalty. Private to src/problem.
#pragma once

#include "problem/optimum/check.h"

// Where a descent came to rest.
typedef struct {
    double *coefficients; // NULL if there is none
    double cost;          // the mean over the rows; infinite if there is none
    char *fault;          // why it is no minimum, or NULL
} Landing;

void landing_clear(Landing *landing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Landing, landing_clear)

// Descends from these coefficients as far as it goes, and checks what it finds.
Landing search_below(Marquardt *fit, const double *coefficients);

typedef struct {
    Landing lowest;
    bool is_doubtful; // there are several minima, and this one leaves a plain pattern
} Findings;

// `start` is tried first, and is preferred among minima that fit alike; NaN is a value not given.
Findings search_formula(const Problem *problem, const double *start, const Job *job);

// Replaces each NaN of `start` with a round number, from which a descent leads to the lowest point.
void search_round_start(const Problem *problem, const double *lowest, bool is_minimum, double *start);
