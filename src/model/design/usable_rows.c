#include "model/design/usable_rows.h"

#include "base/number.h"
#include "model/design/row_choice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_needed(const Source *source, bool needs_target) {
    return source->predicts || needs_target;
}

static bool check_unit(const Design *design, size_t index, const Column *column, GError **error) {
    const Column *fitted = design->origin ? design->origin->bindings[index].column : NULL;
    return !column || !column->unit || !fitted || !fitted->unit ||
           g_str_equal(column->unit, fitted->unit) ||
           fail(error, "%s has %s in %s, but the model has it in %s, from %s; convert one of them",
                design->table->path, column->name, column->unit, fitted->unit,
                design->origin->table->path);
}

static bool bind_column(Design *design, size_t index, bool needs_target, GError **error) {
    const Source *source = plan_source(design->plan, index);
    const Column *column = table_find(design->table, source->name);
    if (!check_unit(design, index, column, error)) {
        return false;
    }
    if (!is_needed(source, needs_target)) {
        const bool usable = column && !column->fault && (!column->levels || source->labels);
        design->bindings[index].column = usable ? column : NULL;
        return true;
    }
    if (!column) {
        return fail(error, "%s has no column '%s', which the model uses", design->table->path,
                    source->name);
    }
    g_autofree char *fault = column_fault_in(design->table, column, design->kept, design->rows);
    if (fault) {
        return fail(error, "%s", fault);
    }
    design->bindings[index].column = column;
    if (source->predicts) {
        design->predictors[design->predictor_count++] = column;
    }
    return true;
}

static void keep_whole_rows(Design *design, const GPtrArray *gappy) {
    const size_t total = design->rows;
    g_autofree bool *missing = g_new0(bool, total);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < gappy->len; i++) {
        const Column *column = gappy->pdata[i];
        for (size_t row = 0; row < total; row++) {
            missing[row] |= isnan(column->values[design_table_row(design, row)]) != 0;
        }
        if (i < 5) {
            g_string_append_printf(names, "%s%s", i ? ", " : "", i < 4 ? column->name : "...");
        }
    }
    if (rows_drop(design, missing) == 0) {
        return;
    }
    g_ptr_array_add(design->notes,
                    g_strdup_printf("left out %s of %s rows with a missing value in %s",
                                    number_count(total - design->rows).text,
                                    number_count(total).text, names->str));
}

bool rows_bind(Design *design, bool needs_target, GError **error) {
    const size_t count = design->plan->sources->len;
    design->bindings = g_new0(Binding, count);
    design->predictors = g_new0(const Column *, count);
    design->rows = design->table->rows;
    if (needs_target && !rows_apply_where(design, error)) {
        return false;
    }
    g_autoptr(GPtrArray) gappy = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        if (!bind_column(design, i, needs_target, error)) {
            return false;
        }
        const Column *column = design->bindings[i].column;
        if (is_needed(plan_source(design->plan, i), needs_target) && column->missing > 0) {
            g_ptr_array_add(gappy, (gpointer)column);
        }
    }
    if (gappy->len > 0) {
        keep_whole_rows(design, gappy);
    }
    return !needs_target || rows_apply_weights(design, error);
}

static int compare_labels(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Sorted, so that the order of the rows never changes a coefficient.
static char **labels_in_use(const Design *design, const Column *column) {
    g_autofree bool *seen = g_new0(bool, column->level_count);
    char **labels = g_new0(char *, column->level_count + 1);
    size_t count = 0;
    for (size_t row = 0; row < design->rows; row++) {
        const size_t level = (size_t)column->values[design_table_row(design, row)];
        if (!seen[level]) {
            seen[level] = true;
            labels[count++] = g_strdup(column->levels[level]);
        }
    }
    qsort(labels, count, sizeof *labels, compare_labels);
    return labels;
}

void rows_find_labels(Design *design) {
    for (size_t i = 0; i < design->plan->sources->len; i++) {
        const Column *column = design->bindings[i].column;
        if (column->levels) {
            plan_source(design->plan, i)->labels = labels_in_use(design, column);
        }
    }
}

static double *level_codes(const Column *column, char **labels) {
    const size_t count = g_strv_length(labels);
    double *codes = g_new(double, column->level_count + 1);
    for (size_t k = 0; k < column->level_count; k++) {
        char **found = bsearch(&column->levels[k], labels, count, sizeof *labels, compare_labels);
        codes[k] = found ? (double)(found - labels) : NAN;
    }
    return codes;
}

// A table in which all of a column's labels look like numbers has read them as numbers.
static double numeric_label_code(char *const *labels, double value) {
    for (size_t k = 0; labels[k]; k++) {
        double number = 0;
        if (number_parse(labels[k], &number) && number == value) {
            return (double)k;
        }
    }
    return NAN;
}

double binding_value(const Binding *binding, const Source *source, size_t table_row) {
    const double value = binding->column ? binding->column->values[table_row] : NAN;
    if (!source->labels || isnan(value)) {
        return value;
    }
    return binding->codes ? binding->codes[(size_t)value]
                          : numeric_label_code(source->labels, value);
}

static bool check_labels(const Design *design, const Binding *binding, const Source *source,
                         GError **error) {
    const Column *column = binding->column;
    for (size_t row = 0; row < design->rows; row++) {
        const size_t table_row = design_table_row(design, row);
        if (source->labels && !isnan(binding_value(binding, source, table_row))) {
            continue;
        }
        const double value = column->values[table_row];
        return fail(error, "line %zu of %s: %s is '%s', %s", table_line(design->table, table_row),
                    design->table->path, column->name,
                    column->levels ? column->levels[(size_t)value] : number_exact(value).text,
                    source->labels ? "a label that the model was not fitted on"
                                   : "but the model needs a number");
    }
    return true;
}

bool rows_match_labels(Design *design, bool needs_target, GError **error) {
    for (size_t i = 0; i < design->plan->sources->len; i++) {
        const Source *source = plan_source(design->plan, i);
        Binding *binding = &design->bindings[i];
        if (!binding->column) {
            continue;
        }
        const bool is_text = binding->column->levels != NULL;
        if (is_text && source->labels) {
            binding->codes = level_codes(binding->column, source->labels);
        }
        if ((is_text || source->labels) && is_needed(source, needs_target) &&
            !check_labels(design, binding, source, error)) {
            return false;
        }
    }
    return true;
}
