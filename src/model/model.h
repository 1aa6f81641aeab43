// A model as typed, before it meets any table: `y ~ terms` or `y = formula with starts`.
#pragma once

#include "model/clauses.h"

enum { MOST_TERMS = 1000, MOST_PARAMETERS = 250 };

typedef struct Model Model;

// Under a copy of the clauses. A NULL text is the default model, which depends on the table.
Model *model_new(const char *text, const Clauses *clauses, GError **error);
// The same with no clauses.
Model *model_parse(const char *text, GError **error);
Model *model_ref(Model *model);
void model_unref(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_unref)

// These two take NULL for the default model with no clauses. The default model has no text.
const char *model_text(const Model *model);
const Clauses *model_clauses(const Model *model);
