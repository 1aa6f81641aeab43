#include "model/derived.h"

#include "linalg/matrix.h"

#include <math.h>

// The coefficients, then the computed values; NULL-terminated. Free the array alone.
static const char **known_names(const Design *design) {
    const size_t count = design->coefficient_count;
    const size_t computed = design->computed ? design->computed->count : 0;
    const char **names = g_new0(const char *, count + computed + 1);
    for (size_t j = 0; j < count + computed; j++) {
        names[j] = j < count ? design->names[j] : design->computed->names[j - count];
    }
    return names;
}

static void note_unknown(Derived *derived, const Design *design, const Let *let, Symbol symbol,
                         const char *const *known) {
    g_autofree char *column = NULL, *label = NULL;
    if (table_find(design->table, symbol.name) || symbol_tests_label(symbol, &column, &label) ||
        g_strv_contains((const char *[]){"r", "h", "y", NULL}, symbol.name)) {
        return;
    }
    g_autoptr(GError) unknown = NULL;
    fail_unknown(&unknown, "coefficient", symbol.name, known);
    g_ptr_array_add(derived->notes, g_strdup_printf("`let %s` has no value in this model: %s",
                                                    let->name, unknown->message));
}

static const Expr *without_backticks(ExprPool *pool, Symbol symbol, G_GNUC_UNUSED void *data) {
    return expr_variable(pool, (Symbol){symbol.name, false});
}

// NULL if the let is no derived value.
static const Expr *expr_of(Derived *derived, const Design *design, const Let *let,
                           const char *const *known) {
    const Expr *expr = expr_pool_definition(derived->pool, let->name);
    if (g_strv_contains((const char *const *)design->row_lets, let->name)) {
        return NULL;
    }
    if (!expr) {
        g_ptr_array_add(derived->notes,
                        g_strdup_printf("`let %s` is hidden by the model's own %s; give it "
                                        "another name",
                                        let->name, let->name));
        return NULL;
    }
    g_autoptr(GArray) symbols = expr_symbols(expr);
    bool is_derived = symbols->len > 0;
    for (size_t i = 0; i < symbols->len; i++) {
        const Symbol symbol = g_array_index(symbols, Symbol, i);
        if (!g_strv_contains(known, symbol.name)) {
            note_unknown(derived, design, let, symbol, known);
            is_derived = false;
        }
    }
    return is_derived ? expr_substitute(derived->pool, expr, without_backticks, NULL) : NULL;
}

static void compile(Derived *derived, const char *const *known) {
    const size_t lets = derived->count - derived->computed_count;
    g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(Symbol));
    for (size_t i = 0; i < lets; i++) {
        g_autoptr(GArray) symbols = expr_symbols(derived->exprs[i]);
        g_array_append_vals(used, symbols->data, symbols->len);
    }
    g_autofree Symbol *inputs = g_new(Symbol, used->len);
    derived->inputs = g_new(size_t, used->len);
    for (size_t j = 0; known[j]; j++) {
        if (symbols_contain(used, (Symbol){known[j], false})) {
            inputs[derived->input_count] = (Symbol){known[j], false};
            derived->inputs[derived->input_count++] = j;
        }
    }
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    for (size_t i = 0; i < lets; i++) {
        const Expr *expr = derived->exprs[i];
        g_ptr_array_add(outputs, (gpointer)expr);
        for (size_t k = 0; k < derived->input_count; k++) {
            g_ptr_array_add(outputs, (gpointer)expr_derivative(derived->pool, expr, inputs[k]));
        }
    }
    derived->program = program_compile((const Expr *const *)outputs->pdata, outputs->len, inputs,
                                       derived->input_count, derived->input_count);
}

static void add_lets(Derived *derived, const Design *design, const Clauses *clauses) {
    g_autofree const char **known = known_names(design);
    derived->pool = expr_pool_new();
    derived->exprs = g_new(const Expr *, clauses->let_count);
    if (!clauses_define_lets(clauses, derived->pool, known, NULL)) {
        return;
    }
    for (const Let *let = clauses->lets; let < clauses->lets + clauses->let_count; let++) {
        const Expr *expr = expr_of(derived, design, let, known);
        if (expr) {
            derived->exprs[derived->count - derived->computed_count] = expr;
            derived->names[derived->count++] = g_strdup(let->name);
        }
    }
    if (derived->count > derived->computed_count) {
        compile(derived, known);
    }
}

Derived *derived_new(const Design *design, const Clauses *clauses) {
    const size_t computed = design && design->computed ? design->computed->count : 0;
    Derived *derived = g_new(Derived, 1);
    *derived = (Derived){.count = computed,
                         .computed_count = computed,
                         .names = g_new0(char *, computed + clauses->let_count + 1),
                         .notes = g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; i < computed; i++) {
        derived->names[i] = g_strdup(design->computed->names[i]);
    }
    if (design && clauses->let_count > 0) {
        add_lets(derived, design, clauses);
    }
    return derived;
}

void derived_free(Derived *derived) {
    g_strfreev(derived->names);
    g_free(derived->exprs);
    g_ptr_array_unref(derived->notes);
    expr_pool_free(derived->pool);
    g_free(derived->inputs);
    g_clear_pointer(&derived->program, program_free);
    g_free(derived);
}

// `slopes` is as for ComputedValues, and has those of the computed values already.
static void evaluate_lets(const Derived *derived, size_t count, const double *coefficients,
                          double *values, double *slopes) {
    const size_t width = derived->input_count + 1, lets = derived->count - derived->computed_count;
    g_autofree const double **inputs = g_new(const double *, derived->input_count);
    g_autofree double **outputs = g_new(double *, width *lets);
    g_auto(Doubles) results = doubles_new(width * lets * MOST_LANES);
    for (size_t k = 0; k < derived->input_count; k++) {
        const size_t j = derived->inputs[k];
        inputs[k] = j < count ? &coefficients[j] : &values[j - count];
    }
    for (size_t i = 0; i < width * lets; i++) {
        outputs[i] = results + i * MOST_LANES;
    }
    g_autoptr(Machine) machine = machine_new(derived->program);
    machine_run(machine, inputs, outputs, 1);
    for (size_t i = 0; i < lets; i++) {
        const size_t place = derived->computed_count + i;
        const double *own_results = results + i * width * MOST_LANES;
        values[place] = own_results[0];
        if (!slopes) {
            continue;
        }
        double *own = slopes + place * count;
        vector_zero(own, count);
        for (size_t k = 0; k < derived->input_count; k++) {
            const size_t j = derived->inputs[k];
            const double slope = own_results[(k + 1) * MOST_LANES];
            if (j < count) {
                own[j] += slope;
            } else if (slope != 0) {
                vector_add(own, slope, slopes + (j - count) * count, count);
            }
        }
    }
}

// `sum` is working memory. A coefficient with no error matters only to a value that depends on it.
static double error_of(const double *slopes, const double *root, size_t count, double *sum) {
    vector_zero(sum, count);
    for (size_t j = 0; j < count; j++) {
        if (isnan(slopes[j])) {
            return NAN;
        }
        for (size_t k = 0; slopes[j] != 0 && k < count; k++) {
            sum[k] += slopes[j] * root[j * count + k];
        }
    }
    double squares = 0;
    for (size_t k = 0; k < count; k++) {
        squares += sum[k] * sum[k];
    }
    // The library's norm is safe at any size, but it would take most of a small set's time.
    return isnormal(squares) || isnan(squares) ? sqrt(squares) : vector_norm(sum, count);
}

void derived_evaluate(const Derived *derived, const Design *design, const double *coefficients,
                      const double *root, double *values, double *errors) {
    if (derived->count == 0) {
        return;
    }
    const size_t count = design->coefficient_count;
    g_autofree double *slopes = root ? g_new(double, (derived->count + 1) * count) : NULL;
    for (size_t i = 0; slopes && i < derived->computed_count * count; i++) {
        slopes[i] = NAN;
    }
    if (derived->computed_count > 0) {
        design->computed->compute(design, coefficients, values, slopes);
    }
    if (derived->program) {
        evaluate_lets(derived, count, coefficients, values, slopes);
    }
    for (size_t i = 0; slopes && i < derived->count; i++) {
        errors[i] = isfinite(values[i])
                        ? error_of(slopes + i * count, root, count, slopes + derived->count * count)
                        : NAN;
    }
}
