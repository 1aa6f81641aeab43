// The expression language of terms, models, losses and surfaces.
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct Expr Expr;

// Owns expressions, which are immutable and share equal parts. One thread at a time may add to it.
typedef struct ExprPool ExprPool;
ExprPool *expr_pool_new(void);
void expr_pool_free(ExprPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExprPool, expr_pool_free)

// Parses all of `text`. An error gives the column, then the text with a caret under it.
const Expr *expr_parse(ExprPool *pool, const char *text, GError **error);

// A variable. A name typed in backticks is `quoted`, and is another variable than the bare name.
typedef struct {
    const char *name;
    bool quoted;
} Symbol;

// The variables of an expression, as Symbol, in order of first use. The pool owns the names.
GArray *expr_symbols(const Expr *expr);

// The exact derivative. At a kink, abs has slope 0, and min and max follow their first argument.
const Expr *expr_derivative(ExprPool *pool, const Expr *expr, Symbol variable);

// True if it uses abs, min, max, if or a comparison, so that its slope may jump.
bool expr_has_branches(const Expr *expr);
