// The direct methods that find an optimum. Private to src/problem.
#pragma once

#include "problem/build.h"

typedef struct {
    ScaleKind scale; // the one under which the first two work, so that no scale changes the optimum
    // Leaves in theta a fit from whose residuals the noise can be judged, and a search can begin.
    void (*fit_roughly)(const Problem *view, double *theta, const Job *job);
    // Both move theta: to the lowest minimum, and to the one that it lies above.
    Minimum (*find_lowest)(const Problem *view, double *theta, const Job *job);
    Minimum (*find_below)(const Problem *problem, double *theta, const Job *job);
} DirectMethod;

extern const DirectMethod direct_for_terms, direct_for_formula, direct_for_surface;
const DirectMethod *direct_method(const Problem *problem);

// Fills in the reference, but for its theta. It may change the view, and completes its `anchor`.
bool optimum_find(Problem *view, Reference *reference, const Job *job, GError **error);

// Replaces the values that a formula's `anchor` lacks with round ones near theta.
void optimum_choose_anchor(const Problem *problem, const double *theta, bool is_minimum);
