// Where a descent on a formula comes to rest. Private to src/problem.
#pragma once

#include "problem/optimum/check.h"

// Iterations: for a first look, within a search, and for the answer.
enum { GLANCE_ITERATIONS = 25, SEARCH_ITERATIONS = 200, MOST_ITERATIONS = 2000 };

typedef struct {
    double *coefficients; // NULL if there is none
    double cost;          // the mean over the rows; infinite if there is none
    char *fault;          // why it is no minimum, or NULL
} Landing;

// Descends from these coefficients, and checks what it finds. See check_formula for the rank.
Landing landing_below(Marquardt *fit, const double *from, int iterations, size_t usual_rank);
void landing_clear(Landing *landing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Landing, landing_clear)
