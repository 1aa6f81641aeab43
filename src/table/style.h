// How each column writes its numbers: the decimal mark, thousands and any unit.
#pragma once

#include "table/dialect.h"
#include "table/sample.h"

// Sets the dialect's styles from the records from `first_row` on. `decimal` is the option, or 0.
void style_columns(Dialect *dialect, const Sample *sample, size_t first_row, char decimal);
