// Private to src/problem.
#pragma once

#include "problem/problem.h"

// Replaces each NaN of a formula's `start` with a round number near the point, from which a descent
// leads back to it if it is a minimum.
void round_start(const Problem *problem, const double *point, bool is_minimum, double *start);
