// Reads `ellipsoid(x, y, z)` and its like. Private to src/model.
#pragma once

#include "expr/scanner.h"

// Whether a model that begins here is a shape.
bool shape_is_at(const Scanner *scanner);

// Reads all the text, and returns the linear model that it stands for.
char *shape_spell_out(ExprPool *pool, Scanner *scanner, int *axes, GError **error);
