#include "problem/design_terms.h"

#include "expr/scanner.h"

// A column with a stray word counts, so that it is reported and never silently left out.
static bool is_usual_input(const Column *column, const Table *table) {
    const bool empty = column->missing == table->rows && !column->fault;
    return (!column->levels || column->fault) && !column->is_index && !empty;
}

Model *terms_default_model(const Table *table, GError **error) {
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
    g_ptr_array_add(names, NULL);
    g_autofree char *terms = g_strjoinv(" + ", (char **)names->pdata);
    g_autofree char *text = g_strdup_printf("%s ~ %s", target, *terms ? terms : "1");
    return model_parse(text, error);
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

const Expr *terms_resolve(DesignPlan *plan, const Expr *expr, const GArray *parameters,
                          const Table *table, GError **error) {
    Scope scope = {parameters, table, NULL};
    const Expr *resolved = expr_substitute(plan->pool, expr, resolve_symbol, &scope);
    if (!scope.unknown) {
        return resolved;
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < table->column_count; i++) {
        g_ptr_array_add(known, expr_quote(table->columns[i].name));
    }
    for (size_t i = 0; parameters && i < parameters->len; i++) {
        g_ptr_array_add(known, g_strdup(g_array_index(parameters, Parameter, i).symbol.name));
    }
    g_ptr_array_add(known, NULL);
    g_autofree char *typed = expr_quote(scope.unknown);
    fail_unknown(error, parameters ? "column or parameter" : "column", typed,
                 (const char *const *)known->pdata);
    return NULL;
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

// Adds a term under a name with no spaces or backticks that no other coefficient has.
static void add_coefficient(DesignPlan *plan, GHashTable *taken, const Expr *expr,
                            const char *wanted) {
    g_autofree char *plain = term_name(wanted);
    char *name = g_strdup(plain);
    for (unsigned copy = 2; g_hash_table_contains(taken, name); copy++) {
        g_free(name);
        name = g_strdup_printf("%s_%u", plain, copy);
    }
    g_hash_table_add(taken, name);
    plan_add_value(plan, expr, name);
}

// Sets *text to the term's text column, or NULL.
static bool find_text_factor(DesignPlan *plan, const Term *term, const Source **text,
                             GError **error) {
    g_autoptr(GArray) symbols = expr_symbols(term->expr);
    *text = NULL;
    for (size_t i = 0; i < symbols->len; i++) {
        const Symbol symbol = g_array_index(symbols, Symbol, i);
        const Source *source = plan_source(plan, plan_use_source(plan, symbol.name));
        if (source->labels && (*text || !expr_has_factor(term->expr, symbol))) {
            return fail(error,
                        "'%s' is text, so %s has no value; a text column can be a term, or be "
                        "multiplied by numeric ones",
                        source->name, term->name);
        }
        *text = source->labels ? source : *text;
    }
    return true;
}

typedef struct {
    const char *name;
    const Expr *value;
} Replacement;

static const Expr *replace_one(ExprPool *pool, Symbol symbol, void *data) {
    const Replacement *replacement = data;
    return g_str_equal(symbol.name, replacement->name) ? replacement->value
                                                       : expr_variable(pool, symbol);
}

// A term's indicators add up to the term without its text column. If the model can already make
// that sum, which `spanned` records, the first label is the base and gets no indicator.
static void add_indicators(DesignPlan *plan, GHashTable *taken, GHashTable *spanned,
                           const Term *term, const Source *text, GPtrArray *notes) {
    ExprPool *pool = plan->pool;
    Replacement replacement = {text->name, expr_number(pool, 1)};
    const Expr *sum = expr_substitute(pool, term->expr, replace_one, &replacement);
    const bool has_base = !g_hash_table_add(spanned, (gpointer)sum);
    if (has_base) {
        g_ptr_array_add(notes, g_strdup_printf("%s is text: each of its terms is relative to '%s'",
                                               term->name, text->labels[0]));
    }
    const Expr *code = expr_variable(pool, (Symbol){text->name, true});
    for (size_t k = has_base; text->labels[k] && plan->values->len <= MOST_TERMS + 1; k++) {
        replacement.value = expr_equals(pool, code, expr_number(pool, (double)k));
        g_autofree char *name = g_strdup_printf("%s[%s]", term->name, text->labels[k]);
        add_coefficient(plan, taken, expr_substitute(pool, term->expr, replace_one, &replacement),
                        name);
    }
}

bool terms_add(DesignPlan *plan, const GArray *terms, bool has_intercept, GPtrArray *notes,
               GError **error) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) spanned = g_hash_table_new(NULL, NULL);
    if (has_intercept) {
        add_coefficient(plan, taken, expr_number(plan->pool, 1), "intercept");
        g_hash_table_add(spanned, (gpointer)expr_number(plan->pool, 1));
    }
    for (size_t i = 0; i < terms->len; i++) {
        g_hash_table_add(spanned, (gpointer)g_array_index(terms, Term, i).expr);
    }
    for (size_t i = 0; i < terms->len; i++) {
        const Term *term = &g_array_index(terms, Term, i);
        const Source *text = NULL;
        if (!find_text_factor(plan, term, &text, error)) {
            return false;
        }
        if (text) {
            add_indicators(plan, taken, spanned, term, text, notes);
        } else {
            add_coefficient(plan, taken, term->expr, term->name);
        }
        if (plan->values->len > (size_t)MOST_TERMS + has_intercept) {
            return fail(error, "with %s the model has too many terms; the limit is %d", term->name,
                        MOST_TERMS);
        }
    }
    return plan->values->len > 0 || fail(error, "the model has no term left to fit");
}
