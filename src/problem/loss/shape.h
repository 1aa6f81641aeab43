// Private to src/problem.
#pragma once

#include "problem/problem.h"

// Finds whether the loss is smooth, convex and a function of the residual alone. A typed loss is
// probed around some rows' targets.
bool loss_shape_find(Problem *problem, GError **error);
