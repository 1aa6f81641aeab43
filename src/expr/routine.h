// Expressions evaluated at one point at a time, in double or as their C text would in float.
#pragma once

#include "expr/expr.h"

// For one thread. The pool must outlive it.
typedef struct Routine Routine;

// Says where a variable's value will be whenever the routine runs.
typedef const double *VariablePlace(Symbol symbol, void *data);

Routine *routine_new(const Expr *const *outputs, size_t count, VariablePlace *place, void *data);
void routine_free(Routine *routine);

void routine_run(Routine *routine, bool in_float, double *outputs);
