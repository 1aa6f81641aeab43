// The expression language of terms, models, losses and surfaces.
#pragma once

#include "base/error.h"

#include <stddef.h>

// The limits of one expression. Only the parser recurses, and only as deep as the nesting.
enum { EXPR_MOST_NESTING = 100, EXPR_MOST_OPERANDS = 5000 };

typedef struct Expr Expr;

// Owns expressions, which are immutable and share equal parts. One thread at a time may add to it.
typedef struct ExprPool ExprPool;
ExprPool *expr_pool_new(void);
void expr_pool_free(ExprPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExprPool, expr_pool_free)

// Parses all of `text`. An error gives the column, then the text with a caret under it.
const Expr *expr_parse(ExprPool *pool, const char *text, GError **error);

// From now on, that bare name stands for the expression in whatever is parsed into the pool.
void expr_pool_define(ExprPool *pool, const char *name, const Expr *expr);
// NULL if the name stands for nothing but itself.
const Expr *expr_pool_definition(const ExprPool *pool, const char *name);

// A variable. A name typed in backticks is `quoted`, and is another variable than the bare name.
typedef struct {
    const char *name;
    bool quoted;
} Symbol;

bool symbol_equal(Symbol a, Symbol b);

// A test of text, such as unit == "A17", is one variable, whose value is to be 1 or 0. If the
// symbol is one, this gives its two sides, which the caller frees.
bool symbol_tests_label(Symbol symbol, char **column, char **label);

// The variables of an expression, as Symbol, in order of first use. The pool owns the names.
GArray *expr_symbols(const Expr *expr);
bool symbols_contain(const GArray *symbols, Symbol symbol);

// The exact derivative. At a kink, abs has slope 0, and min and max follow their first argument.
const Expr *expr_derivative(ExprPool *pool, const Expr *expr, Symbol variable);

// The derivatives by several variables, taken from the result inwards so that they share the most.
void expr_gradient(ExprPool *pool, const Expr *expr, const Symbol *variables, size_t count,
                   const Expr **slopes);

// True if it uses abs, min, max, if or a comparison, so that its slope may jump.
bool expr_has_branches(const Expr *expr);

const Expr *expr_number(ExprPool *pool, double value);
const Expr *expr_variable(ExprPool *pool, Symbol symbol);
const Expr *expr_add(ExprPool *pool, const Expr *a, const Expr *b);
const Expr *expr_multiply(ExprPool *pool, const Expr *a, const Expr *b);
const Expr *expr_power(ExprPool *pool, const Expr *base, double exponent);
const Expr *expr_equals(ExprPool *pool, const Expr *a, const Expr *b); // 1 or 0

// Each is true, and fills in its last argument, if the whole expression is of that kind.
bool expr_is_number(const Expr *expr, double *value);
bool expr_is_variable(const Expr *expr, Symbol *symbol);

// True if the expression is the variable times something that does not depend on it.
bool expr_has_factor(const Expr *expr, Symbol variable);

// The power of k by which it grows when every variable grows by k: 2 for a*b, 0 for a/b.
// A sum counts as its highest part, and a function such as log or a comparison as 0.
double expr_degree(const Expr *expr);

// Copies an expression from any pool into `pool`, with each variable replaced by what `replace`
// gives for it, which must be in `pool`.
typedef const Expr *ExprReplacer(ExprPool *pool, Symbol symbol, void *data);
const Expr *expr_substitute(ExprPool *pool, const Expr *expr, ExprReplacer *replace, void *data);

// The names of the functions, NULL-terminated. Free the array alone, with g_free.
const char **expr_function_names(void);
