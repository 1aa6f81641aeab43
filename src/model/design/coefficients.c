// Gives each term its coefficient, and a term with a text column one for each label.
#include "model/design/terms.h"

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
