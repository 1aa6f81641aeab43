// Ties a plan to the rows of one table.
// Private to src/model.
#pragma once

#include "model/design/plan.h"

// Finds the sources' columns and the usable rows. Without `needs_target`, only those that predict
// have to be there.
bool rows_bind(Design *design, bool needs_target, GError **error);

// Gives each text source the labels that its usable rows have. For a plan that is being made.
void rows_find_labels(Design *design);

// Matches the table's text to the plan's labels. Fails on one that the plan does not have.
bool rows_match_labels(Design *design, bool needs_target, GError **error);

// Finds the target's two values. For a plan that is being made.
bool rows_find_classes(Design *design, GError **error);

// Each fails, naming the line and the term, where a value is not finite.
bool rows_check_values(const Design *design, bool needs_target, const Job *job, GError **error);
bool rows_check_start(const Design *design, const Job *job, GError **error);
