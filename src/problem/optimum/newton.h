// Private to src/problem.
#pragma once

#include "problem/problem.h"

// Moves theta to a minimum of any model and loss, and returns J there. A linear model's coordinates
// should be of like size.
double newton_minimise(const Problem *problem, double *theta, const Job *job);
