#include "expr/c_text.h"
#include "firmware/fields.h"
#include "model/design/plan.h"
#include "problem/problem.h"

#include <math.h>
#include <string.h>

// In the plan's expressions a column is quoted and a formula's parameter is bare.
static char *name_in_model(Symbol symbol, void *data) {
    const Problem *problem = data;
    if (symbol.quoted) {
        return g_strdup_printf("row[%zu]",
                               plan_use_source(problem->task.design->plan, symbol.name));
    }
    for (size_t k = 0; k < problem->dimension; k++) {
        if (g_str_equal(problem->names[problem->coefficient_of[k]], symbol.name)) {
            return g_strdup_printf("b[%zu]", k);
        }
    }
    return g_strdup("0.0f");
}

static char *name_in_loss(Symbol symbol, void *data) {
    const Task *task = &((const Problem *)data)->task;
    if (!symbol.quoted && strlen(symbol.name) == 1 && strchr("rhy", symbol.name[0])) {
        return g_strdup(symbol.name);
    }
    size_t extra = 0;
    while (!g_str_equal(task->loss->columns[extra], symbol.name)) {
        extra++;
    }
    const PlanValue *value = plan_value(task->design->plan, task->design->input_count + extra);
    return g_strdup_printf("row[%zu]", value->index);
}

static const Expr *same_variable(ExprPool *pool, Symbol symbol, G_GNUC_UNUSED void *data) {
    return expr_variable(pool, symbol);
}

static char *prediction_code(const Problem *problem) {
    const DesignPlan *plan = problem->task.design->plan;
    g_autoptr(ExprPool) pool = expr_pool_new();
    g_autoptr(GPtrArray) exprs = g_ptr_array_new();
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);
    const Expr *formula =
        plan->formula ? expr_substitute(pool, plan->formula, same_variable, NULL) : NULL;
    if (formula) {
        g_ptr_array_add(exprs, (gpointer)formula);
        g_ptr_array_add(targets, g_strdup("h"));
    }
    for (size_t k = 0; k < problem->dimension; k++) {
        const size_t j = problem->coefficient_of[k];
        const Expr *expr = formula
                               ? expr_derivative(pool, formula, (Symbol){problem->names[j], false})
                               : plan_value(plan, j)->expr;
        g_ptr_array_add(exprs, (gpointer)expr);
        g_ptr_array_add(targets, g_strdup_printf("%s[%zu]", formula ? "slopes" : "term", k));
    }
    return expr_c_statements((const Expr **)exprs->pdata, (const char **)targets->pdata, exprs->len,
                             name_in_model, (void *)problem);
}

static char *target_code(const Problem *problem) {
    const DesignPlan *plan = problem->task.design->plan;
    g_autoptr(ExprPool) pool = expr_pool_new();
    const Expr *target =
        expr_substitute(pool, plan_value(plan, plan->values->len - 1)->expr, same_variable, NULL);
    if (plan->maps_classes && (plan->classes[0] != 0 || plan->classes[1] != 1)) {
        target = expr_equals(pool, target, expr_number(pool, plan->classes[1]));
    }
    return expr_c_statements(&target, (const char *[]){"y"}, 1, name_in_model, (void *)problem);
}

static char *column_list(const DesignPlan *plan) {
    GString *lines = g_string_new(NULL);
    for (size_t i = 0; i < plan->sources->len; i++) {
        const Source *source = plan_source(plan, i);
        g_autoptr(GString) line = g_string_new(NULL);
        g_string_printf(line, "row[%zu]  %s", i, source->name);
        for (size_t k = 0; source->labels && source->labels[k]; k++) {
            g_string_append_printf(line, "%s %zu for %s", k ? "," : ":", k, source->labels[k]);
        }
        form_append_comment(lines, line->str);
    }
    return g_string_free(lines, FALSE);
}

static char *coefficient_list(const Problem *problem) {
    GString *lines = g_string_new(NULL);
    for (size_t j = 0, k = 0; j < problem->coefficient_count; j++) {
        const bool kept = k < problem->dimension && problem->coefficient_of[k] == j;
        g_autofree char *line = g_strdup_printf("coefficients[%zu]  %s%s", j, problem->names[j],
                                                kept ? "" : " (left out of the fit, so 0)");
        form_append_comment(lines, line);
        k += kept;
    }
    return g_string_free(lines, FALSE);
}

static void model_fields(Form *form, const Problem *problem) {
    const Design *design = problem->task.design;
    form_take_lines(form, "column_list", column_list(design->plan));
    form_take_lines(form, "coefficient_list", coefficient_list(problem));
    form_set(form, "column_count", "%u", design->plan->sources->len);
    form_set(form, "coefficient_count", "%zu", problem->coefficient_count);
    form_set(form, "dimension", "%zu", problem->dimension);
    form_set(form, "rows", "%zu", design->rows);
    form_set(form, "prediction_note", "%s",
             design->class_names[0] ? " It gives the log of the odds of class 1." : "");
    form_flag(form, "linear", problem_is_linear(problem));
    form_flag(form, "has_intercept", design->has_intercept);
    form_flag(form, "constant_target", design->constant_target);
    char *prediction = prediction_code(problem);
    form_flag(form, "ignores_row", !strstr(prediction, "row["));
    form_take_lines(form, "prediction", prediction);
    form_take_lines(form, "target", target_code(problem));
}

static void scaling_fields(Form *form, const Problem *problem) {
    const size_t dimension = problem->dimension;
    g_autofree double *scales = g_new(double, 4 * dimension);
    double *centres = scales + dimension, *standard = centres + dimension,
           *places = standard + dimension;
    for (size_t k = 0; k < dimension; k++) {
        const size_t j = problem->coefficient_of[k];
        scales[k] = problem->coordinates.target_size / problem->coordinates.frame.sizes[j];
        centres[k] = problem->coordinates.frame.centres[j];
        places[k] = (double)j;
        standard[k] = problem->coordinates.penalised.diagonal[k];
    }
    form_numbers(form, "scales", scales, dimension);
    form_numbers(form, "centres", centres, dimension);
    form_whole_numbers(form, "coefficient_of", places, dimension);
    form_number(form, "target_centre", problem->coordinates.target_centre);
    form_number(form, "target_size", problem->coordinates.target_size);
    form_number(form, "loss_unit", problem->coordinates.loss_unit);
    form_flag(form, "whitens", problem->coordinates.mixing.values != NULL);
    if (problem->coordinates.mixing.values) {
        g_auto(Matrix) factor = triangle_inverse(&problem->coordinates.mixing);
        form_square(form, "factor", factor.values, dimension, factor.stride);
        form_number(form, "ridge", problem->coordinates.ridge);
    }
    form_flag(form, "penalised", problem_is_penalised(problem));
    if (problem_is_penalised(problem)) {
        form_numbers(form, "standard", standard, dimension);
        form_number(form, "l1", problem->options.l1);
        form_number(form, "l2", problem->options.l2);
    }
}

// How the file scales rows of its own.
static void measuring_fields(Form *form, const Problem *problem) {
    const bool scales = scale_is_measured(problem->options.scale);
    form_flag(form, "measures", scales || problem_is_penalised(problem));
    form_flag(form, "scales_terms", scales);
    form_flag(form, "scales_target", scales && problem->loss_shape.degree > 0);
    form_flag(form, "ranges", problem->options.scale == SCALE_RANGE);
    form_set(form, "loss_degree", "%d", problem->loss_shape.degree);
    form_set(form, "first_term", "%d", problem->task.design->has_intercept);
}

static void loss_fields(Form *form, const Problem *problem) {
    const Loss *loss = problem->task.loss;
    form_flag(form, "averages", !problem->options.sum);
    form_flag(form, "typed", !loss->kind);
    if (loss->kind) {
        form_set(form, "loss", "%s", loss->kind->name);
        form_number(form, "loss_option", loss->kind->option ? problem->loss_option : 0);
    } else {
        form_take_lines(form, "typed_cost",
                        expr_c_statements((const Expr *[]){loss->cost, loss->slope},
                                          (const char *[]){"cost", "*slope"}, 2, name_in_loss,
                                          (void *)problem));
    }
}

void fields_of_problem(Form *form, const Problem *problem) {
    model_fields(form, problem);
    scaling_fields(form, problem);
    measuring_fields(form, problem);
    loss_fields(form, problem);
}
