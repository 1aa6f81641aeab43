// The direct methods that find an optimum. Private to src/problem.
#pragma once

#include "problem/build.h"

// Both fill in the reference, but for its theta. The first takes a view that it may change.
bool optimum_of_rows(Problem *view, Reference *reference, const Job *job, GError **error);
void optimum_of_surface(const Problem *problem, Reference *reference);

// Moves theta to the minimum that it lies above, and returns J there.
double optimum_below(const Problem *problem, double *theta, const Job *job);
double optimum_below_on_surface(const Problem *problem, double *theta);
