// A model as typed, before it meets any table: `y ~ terms` or `y = formula with starts`.
#pragma once

#include "base/error.h"

enum { MOST_TERMS = 1000, MOST_PARAMETERS = 250 };

typedef struct Model Model;

Model *model_parse(const char *text, GError **error);
Model *model_ref(Model *model);
void model_unref(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_unref)

const char *model_text(const Model *model);
