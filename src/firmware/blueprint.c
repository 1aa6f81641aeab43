#include "firmware/blueprint.h"

#include "base/number.h"
#include "model/design/plan.h"
#include "model/design/starts.h"
#include "optim/methods/newton.h"

#include <math.h>
#include <string.h>

// Newton's method needs no scales unless the squares of the terms might be beyond a float.
static const double LARGEST_PLAIN = 1e10;
enum { NEWTON_STEPS = 500 };

const Expr *blueprint_element(const Blueprint *blueprint, const char *array, size_t index) {
    g_autofree char *name = g_strdup_printf("%s[%zu]", array, index);
    return expr_variable(blueprint->pool, (Symbol){name, false});
}

const double *blueprint_place(Symbol symbol, const double *b, const double *row) {
    return (symbol.name[0] == 'b' ? b : row) +
           g_ascii_strtoull(strchr(symbol.name, '[') + 1, NULL, 10);
}

void blueprint_row(const Blueprint *blueprint, size_t row, double *columns) {
    const Design *design = blueprint->problem->task.design;
    for (size_t i = 0; i < blueprint->row->len; i++) {
        const RowColumn *own = blueprint_column(blueprint, i);
        columns[i] = own->column->values[design_table_row(design, row)];
        const char *text = own->column->levels && !isnan(columns[i])
                               ? own->column->levels[(size_t)columns[i]]
                               : NULL;
        guint code = own->labels->len;
        if (text && own->labels->len > 0) {
            g_ptr_array_find_with_equal_func(own->labels, text, g_str_equal, &code);
            columns[i] = code;
        } else if (text) {
            number_parse(text, &columns[i]);
        }
    }
}

const Expr *blueprint_add_statistic(Blueprint *blueprint, int kind, const Expr *sample,
                                    double value) {
    const double number = kind;
    g_array_append_val(blueprint->statistic_kinds, number);
    g_array_append_val(blueprint->statistic_values, value);
    g_ptr_array_add(blueprint->parts[PART_sample], (gpointer)sample);
    blueprint->orders_samples |= kind != STATISTIC_MEAN && kind != STATISTIC_SD;
    return blueprint_element(blueprint, "b", (size_t)blueprint->statistics++);
}

void blueprint_fitted_at(const Blueprint *blueprint, const double *theta, double *b) {
    const Problem *problem = blueprint->problem;
    g_auto(Doubles) all = doubles_new(problem->coefficient_count);
    problem_to_coefficients(problem, theta, all);
    for (size_t k = 0; k < problem->dimension; k++) {
        b[k] = all[k] = all[problem->coefficient_of[k]];
    }
    for (size_t k = 0; k < blueprint->to_fitted.rows; k++) {
        b[k] = vector_dot(matrix_row(&blueprint->to_fitted, k), all, problem->dimension);
    }
}

static const Expr *coefficient_named(const Blueprint *blueprint, const char *name) {
    const Problem *problem = blueprint->problem;
    for (size_t k = 0; k < problem->dimension; k++) {
        if (g_str_equal(problem->names[problem->coefficient_of[k]], name)) {
            return blueprint_element(blueprint, "b", k);
        }
    }
    return expr_number(blueprint->pool, 0);
}

// In the plan's expressions a column is quoted and a formula's parameter is bare.
static const Expr *variable_of_plan(G_GNUC_UNUSED ExprPool *pool, Symbol symbol, void *data) {
    const Blueprint *blueprint = data;
    DesignPlan *plan = blueprint->problem->task.design->plan;
    return symbol.quoted ? blueprint_element(blueprint, "row", plan_use_source(plan, symbol.name))
                         : coefficient_named(blueprint, symbol.name);
}

static const Expr *from_plan(Blueprint *blueprint, const Expr *expr) {
    return expr_substitute(blueprint->pool, expr, variable_of_plan, blueprint);
}

static const Expr *variable_of_loss(G_GNUC_UNUSED ExprPool *pool, Symbol symbol, void *data) {
    static const char given[] = "rhy";
    Blueprint *blueprint = data;
    const Task *task = &blueprint->problem->task;
    if (!symbol.quoted && strlen(symbol.name) == 1 && strchr(given, symbol.name[0])) {
        return blueprint_element(blueprint, "b", (size_t)(strchr(given, symbol.name[0]) - given));
    }
    size_t extra = 0;
    while (!g_str_equal(task->loss->columns[extra], symbol.name)) {
        extra++;
    }
    return from_plan(blueprint,
                     plan_value(task->design->plan, task->design->input_count + extra)->expr);
}

static void add_output(Blueprint *blueprint, PartCode part, const Expr *expr) {
    g_ptr_array_add(blueprint->parts[part], (gpointer)expr);
}

static void add_formula(Blueprint *blueprint, const Expr *formula) {
    const size_t dimension = blueprint->problem->dimension;
    g_autofree Symbol *symbols = g_new(Symbol, dimension);
    for (size_t k = 0; k < dimension; k++) {
        expr_is_variable(blueprint_element(blueprint, "b", k), &symbols[k]);
    }
    GPtrArray *outputs = blueprint->parts[PART_model];
    g_ptr_array_set_size(outputs, (int)dimension);
    expr_gradient(blueprint->pool, formula, symbols, dimension, (const Expr **)outputs->pdata);
    add_output(blueprint, PART_model, formula);
}

static void add_columns(Blueprint *blueprint) {
    const Design *design = blueprint->problem->task.design;
    blueprint->columns = (int)design->plan->sources->len;
    for (size_t i = 0; i < design->plan->sources->len; i++) {
        const RowColumn own = {design->bindings[i].column, g_ptr_array_new_with_free_func(g_free)};
        for (char **label = plan_source(design->plan, i)->labels; label && *label; label++) {
            g_ptr_array_add(own.labels, g_strdup(*label));
        }
        g_array_append_val(blueprint->row, own);
    }
}

static void add_model(Blueprint *blueprint) {
    const Problem *problem = blueprint->problem;
    const DesignPlan *plan = problem->task.design->plan;
    blueprint->dimension = (int)problem->dimension;
    blueprint->linear = problem_is_linear(problem);
    blueprint->intercept = problem->task.design->has_intercept;
    if (plan->formula) {
        add_formula(blueprint, from_plan(blueprint, plan->formula));
    }
    for (size_t k = 0; !plan->formula && k < problem->dimension; k++) {
        add_output(blueprint, PART_model,
                   from_plan(blueprint, plan_value(plan, problem->coefficient_of[k])->expr));
    }
    const Expr *target = from_plan(blueprint, plan_value(plan, plan->values->len - 1)->expr);
    if (plan->maps_classes && (plan->classes[0] != 0 || plan->classes[1] != 1)) {
        target =
            expr_equals(blueprint->pool, target, expr_number(blueprint->pool, plan->classes[1]));
    }
    add_output(blueprint, PART_target, target);
    for (size_t j = 0; j < problem->coefficient_count; j++) {
        add_output(blueprint, PART_coefficients, coefficient_named(blueprint, problem->names[j]));
    }
}

static void add_loss(Blueprint *blueprint, double damping) {
    const Problem *problem = blueprint->problem;
    const Loss *loss = problem->task.loss;
    const NewtonTraits traits = newton_traits(problem, damping);
    blueprint->typed = !loss->kind;
    blueprint->loss_degree = problem->loss_shape.degree;
    blueprint->loss_option = loss->kind && loss->kind->option ? problem->loss_option : 0;
    blueprint->averages = !problem->options.sum;
    blueprint->penalised = problem_is_penalised(problem);
    blueprint->l1 = problem->options.l1;
    blueprint->l2 = problem->options.l2;
    blueprint->quadratic = traits.quadratic;
    blueprint->curvature_is_sums =
        traits.quadratic && !blueprint->penalised && problem->loss_shape.square == 0.5;
    blueprint->reweights = traits.reweights;
    blueprint->rounds = traits.rounds;
    blueprint->damping = isnan(damping) ? -1 : damping;
    if (blueprint->typed) {
        ExprPool *pool = blueprint->pool;
        const Expr *slope = expr_substitute(pool, loss->slope, variable_of_loss, blueprint);
        add_output(blueprint, PART_loss,
                   expr_substitute(pool, loss->cost, variable_of_loss, blueprint));
        add_output(blueprint, PART_loss, slope);
        // The residual and the prediction move together.
        add_output(blueprint, PART_loss,
                   expr_add(pool, expr_derivative(pool, slope, (Symbol){"b[0]", false}),
                            expr_derivative(pool, slope, (Symbol){"b[1]", false})));
    }
}

static bool has_extreme_sizes(const Problem *problem) {
    for (size_t j = 0; j <= problem->coefficient_count; j++) {
        const double size = problem->coordinates.standard.sizes[j];
        if (isfinite(size) && (size > LARGEST_PLAIN || size < 1 / LARGEST_PLAIN)) {
            return true;
        }
    }
    return false;
}

// Newton's steps are the same under every scale, so it takes the cheapest that keeps the digits.
static void add_scaling(Blueprint *blueprint) {
    const Problem *problem = blueprint->problem;
    const Coordinates *coordinates = &problem->coordinates;
    const bool has_rule = blueprint->optimizer->rule;
    const ScaleKind scale = has_rule                     ? problem->options.scale
                            : has_extreme_sizes(problem) ? SCALE_STANDARD
                                                         : SCALE_NONE;
    blueprint->rescales = scale_is_measured(scale);
    // A shape's origin does what centring would, and a bound on the intercept must stay a box.
    const Design *design = problem->task.design;

    const bool may_centre =
        blueprint->intercept && (blueprint->rescales || (!has_rule && !design->shape));
    blueprint->centres = may_centre && !problem_bounds_coefficient(problem, 0);
    // A loss that bears gross outliers must not lose its digits to a mean that they have moved.
    blueprint->centres_target =
        may_centre && blueprint->loss_degree > 0 && (has_rule || !blueprint->reweights);
    blueprint->scales = scale != SCALE_NONE;
    blueprint->measures = blueprint->rescales || blueprint->penalised || blueprint->reweights;
    blueprint->ranges = scale == SCALE_RANGE;
    blueprint->whitens = scale == SCALE_WHITEN;
    blueprint->ridge = coordinates->ridge;
    const guint count = (guint)problem->dimension + 1;
    g_array_set_size(blueprint->centre, may_centre || blueprint->measures ? count : 0);
    g_array_set_size(blueprint->spread, blueprint->measures ? count : 0);
    g_array_set_size(blueprint->whitening,
                     blueprint->whitens ? (guint)(problem->dimension * (problem->dimension + 1) / 2)
                                        : 0);
    // Those that do not vary in the rows will keep these.
    for (size_t k = 0; blueprint->scales && k < count; k++) {
        const double size =
            k < problem->dimension ? coordinates->frame.sizes[problem->coefficient_of[k]] : 1;
        const double factor = coordinates->target_size / size;
        g_array_append_val(blueprint->scale, factor);
    }
}

static const Expr *variable_of_start(G_GNUC_UNUSED ExprPool *pool, Symbol symbol, void *data) {
    const Blueprint *blueprint = data;
    const GArray *summaries = blueprint->problem->task.design->plan->starts->summaries;
    size_t k = 0;
    while (!symbol_equal(g_array_index(summaries, ColumnSummary, k).symbol, symbol)) {
        k++;
    }
    return blueprint_element(blueprint, "b", k);
}

// Their values in the loaded table come when that is measured.
static void add_starts_from_rows(Blueprint *blueprint, const Starts *starts) {
    for (size_t k = 0; k < starts->summaries->len; k++) {
        const ColumnSummary *summary = &g_array_index(starts->summaries, ColumnSummary, k);
        blueprint_add_statistic(blueprint, (int)summary->statistic,
                                blueprint_element(blueprint, "row", summary->source), 0);
    }
    for (size_t k = 0; k < blueprint->problem->dimension; k++) {
        const Expr *value = starts->values[blueprint->problem->coefficient_of[k]];
        add_output(blueprint, PART_start,
                   value ? expr_substitute(blueprint->pool, value, variable_of_start, blueprint)
                         : expr_number(blueprint->pool, table_values(blueprint->start)[k]));
    }
}

static void add_start(Blueprint *blueprint, const Run *run) {
    const Problem *problem = blueprint->problem;
    g_auto(Doubles) theta = doubles_new(problem->dimension);
    problem_start_theta(problem, run_start(run), theta);
    blueprint->has_start =
        run_start(run) || !blueprint->linear || vector_norm(theta, problem->dimension) > 0;
    g_array_set_size(blueprint->start, (guint)problem->dimension);
    if (blueprint->has_start) {
        blueprint_fitted_at(blueprint, theta, table_values(blueprint->start));
    }
    const Starts *starts = problem->task.design->plan->starts;
    if (starts && starts->program && !run_start(run)) {
        add_starts_from_rows(blueprint, starts);
    }
}

#define NEW_TABLE(field, name, comment) blueprint->field = g_array_new(FALSE, TRUE, sizeof(double));
#define FREE_TABLE(field, name, comment) g_array_unref(blueprint->field);

Blueprint *blueprint_new(const Run *run, const Clauses *clauses, const Optimizer *optimizer) {
    Blueprint *blueprint = g_new0(Blueprint, 1);
    blueprint->problem = run_problem(run);
    blueprint->optimizer = optimizer;
    blueprint->steps = NEWTON_STEPS;
    blueprint->pool = expr_pool_new();
    blueprint->row = g_array_new(FALSE, FALSE, sizeof(RowColumn));
    EACH_TABLE(NEW_TABLE)
    EACH_DESCENT_TABLE(NEW_TABLE)
    for (size_t i = 0; i < PART_COUNT; i++) {
        blueprint->parts[i] = g_ptr_array_new();
    }
    const Settings *settings = run_settings(run);
    const bool is_damped = optimizer_reads(settings_optimizer(settings), "damping");
    add_columns(blueprint);
    add_model(blueprint);
    blueprint_add_clauses(blueprint, clauses);
    add_loss(blueprint, is_damped ? settings_number(settings, SETTING_DAMPING) : NAN);
    add_scaling(blueprint);
    add_start(blueprint, run);
    return blueprint;
}

void blueprint_free(Blueprint *blueprint) {
    EACH_TABLE(FREE_TABLE)
    EACH_DESCENT_TABLE(FREE_TABLE)
    for (size_t i = 0; i < PART_COUNT; i++) {
        g_ptr_array_unref(blueprint->parts[i]);
    }
    for (size_t i = 0; i < blueprint->row->len; i++) {
        g_ptr_array_unref(blueprint_column(blueprint, i)->labels);
    }
    g_array_unref(blueprint->row);
    derived_free(blueprint->derived);
    matrix_clear(&blueprint->to_fitted);
    expr_pool_free(blueprint->pool);
    g_free(blueprint);
}
