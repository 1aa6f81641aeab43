#pragma once

#include "table/sample.h"
#include "table/table.h"

// `text` split by the separator that the options name, or else by the one that makes the best
// table of it. NULL if it cannot be told whether commas separate or mark decimals.
Sample *separator_choose(Span text, const TableOptions *options);
