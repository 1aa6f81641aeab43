// Applies the rules of the operations table.
#include "expr/node.h"

typedef struct {
    ExprPool *pool;
    const Expr *node;
    const Expr *slopes[MOST_ARGUMENTS]; // of its arguments
} Site;

// Parsed once, and kept for good.
static const Expr *rule_of(Op op) {
    static const Expr *rules[OP_COUNT];
    static ExprPool *rule_pool;
    if (g_once_init_enter(&rule_pool)) {
        ExprPool *pool = expr_pool_new();
        for (Op each = 0; each < OP_COUNT; each++) {
            const char *text = operations[each].derivative;
            rules[each] = text ? expr_parse(pool, text, NULL) : NULL;
        }
        g_once_init_leave(&rule_pool, pool);
    }
    return rules[op];
}

static const Expr *placeholder(const Site *site, const char *name) {
    if (name[0] == 'f') {
        return site->node;
    }
    return name[0] == 'd' ? site->slopes[name[1] - 'a'] : site->node->arguments[name[0] - 'a'];
}

static const Expr *apply_rule(const Site *site, const Expr *rule) {
    if (rule->op == OP_NUMBER) {
        return expr_number(site->pool, rule->value);
    }
    if (rule->op == OP_VARIABLE) {
        return placeholder(site, rule->symbol.name);
    }
    const Expr *parts[MOST_ARGUMENTS] = {NULL};
    for (size_t i = 0; i < operations[rule->op].arity; i++) {
        parts[i] = apply_rule(site, rule->arguments[i]);
    }
    if (rule->op == OP_IF && parts[1] == parts[2]) {
        return parts[1];
    }
    const Op op = rule->op == OP_MULTIPLY ? OP_CHAIN : rule->op;
    return node_apply(site->pool, op, parts[0], parts[1], parts[2]);
}

const Expr *expr_derivative(ExprPool *pool, const Expr *expr, Symbol variable) {
    const Expr *zero = expr_number(pool, 0);
    g_autoptr(GArray) walk = node_walk(&expr, 1, NULL);
    g_autofree const Expr **slopes = g_new0(const Expr *, walk->len);
    for (size_t i = 0; i < walk->len; i++) {
        const Visit *visit = &g_array_index(walk, Visit, i);
        Site site = {.pool = pool, .node = visit->node};
        bool varies = false;
        for (size_t j = 0; j < operations[site.node->op].arity; j++) {
            site.slopes[j] = slopes[visit->arguments[j]];
            varies |= site.slopes[j] != zero;
        }
        if (site.node->op == OP_VARIABLE && symbol_equal(site.node->symbol, variable)) {
            slopes[i] = expr_number(pool, 1);
        } else {
            slopes[i] = varies ? apply_rule(&site, rule_of(site.node->op)) : zero;
        }
    }
    return slopes[walk->len - 1];
}

// A rule is linear in the slopes of its arguments. So given the result's slope by a node in place
// of one of them, it gives the result's slope by that argument.
void expr_gradient(ExprPool *pool, const Expr *expr, const Symbol *variables, size_t count,
                   const Expr **slopes) {
    const Expr *zero = expr_number(pool, 0);
    g_autoptr(GArray) walk = node_walk(&expr, 1, NULL);
    g_autofree const Expr **by_node = g_new(const Expr *, walk->len);
    for (size_t i = 0; i < walk->len; i++) {
        by_node[i] = i + 1 == walk->len ? expr_number(pool, 1) : zero;
    }
    for (size_t k = 0; k < count; k++) {
        slopes[k] = zero;
    }
    for (size_t i = walk->len; i-- > 0;) {
        const Visit *visit = &g_array_index(walk, Visit, i);
        const Expr *node = visit->node;
        for (size_t k = 0; node->op == OP_VARIABLE && k < count; k++) {
            slopes[k] = symbol_equal(node->symbol, variables[k]) ? by_node[i] : slopes[k];
        }
        for (size_t j = 0; j < operations[node->op].arity; j++) {
            Site site = {pool, node, {zero, zero, zero}};
            site.slopes[j] = by_node[i];
            const Expr **sum = &by_node[visit->arguments[j]];
            *sum = expr_add(pool, *sum, apply_rule(&site, rule_of(node->op)));
        }
    }
}
