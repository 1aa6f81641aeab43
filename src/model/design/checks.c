// Passes over a design's values that find what cannot be fitted, and say where it is.
#include "base/number.h"
#include "model/design/usable_rows.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_VALUES_QUOTED = 4 };

static size_t first_not_finite(const double *values, size_t count) {
    size_t i = 0;
    while (i < count && isfinite(values[i])) {
        i++;
    }
    return i;
}

// "line 3 of a.csv: WHAT where x is -1".
static char *describe_row(const Design *design, size_t row, const char *what, const Expr *expr) {
    const size_t table_row = design_table_row(design, row);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "line %zu of %s: %s", table_line(design->table, table_row),
                    design->table->path, what);
    g_autoptr(GArray) symbols = expr_symbols(expr);
    for (size_t i = 0, quoted = 0; i < symbols->len && quoted < MOST_VALUES_QUOTED; i++) {
        const Symbol symbol = g_array_index(symbols, Symbol, i);
        const Column *column = symbol.quoted ? table_find(design->table, symbol.name) : NULL;
        if (column && !column->levels) {
            g_string_append_printf(text, "%s %s is %s", quoted++ ? "," : " where", column->name,
                                   number_brief(column->values[table_row], 6).text);
        }
    }
    return g_string_free(text, FALSE);
}

static const char *flaw(double value) {
    return isnan(value) ? "undefined" : "infinite";
}

static bool fail_value(const Design *design, size_t index, size_t row, double found,
                       GError **error) {
    const DesignPlan *plan = design->plan;
    const PlanValue *value = plan_value(plan, index);
    const bool is_class = plan->maps_classes && index == plan->values->len - 1;
    g_autofree char *what = is_class
                                ? g_strdup_printf("%s is neither %s nor %s", value->name,
                                                  design->class_names[0], design->class_names[1])
                                : g_strdup_printf("%s is %s", value->name, flaw(found));
    g_autofree char *where = describe_row(design, row, what, value->expr);
    return fail(error, "%s; change the model or the row", where);
}

// The values that are not simply a column or a finite number.
static GArray *doubtful_values(const DesignPlan *plan, bool needs_target) {
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(size_t));
    const size_t target = plan->values->len - 1;
    for (size_t j = 0; j < target + needs_target; j++) {
        const PlanValue *value = plan_value(plan, j);
        double number = 0;
        if (value->from == FROM_PROGRAM || (j == target && plan->maps_classes) ||
            (expr_is_number(value->expr, &number) && !isfinite(number))) {
            g_array_append_val(indices, j);
        }
    }
    return indices;
}

static bool carry_on(const Design *design, size_t first, const Job *job, GError **error) {
    job_progress(job, "checking the model", (double)first / (double)design->rows);
    return job_continues(job, error);
}

bool rows_check_values(const Design *design, bool needs_target, const Job *job, GError **error) {
    g_autoptr(GArray) doubtful = doubtful_values(design->plan, needs_target);
    if (doubtful->len == 0) {
        return true;
    }
    g_autoptr(DesignReader) reader = design_reader_new(design);
    for (size_t first = 0; first < design->rows; first += PROGRAM_BLOCK) {
        const DesignBlock block = design_read(reader, first);
        for (size_t k = 0; k < doubtful->len; k++) {
            const size_t j = g_array_index(doubtful, size_t, k);
            const double *values =
                j < design->input_count + design->extra_count ? block.inputs[j] : block.target;
            const size_t bad = first_not_finite(values, block.count);
            if (bad < block.count) {
                return fail_value(design, j, first + bad, values[bad], error);
            }
        }
        if (!carry_on(design, first, job, error)) {
            return false;
        }
    }
    return true;
}

static bool fail_start(const Design *design, size_t output, size_t row, double found,
                       GError **error) {
    g_autofree char *what = output == 0
                                ? g_strdup_printf("at its start the formula is %s", flaw(found))
                                : g_strdup_printf("at its start the formula's slope by %s is %s",
                                                  design->names[output - 1], flaw(found));
    g_autofree char *where = describe_row(design, row, what, design->plan->formula);
    return fail(error, "%s; change the formula or the values after `with`", where);
}

bool rows_check_start(const Design *design, const Job *job, GError **error) {
    const size_t count = design->coefficient_count;
    if (first_not_finite(design->start, count) < count) {
        return true;
    }
    g_autoptr(DesignReader) reader = design_reader_new(design);
    g_auto(ModelPass) pass = model_pass_new(&design->hypothesis);
    double predictions[PROGRAM_BLOCK];
    for (size_t first = 0; first < design->rows; first += PROGRAM_BLOCK) {
        const DesignBlock block = design_read(reader, first);
        model_predict(&pass, design->start, block.inputs, block.count, predictions, true);
        for (size_t j = 0; j <= count; j++) {
            const double *values = j == 0 ? predictions : pass.derivatives[j - 1];
            const size_t bad = first_not_finite(values, block.count);
            if (bad < block.count) {
                return fail_start(design, j, first + bad, values[bad], error);
            }
        }
        if (!carry_on(design, first, job, error)) {
            return false;
        }
    }
    return true;
}

// Fails on a third.
static bool find_two_values(const Design *design, double *values, size_t *count, GError **error) {
    g_autoptr(DesignReader) reader = design_reader_new(design);
    for (size_t first = 0; first < design->rows; first += PROGRAM_BLOCK) {
        const DesignBlock block = design_read(reader, first);
        for (size_t i = 0; i < block.count; i++) {
            const double value = block.target[i];
            if ((value == values[0]) | (value == values[1])) {
                continue;
            }
            if (*count == 2) {
                return fail(error,
                            "line %zu of %s: this loss needs a target of two classes, but %s is %s "
                            "after %s and %s; name another with `model`, or compare: (y > 0) ~ x",
                            table_line(design->table, design_table_row(design, first + i)),
                            design->table->path, design->target_name, number_brief(value, 6).text,
                            number_brief(values[0], 6).text, number_brief(values[1], 6).text);
            }
            values[(*count)++] = value;
        }
    }
    return true;
}

bool rows_find_classes(Design *design, GError **error) {
    double values[2] = {NAN, NAN};
    size_t count = 0;
    if (!find_two_values(design, values, &count, error)) {
        return false;
    }
    if (count == 1 && values[0] != 0 && values[0] != 1) {
        return fail(error, "this loss needs a target of two classes, but %s is always %s",
                    design->target_name, number_brief(values[0], 6).text);
    }
    DesignPlan *plan = design->plan;
    plan->maps_classes = true;
    plan->classes[0] = count == 2 ? fmin(values[0], values[1]) : 0;
    plan->classes[1] = count == 2 ? fmax(values[0], values[1]) : 1;
    for (size_t k = 0; k < 2; k++) {
        design->class_names[k] = g_strdup(number_exact(plan->classes[k]).text);
    }
    return true;
}
