// How each column writes its cells: the decimal mark, thousands, dates. Private to src/table.
#pragma once

#include "table/layout/dialect.h"
#include "table/layout/shape.h"

void style_columns(Dialect *dialect, const RowShape *shape, const Record *rows,
                   const TableOptions *options);
