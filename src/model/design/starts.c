#include "model/design/starts.h"

#include "base/isa.h"
#include "base/number.h"
#include "expr/scanner.h"
#include "model/design/terms.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

const char *const statistic_names[] = {"mean", "median", "sd", "min", "max", NULL};

static const Expr *same_variable(ExprPool *pool, Symbol symbol, G_GNUC_UNUSED void *data) {
    return expr_variable(pool, symbol);
}

// The symbol is named as in "mean(x)".
static bool add_summary(Starts *starts, const Design *design, Symbol symbol, GError **error) {
    const char *bracket = strchr(symbol.name, '(');
    g_autofree char *name = g_strndup(bracket + 1, strlen(bracket) - 2);
    ColumnSummary summary = {.symbol = symbol};
    while (!g_str_has_prefix(symbol.name, statistic_names[summary.statistic])) {
        summary.statistic++;
    }
    const Expr *typed = expr_variable(design->plan->pool, (Symbol){name, true});
    const Expr *column = terms_resolve(design->plan, typed, NULL, design->table, error);
    if (!column || !expr_is_variable(column, &symbol)) {
        return false;
    }
    summary.source = plan_use_source(design->plan, symbol.name);
    g_array_append_val(starts->summaries, summary);
    return true;
}

Starts *starts_new(const Design *design, const Model *model, GError **error) {
    ExprPool *pool = design->plan->pool;
    const size_t count = model->parameters->len;
    Starts *starts = g_new(Starts, 1);
    *starts =
        (Starts){g_new0(const Expr *, count), g_array_new(FALSE, FALSE, sizeof(ColumnSummary)),
                 NULL, g_strndup(model->text, model->starts_at), g_new0(char *, count + 1)};
    g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(Symbol));
    g_autofree const Expr **outputs = g_new(const Expr *, count);
    for (size_t j = 0; j < count; j++) {
        const Parameter *parameter = &g_array_index(model->parameters, Parameter, j);
        starts->spellings[j] = g_strdup(parameter->spelling);
        starts->values[j] =
            parameter->start ? expr_substitute(pool, parameter->start, same_variable, NULL) : NULL;
        outputs[j] = starts->values[j] ? starts->values[j] : expr_number(pool, NAN);
        g_autoptr(GArray) symbols = expr_symbols(outputs[j]);
        for (guint i = 0; i < symbols->len; i++) {
            const Symbol symbol = g_array_index(symbols, Symbol, i);
            if (symbols_contain(used, symbol)) {
                continue;
            }
            if (!add_summary(starts, design, symbol, error)) {
                starts_free(starts);
                return NULL;
            }
            g_array_append_val(used, symbol);
        }
    }
    starts->program = used->len
                          ? program_compile(outputs, count, (const Symbol *)(void *)used->data,
                                            used->len, used->len)
                          : NULL;
    return starts;
}

void starts_free(Starts *starts) {
    g_free(starts->values);
    g_array_unref(starts->summaries);
    g_clear_pointer(&starts->program, program_free);
    g_free(starts->formula_text);
    g_strfreev(starts->spellings);
    g_free(starts);
}

static double summarise(const Design *design, const ColumnSummary *summary) {
    const Column *column = design->bindings[summary->source].column;
    const size_t rows = design->rows;
    g_autofree double *values = g_new(double, rows);
    for (size_t i = 0; i < rows; i++) {
        values[i] = column->levels ? NAN : column->values[design_table_row(design, i)];
    }
    switch (summary->statistic) {
    case STATISTIC_MEAN:
        return gsl_stats_mean(values, 1, rows);
    case STATISTIC_MEDIAN:
        return column->levels ? NAN : gsl_stats_median(values, 1, rows);
    case STATISTIC_SD:
        return gsl_stats_sd(values, 1, rows);
    case STATISTIC_MIN:
        return gsl_stats_min(values, 1, rows);
    default:
        return gsl_stats_max(values, 1, rows);
    }
}

bool starts_evaluate(Design *design, GError **error) {
    const Starts *starts = design->plan->starts;
    const size_t count = design->coefficient_count, inputs = starts->summaries->len;
    design->start = g_new(double, count);
    g_autofree double *numbers = g_new(double, inputs + count * MOST_LANES);
    g_autofree double **places = g_new(double *, inputs + count);
    for (size_t k = 0; k < inputs; k++) {
        places[k] = numbers + k;
        numbers[k] = summarise(design, &g_array_index(starts->summaries, ColumnSummary, k));
    }
    for (size_t j = 0; j < count; j++) {
        places[inputs + j] = numbers + inputs + j * MOST_LANES;
        if (!starts->values[j] || !expr_is_number(starts->values[j], places[inputs + j])) {
            *places[inputs + j] = NAN;
        }
    }
    if (starts->program) {
        g_autoptr(Machine) machine = machine_new(starts->program);
        machine_run(machine, (const double *const *)places, places + inputs, 1);
    }
    for (size_t j = 0; j < count; j++) {
        design->start[j] = *places[inputs + j];
        if (starts->values[j] && !isfinite(design->start[j])) {
            return fail(error, "the start of %s is not a finite number in %s", design->names[j],
                        design->table->path);
        }
    }
    // A parameter that is fixed needs no search.
    const Bounds bounds = design_bounds(design);
    for (size_t j = 0; j < count; j++) {
        design->start[j] = bounds_fix(&bounds, j) ? bounds.low[j] : design->start[j];
    }
    bounds_project(&bounds, design->start);
    return true;
}

char *design_text_starting_at(const Design *design, const double *start) {
    const Starts *starts = design->plan->starts;
    bool is_as_typed = !starts || !starts->program;
    for (size_t j = 0; starts && j < design->coefficient_count; j++) {
        is_as_typed &= start[j] == design->start[j];
    }
    GString *text = g_string_new(is_as_typed ? design->text : starts->formula_text);
    for (size_t j = 0; !is_as_typed && j < design->coefficient_count; j++) {
        g_string_append_printf(text, " %s=%s", starts->spellings[j], number_exact(start[j]).text);
    }
    return g_string_free(text, FALSE);
}
