#pragma once

#include "problem/core.h"

// Finds whether the loss is smooth, convex and a function of the residual alone. A typed loss is
// probed around some rows' targets, which must be stored as they are.
void loss_shape_find(Problem *problem);
