#pragma once

#include "problem/core.h"

// Leaves out terms that are constant or made up of earlier ones, and says so. It takes a summary
// whose factor has every term, and whose constant terms have an infinite size.
bool dependence_resolve(Problem *problem, GError **error);
