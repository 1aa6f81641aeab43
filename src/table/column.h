#pragma once

#include "table/layout/dialect.h"
#include "table/levels.h"

// Once all its rows are in, makes a column that holds words either text or, if it is mostly
// numbers, numeric with a fault. False if memory is short.
bool column_settle(Table *table, size_t index, Levels *levels, const Dialect *dialect);

// Warns of a text column if a fifth of its cells or more are much like numbers.
void column_warn_of_text(const Table *table, const Column *column, Dialect *dialect);

// Whether a settled column holds an instrument's settings, or a part of the rows' stamp.
bool column_is_aside(const Table *table, size_t index, const Dialect *dialect);
