// What a typed loss would be if each row had the prediction that suits it best. A constant in the
// loss moves that, and must not move any verdict. Private to src/problem.
#pragma once

#include "problem/optimum/reference.h"

// Sets `perfect` and `near_perfect`, unless some row's cost has no lower bound. The loss
// must be finite at theta.
void perfect_fit_find(const Problem *problem, Reference *reference, const double *theta,
                      const Job *job);
