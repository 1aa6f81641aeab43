#include "model/design/plan.h"

#include "model/design/starts.h"
#include "model/kinds/kinds.h"

static void source_clear(gpointer data) {
    Source *source = data;
    g_free(source->name);
    g_strfreev(source->labels);
}

static void value_clear(gpointer data) {
    g_free(((PlanValue *)data)->name);
}

DesignPlan *plan_new(void) {
    DesignPlan *plan = g_new0(DesignPlan, 1);
    plan->pool = expr_pool_new();
    plan->sources = g_array_new(FALSE, FALSE, sizeof(Source));
    plan->values = g_array_new(FALSE, FALSE, sizeof(PlanValue));
    g_array_set_clear_func(plan->sources, source_clear);
    g_array_set_clear_func(plan->values, value_clear);
    return plan;
}

void plan_free(DesignPlan *plan) {
    g_array_unref(plan->sources);
    g_array_unref(plan->values);
    g_clear_pointer(&plan->where, row_formula_free);
    g_clear_pointer(&plan->weights, row_formula_free);
    program_free(plan->program);
    g_clear_pointer(&plan->starts, starts_free);
    expr_pool_free(plan->pool);
    g_free(plan);
}

size_t plan_use_source(DesignPlan *plan, const char *name) {
    for (size_t i = 0; i < plan->sources->len; i++) {
        if (g_str_equal(plan_source(plan, i)->name, name)) {
            return i;
        }
    }
    const Source source = {.name = g_strdup(name)};
    g_array_append_val(plan->sources, source);
    return plan->sources->len - 1;
}

void plan_add_value(DesignPlan *plan, const Expr *expr, const char *name) {
    PlanValue value = {.from = FROM_CONSTANT, .expr = expr, .name = g_strdup(name)};
    Symbol symbol;
    double number = 0;
    if (expr_is_variable(expr, &symbol)) {
        value.from = FROM_SOURCE;
        value.index = plan_use_source(plan, symbol.name);
    } else if (!expr_is_number(expr, &number)) {
        value.from = FROM_PROGRAM;
        value.index = plan->output_count++;
    }
    g_array_append_val(plan->values, value);
}

void plan_make_shape(DesignPlan *plan, int axes, size_t terms) {
    plan->shape_axes = axes;
    for (size_t j = (size_t)axes + 1; j <= terms; j++) {
        PlanValue *value = plan_value(plan, j < terms ? j : plan->values->len - 1);
        plan->output_count -= value->from == FROM_PROGRAM;
        value->from = FROM_SHAPE;
    }
}

static void compile_values(DesignPlan *plan) {
    g_autofree Symbol *inputs = g_new0(Symbol, plan->sources->len);
    g_autofree const Expr **outputs = g_new0(const Expr *, plan->values->len);
    for (size_t i = 0; i < plan->sources->len; i++) {
        inputs[i] = (Symbol){plan_source(plan, i)->name, true};
    }
    for (size_t i = 0; i < plan->values->len; i++) {
        const PlanValue *value = plan_value(plan, i);
        if (value->from == FROM_PROGRAM) {
            outputs[value->index] = value->expr;
        }
    }
    plan->program = program_compile(outputs, plan->output_count, inputs, plan->sources->len, 0);
}

static Hypothesis compile_formula(DesignPlan *plan, const Design *design) {
    const size_t count = design->coefficient_count;
    g_autofree Symbol *symbols = g_new0(Symbol, count + design->input_count);
    for (size_t j = 0; j < count; j++) {
        symbols[j] = (Symbol){design->names[j], false};
    }
    for (size_t j = 0; j < design->input_count; j++) {
        expr_is_variable(plan_value(plan, j)->expr, &symbols[count + j]);
    }
    return hypothesis_of_formula(plan->pool, plan->formula, symbols, count, design->input_count);
}

void plan_compile(DesignPlan *plan, Design *design) {
    compile_values(plan);
    design->hypothesis = plan->formula ? compile_formula(plan, design)
                                       : hypothesis_of_terms(design->coefficient_count);
}
