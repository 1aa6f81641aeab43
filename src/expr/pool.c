// Keeps one copy of each node, so that equal expressions are equal pointers.
#include "expr/node.h"

#include <math.h>
#include <string.h>

struct ExprPool {
    GHashTable *nodes;
    GStringChunk *names;
    GHashTable *definitions; // from a name to its Expr; or NULL
};

static bool commutes(Op op) {
    return op == OP_ADD || op == OP_MULTIPLY || op == OP_CHAIN;
}

static guint64 scramble(const void *pointer) {
    const guint64 bits = (guint64)(guintptr)pointer * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return bits ^ (bits >> 29);
}

// The same for either order of the first two arguments.
static guint node_hash(gconstpointer key) {
    const Expr *node = key;
    guint64 hash = 0;
    memcpy(&hash, &node->value, sizeof hash);
    hash += scramble(node->arguments[0]) + scramble(node->arguments[1]) +
            3 * scramble(node->arguments[2]) + scramble(node->symbol.name) + node->op;
    return (guint)(hash ^ (hash >> 32));
}

static gboolean node_equal(gconstpointer first, gconstpointer second) {
    const Expr *a = first, *b = second;
    if (a->op != b->op) {
        return false;
    }
    if (a->op == OP_NUMBER) {
        return isnan(a->value) ? isnan(b->value)
                               : a->value == b->value && !signbit(a->value) == !signbit(b->value);
    }
    if (a->op == OP_VARIABLE) {
        return symbol_equal(a->symbol, b->symbol);
    }
    return memcmp(a->arguments, b->arguments, sizeof a->arguments) == 0 ||
           (commutes(a->op) && a->arguments[0] == b->arguments[1] &&
            a->arguments[1] == b->arguments[0]);
}

ExprPool *expr_pool_new(void) {
    ExprPool *pool = g_new(ExprPool, 1);
    pool->nodes = g_hash_table_new_full(node_hash, node_equal, g_free, NULL);
    pool->names = g_string_chunk_new(256);
    pool->definitions = NULL;
    return pool;
}

void expr_pool_free(ExprPool *pool) {
    if (pool) {
        g_hash_table_unref(pool->nodes);
        g_clear_pointer(&pool->definitions, g_hash_table_unref);
        g_string_chunk_free(pool->names);
        g_free(pool);
    }
}

void expr_pool_define(ExprPool *pool, const char *name, const Expr *expr) {
    if (!pool->definitions) {
        pool->definitions = g_hash_table_new(g_str_hash, g_str_equal);
    }
    g_hash_table_insert(pool->definitions, g_string_chunk_insert_const(pool->names, name),
                        (gpointer)expr);
}

const Expr *expr_pool_definition(const ExprPool *pool, const char *name) {
    return pool->definitions ? g_hash_table_lookup(pool->definitions, name) : NULL;
}

const Expr *node_intern(ExprPool *pool, const Expr *wanted) {
    Expr *node = g_hash_table_lookup(pool->nodes, wanted);
    if (!node) {
        node = g_memdup2(wanted, sizeof *wanted);
        node->has_poles = operations[node->op].shape == POLED || !isfinite(node->value);
        for (size_t i = 0; i < operations[node->op].arity; i++) {
            node->has_poles |= node->arguments[i]->has_poles;
        }
        g_hash_table_add(pool->nodes, node);
    }
    return node;
}

const Expr *expr_number(ExprPool *pool, double value) {
    return node_intern(pool, &(Expr){.op = OP_NUMBER, .value = value});
}

const Expr *expr_variable(ExprPool *pool, Symbol symbol) {
    symbol.name = g_string_chunk_insert_const(pool->names, symbol.name);
    return node_intern(pool, &(Expr){.op = OP_VARIABLE, .symbol = symbol});
}

bool symbol_equal(Symbol a, Symbol b) {
    return a.quoted == b.quoted && strcmp(a.name, b.name) == 0;
}

bool expr_is_number(const Expr *expr, double *value) {
    *value = expr->value;
    return expr->op == OP_NUMBER;
}

bool expr_is_variable(const Expr *expr, Symbol *symbol) {
    *symbol = expr->symbol;
    return expr->op == OP_VARIABLE;
}
