#include "model/design/row_formula.h"

#include "base/number.h"
#include "expr/program.h"
#include "linalg/matrix.h"

#include <math.h>
#include <string.h>

// A column's number, or with a label, 1 where the column has that text and else 0.
typedef struct {
    char *column, *label;
} Input;

struct RowFormula {
    const char *command;
    char *text;
    Program *program;
    Input *inputs;
    size_t input_count;
};

RowFormula *row_formula_new(const char *command, const char *text, const Clauses *clauses,
                            GError **error) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    const Expr *expr =
        clauses_define_lets(clauses, pool, NULL, error) ? expr_parse(pool, text, error) : NULL;
    if (!expr) {
        g_prefix_error(error, "in `%s`: ", command);
        return NULL;
    }
    g_autoptr(GArray) used = expr_symbols(expr);
    const Symbol *symbols = (const Symbol *)(void *)used->data;
    RowFormula *formula = g_new(RowFormula, 1);
    *formula = (RowFormula){command, g_strjoin(" ", command, text, NULL),
                            program_compile(&expr, 1, symbols, used->len, 0),
                            g_new0(Input, used->len), used->len};
    for (size_t k = 0; k < used->len; k++) {
        Input *input = &formula->inputs[k];
        if (!symbol_tests_label(symbols[k], &input->column, &input->label)) {
            input->column = g_strdup(symbols[k].name);
        }
    }
    return formula;
}

void row_formula_free(RowFormula *formula) {
    for (size_t k = 0; k < formula->input_count; k++) {
        g_free(formula->inputs[k].column);
        g_free(formula->inputs[k].label);
    }
    g_free(formula->inputs);
    program_free(formula->program);
    g_free(formula->text);
    g_free(formula);
}

const char *row_formula_text(const RowFormula *formula) {
    return formula->text;
}

char *column_fault_in(const Table *table, const Column *column, const size_t *rows, size_t count) {
    if (!column->fault || !rows) {
        return g_strdup(column->fault);
    }
    g_autoptr(Table) part =
        table_gather((Table *)table, g_memdup2(rows, count * sizeof *rows), count);
    return g_strdup(part->columns[column - table->columns].fault);
}

// An input with its column in one table.
typedef struct {
    const Column *column;
    const char *label;
    double number; // what the label is in a column of numbers
} BoundInput;

static bool label_as_number(const char *label, double *number) {
    const bool is_true = g_ascii_strcasecmp(label, "true") == 0;
    *number = is_true;
    return is_true || g_ascii_strcasecmp(label, "false") == 0 || number_parse(label, number);
}

static bool bind_input(const Input *input, const Table *table, const size_t *rows, size_t count,
                       BoundInput *bound, GError **error) {
    const Column *column = table_require(table, input->column, error);
    if (!column) {
        return false;
    }
    g_autofree char *fault = column_fault_in(table, column, rows, count);
    if (fault) {
        return fail(error, "%s", fault);
    }
    *bound = (BoundInput){column, input->label, NAN};
    return !input->label || column->levels || column->missing == table->rows ||
           label_as_number(input->label, &bound->number) ||
           fail(error, "'%s' holds numbers, so it is never \"%s\"", column->name, input->label);
}

// A table may have far more labels than these rows do, so each is read where it is met.
static bool read_cell(const BoundInput *input, size_t row, double *value, GError **error) {
    const Column *column = input->column;
    *value = column->values[row];
    if (isnan(*value)) {
        return true;
    }
    const char *text = column->levels ? column->levels[(size_t)*value] : NULL;
    if (input->label) {
        *value = text ? g_str_equal(text, input->label) : *value == input->number;
        return true;
    }
    return !text || number_parse(text, value) ||
           fail(error, "'%s' is text; compare it with text in quotes, as in %s == \"%s\"",
                column->name, column->name, text);
}

// The word after == that names no column is most likely a label that lacks its quotes.
static void advise_quotes(const RowFormula *formula, const Table *table, size_t unknown,
                          GError **error) {
    const Input *input = &formula->inputs[unknown];
    const Column *before = unknown > 0 ? table_find(table, input[-1].column) : NULL;
    if (before && before->levels && !input[-1].label && !table_find(table, input->column)) {
        g_clear_error(error);
        (void)fail(error, "there is no column '%s'; put text in quotes, as in %s == \"%s\"",
                   input->column, before->name, input->column);
    }
}

static bool run(const RowFormula *formula, const Table *table, const size_t *rows, size_t count,
                double *values, bool *missing, GError **error) {
    const size_t input_count = formula->input_count;
    g_autofree BoundInput *inputs = g_new(BoundInput, input_count);
    g_autofree const double **arguments = g_new(const double *, input_count);
    g_auto(Matrix) blocks = matrix_new(input_count + 1, PROGRAM_BLOCK);
    for (size_t k = 0; k < input_count; k++) {
        if (!bind_input(&formula->inputs[k], table, rows, count, &inputs[k], error)) {
            advise_quotes(formula, table, k, error);
            return false;
        }
        arguments[k] = matrix_row(&blocks, k);
    }
    g_autoptr(Machine) machine = machine_new(formula->program);
    double *results = matrix_row(&blocks, input_count);
    for (size_t first = 0; first < count; first += PROGRAM_BLOCK) {
        const size_t size = MIN(count - first, PROGRAM_BLOCK);
        for (size_t k = 0; k < input_count; k++) {
            double *cell = matrix_row(&blocks, k);
            for (size_t i = first; i < first + size; i++, cell++) {
                if (!read_cell(&inputs[k], rows ? rows[i] : i, cell, error)) {
                    return false;
                }
                missing[i] |= isnan(*cell) != 0;
            }
        }
        machine_run(machine, arguments, &results, size);
        memcpy(values + first, results, size * sizeof *values);
    }
    return true;
}

bool row_formula_run(const RowFormula *formula, const Table *table, const size_t *rows,
                     size_t count, double *values, bool *missing, GError **error) {
    if (!run(formula, table, rows, count, values, missing, error)) {
        g_prefix_error(error, "in `%s`: ", formula->command);
        return false;
    }
    return true;
}
