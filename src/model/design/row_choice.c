#include "model/design/row_choice.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

size_t rows_drop(Design *design, const bool *dropped) {
    const size_t before = design->rows;
    if (before == 0 || !memchr(dropped, true, before)) {
        return 0;
    }
    size_t *kept = design->kept ? design->kept : g_new(size_t, before);
    design->rows = 0;
    for (size_t row = 0; row < before; row++) {
        kept[design->rows] = design_table_row(design, row);
        if (design->weights) {
            design->weights[design->rows] = design->weights[row];
        }
        design->rows += !dropped[row];
    }
    design->kept = kept;
    return before - design->rows;
}

static void note_missing(Design *design, size_t missing, size_t total, const char *command) {
    if (missing > 0) {
        g_ptr_array_add(design->notes,
                        g_strdup_printf("left out %s of %s rows with a missing value in `%s`",
                                        number_count(missing).text, number_count(total).text,
                                        command));
    }
}

bool rows_apply_where(Design *design, GError **error) {
    const RowFormula *where = design->plan->where;
    const size_t total = design->rows;
    if (!where) {
        return true;
    }
    g_autofree double *holds = g_new(double, total);
    g_autofree bool *dropped = g_new0(bool, total);
    if (!row_formula_run(where, design->table, NULL, total, holds, dropped, error)) {
        return false;
    }
    size_t missing = 0;
    for (size_t row = 0; row < total; row++) {
        missing += dropped[row];
        dropped[row] |= holds[row] == 0 || isnan(holds[row]);
    }
    design->excluded = rows_drop(design, dropped) - missing;
    note_missing(design, missing, total, "where");
    return true;
}

bool rows_apply_weights(Design *design, GError **error) {
    const RowFormula *formula = design->plan->weights;
    const size_t total = design->rows;
    if (!formula) {
        return true;
    }
    design->weights = g_new(double, MAX(total, 1));
    g_autofree bool *dropped = g_new0(bool, total);
    if (!row_formula_run(formula, design->table, design->kept, total, design->weights, dropped,
                         error)) {
        return false;
    }
    size_t missing = 0;
    for (size_t row = 0; row < total; row++) {
        const double weight = design->weights[row];
        if (!dropped[row] && !(weight >= 0 && isfinite(weight))) {
            return fail(error,
                        "line %zu of %s: `%s` is %s, but a weight is a finite number, 0 or more; "
                        "change the weights, or leave the row out with `where`",
                        table_line(design->table, design_table_row(design, row)),
                        design->table->path, row_formula_text(formula),
                        isnan(weight)   ? "undefined"
                        : isinf(weight) ? "infinite"
                                        : number_brief(weight, 6).text);
        }
        missing += dropped[row];
        dropped[row] |= weight == 0;
    }
    design->excluded += rows_drop(design, dropped) - missing;
    note_missing(design, missing, total, "weights");
    return true;
}
