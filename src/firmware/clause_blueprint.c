// A blueprint's share of `where`, `weights`, `let` and `bound`, and of a shape.
#include "base/number.h"
#include "firmware/blueprint.h"
#include "model/design/starts.h"
#include "model/shapes/shape.h"

#include "base/scalar.h"
#include "model/shapes/quadric.h"

// Past those that are tested for, a text column's labels are listed up to this many.
enum { MOST_LISTED_LABELS = 20 };

static RowColumn *column_named(Blueprint *blueprint, const char *name, size_t *index) {
    for (*index = 0; *index < blueprint->row->len; ++*index) {
        if (g_str_equal(blueprint_column(blueprint, *index)->column->name, name)) {
            return blueprint_column(blueprint, *index);
        }
    }
    const RowColumn added = {table_find(blueprint->problem->task.design->table, name),
                             g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(blueprint->row, added);
    blueprint->columns++;
    return blueprint_column(blueprint, *index);
}

static guint code_of(RowColumn *column, const char *label) {
    guint code = 0;
    if (!g_ptr_array_find_with_equal_func(column->labels, label, g_str_equal, &code)) {
        code = column->labels->len;
        g_ptr_array_add(column->labels, g_strdup(label));
    }
    return code;
}

static const Expr *variable_of_row(ExprPool *pool, Symbol symbol, void *blueprint) {
    g_autofree char *name = NULL, *label = NULL;
    size_t index = 0;
    const bool tests = symbol_tests_label(symbol, &name, &label);
    RowColumn *column = column_named(blueprint, tests ? name : symbol.name, &index);
    const Expr *value = blueprint_element(blueprint, "row", index);
    if (!tests) {
        return value;
    }
    double number = g_ascii_strcasecmp(label, "true") == 0;
    if (column->column->levels) {
        number = code_of(column, label);
    } else {
        number_parse(label, &number);
    }
    return expr_equals(pool, value, expr_number(pool, number));
}

// The design has already parsed it, and found its columns.
static const Expr *row_expression(Blueprint *blueprint, const Clauses *clauses, const char *text) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    clauses_define_lets(clauses, pool, NULL, NULL);
    return expr_substitute(blueprint->pool, expr_parse(pool, text, NULL), variable_of_row,
                           blueprint);
}

static const Expr *variable_of_choice(G_GNUC_UNUSED ExprPool *pool, Symbol symbol, void *data) {
    return ((const Expr **)data)[symbol.name[0] - 'a'];
}

static void add_weight(Blueprint *blueprint, const Clauses *clauses) {
    ExprPool *pool = blueprint->pool;
    const Expr *parts[] = {clauses->where ? row_expression(blueprint, clauses, clauses->where)
                                          : expr_number(pool, 1),
                           clauses->weights ? row_expression(blueprint, clauses, clauses->weights)
                                            : expr_number(pool, 1)};
    g_autoptr(ExprPool) scratch = expr_pool_new();
    const Expr *weight =
        expr_substitute(pool, expr_parse(scratch, "if(a, b, 0)", NULL), variable_of_choice, parts);
    blueprint->weighted = true;
    g_ptr_array_add(blueprint->parts[PART_weight], (gpointer)weight);
    for (size_t i = 0; i < blueprint->row->len; i++) {
        RowColumn *column = blueprint_column(blueprint, i);
        char *const *levels = column->column->levels;
        for (size_t k = 0; column->labels->len > 0 && k < column->column->level_count &&
                           column->labels->len < MOST_LISTED_LABELS;
             k++) {
            code_of(column, levels[k]);
        }
    }
}

// Its `b` holds the listed coefficients, and then what a shape computes.
static const Expr *variable_of_let(G_GNUC_UNUSED ExprPool *pool, Symbol symbol, void *data) {
    const Blueprint *blueprint = data;
    const Problem *problem = blueprint->problem;
    size_t j = 0;
    while (!g_str_equal(symbol.name,
                        j < problem->coefficient_count
                            ? problem->names[j]
                            : blueprint->derived->names[j - problem->coefficient_count])) {
        j++;
    }
    return blueprint_element(blueprint, "b", j);
}

static void add_derived(Blueprint *blueprint, const Clauses *clauses) {
    const Derived *derived = blueprint->derived =
        derived_new(blueprint->problem->task.design, clauses);
    blueprint->computed = (int)derived->computed_count;
    for (size_t i = 0; i < derived->count; i++) {
        const Expr *value =
            i < derived->computed_count
                ? blueprint_element(blueprint, "b", blueprint->problem->coefficient_count + i)
                : expr_substitute(blueprint->pool, derived->exprs[i - derived->computed_count],
                                  variable_of_let, blueprint);
        g_ptr_array_add(blueprint->parts[PART_derived], (gpointer)value);
    }
}

static void add_bounds(Blueprint *blueprint) {
    const Problem *problem = blueprint->problem;
    const Design *design = problem->task.design;
    blueprint->bounded = true;
    for (size_t k = 0; k < problem->dimension; k++) {
        g_array_append_val(blueprint->lower_bounds, design->low[problem->coefficient_of[k]]);
        g_array_append_val(blueprint->upper_bounds, design->high[problem->coefficient_of[k]]);
    }
}

// Its terms are those of quadric.h, of the point less the mean point, which `b` holds.
static void add_shape(Blueprint *blueprint, const Shape *shape) {
    ExprPool *pool = blueprint->pool;
    const Expr **terms = (const Expr **)blueprint->parts[PART_model]->pdata;
    const Expr *squares = expr_number(pool, 0), *minus = expr_number(pool, -1);
    blueprint->shape_axes = shape->axes;
    for (int i = 1; i <= shape->axes; i++) {
        const Expr *origin =
            blueprint_add_statistic(blueprint, STATISTIC_MEAN, terms[i], shape->origin[i - 1]);
        terms[i] = expr_add(pool, terms[i], expr_multiply(pool, minus, origin));
        squares = expr_add(pool, squares, expr_power(pool, terms[i], 2));
    }
    const Expr *less_last = expr_multiply(pool, minus, expr_power(pool, terms[shape->axes], 2));
    for (int j = shape->axes + 1; j < shape->terms; j++) {
        const int a = shape_factor(shape->axes, j, 0), b = shape_factor(shape->axes, j, 1);
        terms[j] = expr_multiply(pool, terms[a], terms[b]);
        terms[j] = a == b ? expr_add(pool, terms[j], less_last) : terms[j];
    }
    blueprint->parts[PART_target]->pdata[0] = (gpointer)squares;
}

void blueprint_add_clauses(Blueprint *blueprint, const Clauses *clauses) {
    const Design *design = blueprint->problem->task.design;
    blueprint->clauses = clauses;
    if (design->shape) {
        add_shape(blueprint, design->shape);
    }
    if (clauses->where || clauses->weights) {
        add_weight(blueprint, clauses);
    }
    if (design->low) {
        add_bounds(blueprint);
    }
    add_derived(blueprint, clauses);
}
