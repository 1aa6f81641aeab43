#include "model/design/terms.h"

#include "expr/scanner.h"

// A column with a stray word counts, so that it is reported and never silently left out.
static bool is_usual_input(const Column *column, const Table *table) {
    const bool empty = column->missing == table->rows && !column->fault;
    return (!column->levels || column->fault) && !column->is_index && !column->is_aside &&
           !column->is_time && !empty;
}

Model *terms_default_model(const Table *table, const Clauses *clauses, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < table->column_count; i++) {
        if (is_usual_input(&table->columns[i], table)) {
            g_ptr_array_add(names, expr_quote(table->columns[i].name));
        }
    }
    if (names->len == 0) {
        fail(error, "%s has no numeric column to fit", table->path);
        return NULL;
    }
    if (names->len > MOST_TERMS + 1) {
        fail(error, "%s has %u numeric columns, and the limit is %d terms; name some with `model`",
             table->path, names->len, MOST_TERMS);
        return NULL;
    }
    g_autofree char *target = g_ptr_array_steal_index(names, names->len - 1);
    // Beside other inputs, a date or time is more often a row's stamp than a cause.
    for (size_t i = 0; i < table->column_count && names->len == 0; i++) {
        if (table->columns[i].is_time) {
            g_ptr_array_add(names, expr_quote(table->columns[i].name));
        }
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *terms = g_strjoinv(" + ", (char **)names->pdata);
    g_autofree char *text = g_strdup_printf("%s ~ %s", target, *terms ? terms : "1");
    return model_new(text, clauses, error);
}

typedef struct {
    const GArray *parameters;
    const Table *table;
    const char *unknown; // the first name that is neither
} Scope;

static const Expr *column_variable(ExprPool *pool, const Column *column) {
    return expr_variable(pool, (Symbol){column->name, true});
}

static const Expr *resolve_symbol(ExprPool *pool, Symbol symbol, void *data) {
    Scope *scope = data;
    for (size_t i = 0; scope->parameters && i < scope->parameters->len; i++) {
        if (symbol_equal(g_array_index(scope->parameters, Parameter, i).symbol, symbol)) {
            return expr_variable(pool, (Symbol){symbol.name, false});
        }
    }
    const Column *column = table_find(scope->table, symbol.name);
    if (!column && !scope->unknown) {
        scope->unknown = symbol.name;
    }
    return column ? column_variable(pool, column) : expr_number(pool, 1);
}

static const char *advice_for(const char *name, bool in_formula) {
    if (g_str_equal(name, "e")) {
        return " (e^x is written exp(x))";
    }
    if (g_str_has_suffix(name, "²") || g_str_has_suffix(name, "³")) {
        return " (a power is written x^2)";
    }
    return in_formula ? " (a parameter needs a start after `with`)" : "";
}

static void fail_unknown_name(const Scope *scope, GError **error) {
    g_autofree char *column = NULL, *label = NULL;
    if (symbol_tests_label((Symbol){scope->unknown, false}, &column, &label)) {
        fail(error, "only `where` and `weights` compare text; as a term, a text column gets a "
                    "coefficient for each label");
        return;
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < scope->table->column_count; i++) {
        g_ptr_array_add(known, expr_quote(scope->table->columns[i].name));
    }
    const GArray *parameters = scope->parameters;
    for (size_t i = 0; parameters && i < parameters->len; i++) {
        g_ptr_array_add(known, g_strdup(g_array_index(parameters, Parameter, i).symbol.name));
    }
    g_ptr_array_add(known, NULL);
    g_autofree char *typed = expr_quote(scope->unknown);
    g_autoptr(GError) unknown = NULL;
    fail_unknown(&unknown, parameters ? "column or parameter" : "column", typed,
                 (const char *const *)known->pdata);
    const char *advice = advice_for(scope->unknown, parameters != NULL);
    fail(error, "%s%s", unknown->message, advice);
}

const Expr *terms_resolve(DesignPlan *plan, const Expr *expr, const GArray *parameters,
                          const Table *table, GError **error) {
    Scope scope = {parameters, table, NULL};
    const Expr *resolved = expr_substitute(plan->pool, expr, resolve_symbol, &scope);
    if (scope.unknown) {
        fail_unknown_name(&scope, error);
        return NULL;
    }
    return resolved;
}

static bool find_term(const GArray *terms, const Expr *expr, guint *index) {
    for (*index = 0; *index < terms->len; ++*index) {
        if (g_array_index(terms, Term, *index).expr == expr) {
            return true;
        }
    }
    return false;
}

static bool fail_too_many(GError **error) {
    return fail(error, "the model has too many terms; the limit is %d", MOST_TERMS);
}

static bool add_other_columns(ExprPool *pool, GArray *terms, const Expr *target, const Table *table,
                              GError **error) {
    g_autoptr(GArray) in_target = expr_symbols(target);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const Term term = {column_variable(pool, column), column->name, false};
        guint index = 0;
        if (is_usual_input(column, table) &&
            !symbols_contain(in_target, (Symbol){column->name, true}) &&
            !find_term(terms, term.expr, &index)) {
            g_array_append_val(terms, term);
        }
        if (terms->len > 2 * MOST_TERMS) {
            return fail_too_many(error);
        }
    }
    return true;
}

// After `.` it is harmless to drop a column that `.` passed over, such as an index.
static bool drop_term(GArray *terms, Term term, bool has_dot, GError **error) {
    guint index = 0;
    Symbol symbol;
    if (find_term(terms, term.expr, &index)) {
        g_array_remove_index(terms, index);
    } else if (!has_dot || !expr_is_variable(term.expr, &symbol)) {
        return fail(error,
                    "`- %s` drops a term, but the model has none such; write + and its coefficient "
                    "will find its own sign, or put a difference in brackets",
                    term.name);
    }
    return true;
}

GArray *terms_select(DesignPlan *plan, const Model *model, const Expr *target, const Table *table,
                     GPtrArray *notes, GError **error) {
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(Term));
    bool has_dot = false, sound = true;
    for (size_t i = 0; sound && i < model->terms->len; i++) {
        Term term = g_array_index(model->terms, Term, i);
        guint index = 0;
        if (!term.expr) {
            sound = has_dot || add_other_columns(plan->pool, terms, target, table, error);
            has_dot = true;
            continue;
        }
        term.expr = terms_resolve(plan, term.expr, NULL, table, error);
        if (!term.expr) {
            sound = false;
        } else if (term.dropped) {
            sound = drop_term(terms, term, has_dot, error);
        } else if (find_term(terms, term.expr, &index)) {
            g_ptr_array_add(notes, g_strdup_printf("%s is repeated, and counts once", term.name));
        } else {
            g_array_append_val(terms, term);
        }
    }
    if (sound && terms->len > MOST_TERMS) {
        sound = fail_too_many(error);
    }
    return sound ? g_steal_pointer(&terms) : NULL;
}
