// Passes over a whole expression. None recurses: a long sum is as deep as it is long.
#include "expr/node.h"

// `places` maps a visited node to its place in the walk, plus one.
static const Expr *unvisited_argument(const Expr *node, GHashTable *places, Visit *visit) {
    for (size_t i = 0; i < operations[node->op].arity; i++) {
        const size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, node->arguments[i]));
        if (place == 0) {
            return node->arguments[i];
        }
        visit->arguments[i] = place - 1;
    }
    return NULL;
}

GArray *node_walk(const Expr *const *roots, size_t count, size_t *root_places) {
    GArray *walk = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    for (size_t root = 0; root < count; root++) {
        if (!g_hash_table_contains(places, roots[root])) {
            g_ptr_array_add(path, (gpointer)roots[root]);
        }
        while (path->len > 0) {
            Visit visit = {.node = path->pdata[path->len - 1]};
            const Expr *next = unvisited_argument(visit.node, places, &visit);
            if (next) {
                g_ptr_array_add(path, (gpointer)next);
                continue;
            }
            g_array_append_val(walk, visit);
            g_hash_table_insert(places, g_ptr_array_steal_index(path, path->len - 1),
                                GSIZE_TO_POINTER(walk->len));
        }
        if (root_places) {
            root_places[root] = GPOINTER_TO_SIZE(g_hash_table_lookup(places, roots[root])) - 1;
        }
    }
    return walk;
}

GArray *expr_symbols(const Expr *expr) {
    g_autoptr(GArray) walk = node_walk(&expr, 1, NULL);
    GArray *symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
    for (size_t i = 0; i < walk->len; i++) {
        const Expr *node = g_array_index(walk, Visit, i).node;
        if (node->op == OP_VARIABLE) {
            g_array_append_val(symbols, node->symbol);
        }
    }
    return symbols;
}

bool symbols_contain(const GArray *symbols, Symbol symbol) {
    for (size_t i = 0; i < symbols->len; i++) {
        if (symbol_equal(g_array_index(symbols, Symbol, i), symbol)) {
            return true;
        }
    }
    return false;
}

bool expr_has_branches(const Expr *expr) {
    g_autoptr(GArray) walk = node_walk(&expr, 1, NULL);
    for (size_t i = 0; i < walk->len; i++) {
        if (operations[g_array_index(walk, Visit, i).node->op].shape == BRANCHING) {
            return true;
        }
    }
    return false;
}

typedef enum { ROLE_ABSENT, ROLE_FACTOR, ROLE_OTHER } Role;

static Role role_in(const Visit *visit, const Role *roles) {
    const Op op = visit->node->op;
    Role role = ROLE_ABSENT;
    for (size_t i = 0; i < operations[op].arity; i++) {
        const Role inner = roles[visit->arguments[i]];
        if (inner != ROLE_ABSENT) {
            const bool keeps = op == OP_MULTIPLY || op == OP_NEGATE || (op == OP_DIVIDE && i == 0);
            role = keeps && role == ROLE_ABSENT ? inner : ROLE_OTHER;
        }
    }
    return role;
}

bool expr_has_factor(const Expr *expr, Symbol variable) {
    g_autoptr(GArray) walk = node_walk(&expr, 1, NULL);
    g_autofree Role *roles = g_new0(Role, walk->len);
    for (size_t i = 0; i < walk->len; i++) {
        const Visit *visit = &g_array_index(walk, Visit, i);
        const bool itself =
            visit->node->op == OP_VARIABLE && symbol_equal(visit->node->symbol, variable);
        roles[i] = itself ? ROLE_FACTOR : role_in(visit, roles);
    }
    return roles[walk->len - 1] == ROLE_FACTOR;
}

static double degree_of(const Visit *visit, const double *degrees) {
    const Expr *node = visit->node;
    const double a = degrees[visit->arguments[0]], b = degrees[visit->arguments[1]];
    switch (node->op) {
    case OP_VARIABLE:
        return 1;
    case OP_NEGATE:
    case OP_ABS:
        return a;
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MIN:
    case OP_MAX:
        return MAX(a, b);
    case OP_IF:
        return MAX(b, degrees[visit->arguments[2]]);
    case OP_MULTIPLY:
        return a + b;
    case OP_DIVIDE:
        return a - b;
    case OP_SQUARE:
        return 2 * a;
    case OP_SQRT:
        return a / 2;
    case OP_POWER:
    case OP_WHOLE_POWER:
        return node->arguments[1]->op == OP_NUMBER ? a * node->arguments[1]->value : 0;
    default:
        return 0;
    }
}

double expr_degree(const Expr *expr) {
    g_autoptr(GArray) walk = node_walk(&expr, 1, NULL);
    g_autofree double *degrees = g_new0(double, walk->len);
    for (size_t i = 0; i < walk->len; i++) {
        degrees[i] = degree_of(&g_array_index(walk, Visit, i), degrees);
    }
    return degrees[walk->len - 1];
}

const Expr *expr_substitute(ExprPool *pool, const Expr *expr, ExprReplacer *replace, void *data) {
    g_autoptr(GArray) walk = node_walk(&expr, 1, NULL);
    g_autofree const Expr **copies = g_new0(const Expr *, walk->len);
    for (size_t i = 0; i < walk->len; i++) {
        const Visit *visit = &g_array_index(walk, Visit, i);
        const Expr *node = visit->node;
        const Expr *arguments[MOST_ARGUMENTS] = {NULL};
        for (size_t j = 0; j < operations[node->op].arity; j++) {
            arguments[j] = copies[visit->arguments[j]];
        }
        if (node->op == OP_NUMBER) {
            copies[i] = expr_number(pool, node->value);
        } else if (node->op == OP_VARIABLE) {
            copies[i] = replace(pool, node->symbol, data);
        } else {
            copies[i] = node_apply(pool, node->op, arguments[0], arguments[1], arguments[2]);
        }
    }
    return copies[walk->len - 1];
}
