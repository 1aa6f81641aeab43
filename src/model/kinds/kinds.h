// The kinds of model. Private to src/model.
#pragma once

#include "model/hypothesis.h"

// Input j is coefficient j's term.
Hypothesis hypothesis_of_terms(size_t count);

// `symbols` are the coefficients, then the inputs.
Hypothesis hypothesis_of_formula(ExprPool *pool, const Expr *formula, const Symbol *symbols,
                                 size_t coefficient_count, size_t input_count);

// A function of its one or two coefficients alone.
Hypothesis hypothesis_of_surface(ExprPool *pool, const Expr *height, const Symbol *axes,
                                 size_t count);

// Goes backward through a model of one output, by its derivatives.
void backward_by_derivatives(const ModelPass *pass, const double *slopes, double *gradient);
