// Applies `where` and `weights` to a design's rows. Private to src/model.
#pragma once

#include "model/design/plan.h"

// Drops the usable rows that are marked, and returns how many they are.
size_t rows_drop(Design *design, const bool *dropped);

// Keeps the rows where the plan's condition holds.
bool rows_apply_where(Design *design, GError **error);

// Gives the usable rows their weights, and drops those that have none or zero. Fails, naming the
// line, on a weight that is negative or not finite.
bool rows_apply_weights(Design *design, GError **error);
