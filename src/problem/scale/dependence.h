// Private to src/problem.
#pragma once

#include "problem/problem.h"

// Leaves out terms that are constant or made up of earlier ones, and says so. It takes a summary
// whose factor, if any, has every term, and whose constant terms have an infinite size.
bool dependence_resolve(Problem *problem, GError **error);
