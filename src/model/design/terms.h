// Gives the names in a model their columns, and turns terms into coefficients.
// Private to src/model.
#pragma once

#include "model/design/plan.h"
#include "model/model_parts.h"

// The last numeric column on the other numeric ones.
Model *terms_default_model(const Table *table, const Clauses *clauses, GError **error);

// A copy of a model's expression in the plan's pool, with each column under its name in the table.
// The model's `parameters` stay as they are.
const Expr *terms_resolve(DesignPlan *plan, const Expr *expr, const GArray *parameters,
                          const Table *table, GError **error);

// The terms of a linear model, as Term, with `.` written out and dropped and repeated ones gone.
GArray *terms_select(DesignPlan *plan, const Model *model, const Expr *target, const Table *table,
                     GPtrArray *notes, GError **error);

// Adds the intercept and the terms to the plan, a text column as an indicator for each label.
bool terms_add(DesignPlan *plan, const GArray *terms, bool has_intercept, GPtrArray *notes,
               GError **error);
