// Expressions and numbers as C99 in float.
#pragma once

#include "base/number.h"
#include "expr/expr.h"

// The shortest literal of the nearest float, such as 0.1f; past the range of floats, INFINITY.
NumberText c_float(double value);

// Gives the C text of a variable: a name, or an element of an array. The caller frees it.
typedef char *ExprNamer(Symbol symbol, void *data);

// Indented statements that assign each expression to its target. They need math.h and firmware's
// real.h, and may declare constants called t1, t2, ...
char *expr_c_statements(const Expr *const *exprs, const char *const *targets, size_t count,
                        ExprNamer *namer, void *data);
