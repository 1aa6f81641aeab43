// Makes a design in stages: the columns in use, the usable rows, the labels there, the terms.
#include "base/number.h"
#include "model/design/starts.h"
#include "model/design/terms.h"
#include "model/design/usable_rows.h"
#include "model/shapes/shape.h"

// A model's parts with their names resolved.
typedef struct {
    const Expr *target;
    GArray *terms;     // Term; NULL for a formula
    GPtrArray *extras; // Expr: the loss's columns
} Draft;

static void draft_clear(Draft *draft) {
    g_clear_pointer(&draft->terms, g_array_unref);
    g_ptr_array_unref(draft->extras);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

// `pattern` gives the fields that do not depend on the table.
static Design *design_on(Table *table, const Design *pattern) {
    Design *design = g_atomic_rc_box_new(Design);
    *design = *pattern;
    design->table = table_ref(table);
    design->notes = g_ptr_array_new_with_free_func(g_free);
    design->predictor_count = 0;
    design->predictors = NULL;
    design->bindings = NULL;
    design->kept = NULL;
    design->start = design->origin ? design->origin->start : design->start;
    design->shape = NULL;
    design->weights = NULL;
    design->excluded = 0;
    return design;
}

static void use_columns(DesignPlan *plan, const Expr *expr, bool predicts) {
    g_autoptr(GArray) symbols = expr_symbols(expr);
    for (size_t i = 0; i < symbols->len; i++) {
        const Symbol symbol = g_array_index(symbols, Symbol, i);
        if (symbol.quoted) {
            const size_t index = plan_use_source(plan, symbol.name);
            plan_source(plan, index)->predicts |= predicts;
        }
    }
}

static bool resolve_prediction(Design *design, const Model *model, Draft *draft, GError **error) {
    DesignPlan *plan = design->plan;
    if (model->formula) {
        plan->formula =
            terms_resolve(plan, model->formula, model->parameters, design->table, error);
        if (plan->formula) {
            use_columns(plan, plan->formula, true);
            plan->starts = starts_new(design, model, error);
        }
        return plan->starts != NULL;
    }
    draft->terms = terms_select(plan, model, draft->target, design->table, design->notes, error);
    for (size_t i = 0; draft->terms && i < draft->terms->len; i++) {
        use_columns(plan, g_array_index(draft->terms, Term, i).expr, true);
    }
    return draft->terms != NULL;
}

static bool resolve(Design *design, const Model *model, DesignNeeds needs, Draft *draft,
                    GError **error) {
    DesignPlan *plan = design->plan;
    draft->target = terms_resolve(plan, model->target, NULL, design->table, error);
    if (!draft->target || !resolve_prediction(design, model, draft, error)) {
        return false;
    }
    use_columns(plan, draft->target, false);
    for (const char *const *name = needs.columns; name && *name; name++) {
        const Expr *typed = expr_variable(plan->pool, (Symbol){*name, false});
        const Expr *extra = terms_resolve(plan, typed, NULL, design->table, error);
        if (!extra) {
            g_prefix_error(error, "in the loss: ");
            return false;
        }
        use_columns(plan, extra, false);
        g_ptr_array_add(draft->extras, (gpointer)extra);
    }
    return true;
}

static bool check_numeric(DesignPlan *plan, const Expr *expr, const char *user, GError **error) {
    g_autoptr(GArray) symbols = expr_symbols(expr);
    for (size_t i = 0; i < symbols->len; i++) {
        const Symbol symbol = g_array_index(symbols, Symbol, i);
        if (symbol.quoted && plan_source(plan, plan_use_source(plan, symbol.name))->labels) {
            return fail(error, "'%s' is text, but %s needs numbers; text can be a term after ~",
                        symbol.name, user);
        }
    }
    return true;
}

static bool add_formula(Design *design, const Model *model, GError **error) {
    DesignPlan *plan = design->plan;
    for (size_t i = 0; i < plan->sources->len; i++) {
        const Source *source = plan_source(plan, i);
        if (source->predicts) {
            plan_add_value(plan, expr_variable(plan->pool, (Symbol){source->name, true}),
                           source->name);
        }
    }
    design->coefficient_count = model->parameters->len;
    design->names = g_new0(char *, design->coefficient_count + 1);
    for (size_t j = 0; j < design->coefficient_count; j++) {
        const Parameter *parameter = &g_array_index(model->parameters, Parameter, j);
        design->names[j] = g_strdup(parameter->symbol.name);
    }
    return check_numeric(plan, plan->formula, "a formula", error);
}

static bool add_terms(Design *design, const GArray *terms, GError **error) {
    DesignPlan *plan = design->plan;
    if (!terms_add(plan, terms, design->has_intercept, design->notes, error)) {
        return false;
    }
    design->coefficient_count = plan->values->len;
    design->names = g_new0(char *, design->coefficient_count + 1);
    design->degrees = g_new0(double, design->coefficient_count);
    for (size_t j = 0; j < design->coefficient_count; j++) {
        design->names[j] = g_strdup(plan_value(plan, j)->name);
        design->degrees[j] = expr_degree(plan_value(plan, j)->expr);
    }
    return true;
}

static bool add_extras(Design *design, const GPtrArray *extras, GError **error) {
    design->input_count = design->plan->values->len;
    design->extra_count = extras->len;
    for (size_t i = 0; i < extras->len; i++) {
        Symbol symbol;
        expr_is_variable(extras->pdata[i], &symbol);
        if (!check_numeric(design->plan, extras->pdata[i], "the loss", error)) {
            return false;
        }
        plan_add_value(design->plan, extras->pdata[i], symbol.name);
    }
    return true;
}

// Two labels are 0 and 1 under any loss, so that `model` may come before `loss logistic`.
static bool take_label_target(Design *design, char **labels, bool two_classes, GError **error) {
    const guint count = g_strv_length(labels);
    if (count != 2) {
        return fail(error,
                    "the target '%s' is text with %u label%s; it needs numbers or two labels",
                    design->target_name, count, count == 1 ? "" : "s");
    }
    for (size_t k = 0; two_classes && k < 2; k++) {
        design->class_names[k] = g_strdup(labels[k]);
    }
    g_ptr_array_add(design->notes, g_strdup_printf("%s is 0 for '%s' and 1 for '%s'",
                                                   design->target_name, labels[0], labels[1]));
    return true;
}

static bool add_target(Design *design, const Model *model, const Expr *target, bool two_classes,
                       GError **error) {
    DesignPlan *plan = design->plan;
    Symbol symbol;
    double number = 0;
    const bool is_column = expr_is_variable(target, &symbol);
    design->target_name = g_strdup(is_column ? symbol.name : model->target_name);
    design->constant_target = expr_is_number(target, &number);
    plan_add_value(plan, target, design->target_name);
    char **labels =
        is_column ? plan_source(plan, plan_use_source(plan, symbol.name))->labels : NULL;
    return labels ? take_label_target(design, labels, two_classes, error)
                  : check_numeric(plan, target, design->target_name, error);
}

static bool compile_clauses(Design *design, const Clauses *clauses, GError **error) {
    DesignPlan *plan = design->plan;
    Clauses without_lets = *clauses;
    without_lets.let_count = 0;
    design->conditions = clauses_text(&without_lets);
    plan->where = clauses->where ? row_formula_new("where", clauses->where, clauses, error) : NULL;
    if (clauses->where && !plan->where) {
        return false;
    }
    plan->weights =
        clauses->weights ? row_formula_new("weights", clauses->weights, clauses, error) : NULL;
    return !clauses->weights || plan->weights;
}

// A formula's parameters hide columns, so there a let has one meaning wherever it is used.
static void list_row_lets(Design *design, const Model *model, DesignNeeds needs) {
    const Clauses *clauses = &model->clauses;
    bool used[MOST_LETS] = {0};
    clauses_mark_lets(clauses, model->formula ? NULL : model->text, used);
    clauses_mark_lets(clauses, clauses->where, used);
    clauses_mark_lets(clauses, clauses->weights, used);
    clauses_mark_lets(clauses, needs.text, used);
    design->row_lets = g_new0(char *, clauses->let_count + 1);
    for (size_t i = 0, count = 0; i < clauses->let_count; i++) {
        if (used[i]) {
            design->row_lets[count++] = g_strdup(clauses->lets[i].name);
        }
    }
}

// A `where` that was meant for other data is easily forgotten.
static void note_excluded(Design *design) {
    const DesignPlan *plan = design->plan;
    if (design->excluded > 0) {
        g_ptr_array_add(design->notes,
                        g_strdup_printf("`%s`%s leaves out %s of %s rows",
                                        row_formula_text(plan->where ? plan->where : plan->weights),
                                        plan->where && plan->weights ? ", or a weight of 0," : "",
                                        number_count(design->excluded).text,
                                        number_count(design->table->rows).text));
    }
}

bool design_has_rows(const Design *design, GError **error) {
    const DesignPlan *plan = design->plan;
    if (design->rows > 0) {
        return true;
    }
    if (!design->kept) {
        return fail(error, "%s has no rows", design->table->path);
    }
    if (design->excluded > 0) {
        g_set_error(error, RAVINE_ERROR, ERROR_NO_ROWS, "`%s`%s leaves no row of %s to fit",
                    row_formula_text(plan->where ? plan->where : plan->weights),
                    plan->where && plan->weights ? ", with the weights," : "", design->table->path);
        return false;
    }
    return fail(error, "%s has no whole row to fit: %s; leave a column out of the model",
                design->table->path, (char *)design->notes->pdata[design->notes->len - 1]);
}

// A term that is repeated counts once, and would leave the shape short of one.
static bool add_shape(Design *design, const Model *model, DesignNeeds needs, GError **error) {
    if (design->coefficient_count != model->terms->len + 1) {
        return fail(error, "%s is no shape: its axes must differ", design->text);
    }
    if (needs.two_classes) {
        return fail(error, "this loss needs a target of two classes, which a shape has not");
    }
    plan_make_shape(design->plan, model->shape_axes, design->coefficient_count);
    return true;
}

static bool add_bounds(Design *design, const Clauses *clauses, GError **error) {
    const char *const *names = (const char *const *)design->names;
    const Bounds bounds = clauses_bounds(clauses, names);
    design->low = bounds.low;
    design->high = bounds.high;
    return clauses_check_bounds(clauses, names, error);
}

static bool build(Design *design, const Model *model, DesignNeeds needs, const Job *job,
                  GError **error) {
    g_auto(Draft) draft = {.extras = g_ptr_array_new()};
    design->text = g_strdup(model->text);
    design->has_intercept = model->has_intercept;
    list_row_lets(design, model, needs);
    if (!resolve(design, model, needs, &draft, error) ||
        !compile_clauses(design, &model->clauses, error) || !rows_bind(design, true, error) ||
        !design_has_rows(design, error)) {
        return false;
    }
    note_excluded(design);
    rows_find_labels(design);
    if (!(draft.terms ? add_terms(design, draft.terms, error)
                      : add_formula(design, model, error)) ||
        !add_bounds(design, &model->clauses, error) || !add_extras(design, draft.extras, error) ||
        !add_target(design, model, draft.target, needs.two_classes, error) ||
        (model->shape_axes && !add_shape(design, model, needs, error))) {
        return false;
    }
    plan_compile(design->plan, design);
    return rows_match_labels(design, true, error) && rows_check_values(design, true, job, error) &&
           (!needs.two_classes || design->class_names[0] || rows_find_classes(design, error)) &&
           (!model->formula ||
            (starts_evaluate(design, error) && rows_check_start(design, job, error))) &&
           (!model->shape_axes || shape_bind(design, error));
}

Design *design_new(const Model *model, Table *table, DesignNeeds needs, const Job *job,
                   GError **error) {
    const bool is_given = model_text(model) != NULL;
    g_autoptr(Model) usual =
        is_given ? NULL : terms_default_model(table, model_clauses(model), error);
    if (!is_given && !usual) {
        return NULL;
    }
    g_autoptr(Design) design = design_on(table, &(Design){.plan = plan_new()});
    return build(design, is_given ? model : usual, needs, job, error) ? g_steal_pointer(&design)
                                                                      : NULL;
}

static Design *rebind_rows(const Design *design, Table *table, bool needs_target, GError **error) {
    g_autoptr(Design) bound = design_on(table, design);
    bound->origin = design_ref(design->origin ? design->origin : (Design *)design);
    const bool sound = rows_bind(bound, needs_target, error) &&
                       rows_match_labels(bound, needs_target, error) &&
                       rows_check_values(bound, needs_target, NULL, error);
    return sound ? g_steal_pointer(&bound) : NULL;
}

Design *design_rebind(const Design *design, Table *table, bool needs_target, GError **error) {
    g_autoptr(Design) bound = rebind_rows(design, table, needs_target, error);
    const Starts *starts = design->plan->starts;
    if (bound && bound->rows > 0 && needs_target && starts && starts->program &&
        !starts_evaluate(bound, error)) {
        return NULL;
    }
    if (bound && design->shape && !needs_target) {
        shape_bind_further(bound, design->shape, false);
    } else if (bound && design->shape && !shape_bind(bound, error)) {
        return NULL;
    }
    return g_steal_pointer(&bound);
}

Design *design_continue(const Design *design, Table *table, GError **error) {
    Design *bound = rebind_rows(design, table, true, error);
    if (bound && design->shape) {
        shape_bind_further(bound, design->shape, true);
    }
    return bound;
}

Design *design_ref(Design *design) {
    return design ? g_atomic_rc_box_acquire(design) : NULL;
}

static void design_clear(gpointer data) {
    Design *design = data;
    for (size_t i = 0; design->bindings && i < design->plan->sources->len; i++) {
        g_free(design->bindings[i].codes);
    }
    g_free(design->bindings);
    g_free(design->kept);
    shape_free(design->shape);
    g_free(design->weights);
    g_free(design->predictors);
    g_ptr_array_unref(design->notes);
    table_unref(design->table);
    if (!design->origin || design->start != design->origin->start) {
        g_free(design->start);
    }
    if (design->origin) {
        design_unref(design->origin);
        return;
    }
    g_free(design->text);
    g_free(design->target_name);
    g_free(design->class_names[0]);
    g_free(design->class_names[1]);
    g_strfreev(design->names);
    g_free(design->degrees);
    free(design->low);
    free(design->high);
    g_free(design->conditions);
    g_strfreev(design->row_lets);
    hypothesis_clear(&design->hypothesis);
    plan_free(design->plan);
}

const char *design_label(const Design *design, size_t coefficient) {
    Symbol column;
    return !design->plan->formula &&
                   expr_is_variable(plan_value(design->plan, coefficient)->expr, &column)
               ? column.name
               : design->names[coefficient];
}

void design_unref(Design *design) {
    if (design) {
        g_atomic_rc_box_release_full(design, design_clear);
    }
}

size_t design_table_row(const Design *design, size_t row) {
    return design->kept ? design->kept[row] : row;
}
