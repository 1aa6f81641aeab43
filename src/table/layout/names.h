// Gives each column a name of its own, and its unit. Private to src/table.
#pragma once

#include "table/layout/dialect.h"
#include "table/layout/layout.h"

// `chosen` is the option names=, or NULL.
void names_give(Dialect *dialect, const Layout *layout, char *const *chosen);
