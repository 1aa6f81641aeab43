// What a typed loss would be if each row had the prediction that suits it best. A constant in the
// loss moves that, and must not move any verdict.
#pragma once

#include "problem/core.h"

// Sets `perfect` and the core's `near_perfect`, unless some row's cost has no lower bound. The loss
// must be finite at theta.
void perfect_fit_find(Problem *problem, const double *theta, const Job *job);
