// Private to src/problem.
#pragma once

#include "problem/problem.h"

// The mean cost of the best constant prediction.
double baseline_cost(const Problem *problem);
