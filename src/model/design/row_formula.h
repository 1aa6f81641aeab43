// The expression of `where` or `weights`, compiled once and run on the rows of any table.
// Private to src/model.
#pragma once

#include "model/clauses.h"
#include "table/table.h"

typedef struct RowFormula RowFormula;

// `command` begins its errors, and is not copied.
RowFormula *row_formula_new(const char *command, const char *text, const Clauses *clauses,
                            GError **error);
void row_formula_free(RowFormula *formula);

// The command with its expression.
const char *row_formula_text(const RowFormula *formula);

// Gives a value for each of `count` rows: those that are listed, or the first if `rows` is NULL.
// It sets `missing` for a row that lacks a value which the formula uses.
bool row_formula_run(const RowFormula *formula, const Table *table, const size_t *rows,
                     size_t count, double *values, bool *missing, GError **error);

// The fault that a column has within those rows, or NULL.
char *column_fault_in(const Table *table, const Column *column, const size_t *rows, size_t count);
