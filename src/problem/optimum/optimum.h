// The reference optimum, found by direct methods.
#pragma once

#include "problem/core.h"

// The coordinates in which optimum_of_rows wants the problem: it is the same under every scale.
ScaleKind optimum_scale(const Problem *problem);

// Both set `best`, and the core's best_coefficients or no_optimum.
// The first also settles Huber's delta, and the baseline.
bool optimum_of_rows(Problem *problem, const Job *job, GError **error);
void optimum_of_surface(Problem *problem);

// Moves theta to the minimum that it lies above, and returns J there.
double optimum_below(const Problem *problem, double *theta, const Job *job);
double optimum_below_on_surface(const Problem *problem, double *theta);

// Sets `start`. Fails, naming the line, if the loss is not finite there.
bool optimum_choose_start(Problem *problem, GError **error);
