// The nodes of the expression graph. Private to src/expr.
#pragma once

#include "expr/expr.h"
#include "expr/operations.h"

struct Expr {
    Op op;
    bool has_poles;                        // in any part of it; node_intern fills this in
    const Expr *arguments[MOST_ARGUMENTS]; // NULL past the arity
    double value;                          // of OP_NUMBER
    Symbol symbol;                         // of OP_VARIABLE
};

// The node exactly as described.
const Expr *node_intern(ExprPool *pool, const Expr *wanted);

// The simplest node with the value of that operation.
const Expr *node_apply(ExprPool *pool, Op op, const Expr *a, const Expr *b, const Expr *c);

static inline bool node_is(const Expr *node, double value) {
    return node->op == OP_NUMBER && node->value == value;
}

// A node in a walk, with the places of its arguments in that walk.
typedef struct {
    const Expr *node;
    size_t arguments[MOST_ARGUMENTS];
} Visit;

// Every node under the roots, once, as Visit: arguments come before their users, left to right.
// `root_places` may be NULL.
GArray *node_walk(const Expr *const *roots, size_t count, size_t *root_places);
