// What a parsed model holds. Private to src/model.
#pragma once

#include "expr/expr.h"
#include "model/model.h"

typedef struct {
    const Expr *expr; // NULL for `.`
    const char *name; // as typed, without spaces or backticks
    bool dropped;     // it follows a minus
} Term;

typedef struct {
    Symbol symbol;
    const char *spelling; // as typed
    const Expr *start;    // of numbers and summaries of columns; NULL if none is given
} Parameter;

struct Model {
    char *text; // NULL for the default model, which has nothing but its clauses
    Clauses clauses;
    ExprPool *pool;
    GStringChunk *names;
    const Expr *target;
    const char *target_name;

    GArray *terms; // Term; empty in a formula
    bool has_intercept;
    int shape_axes; // of a shape, which has been spelled out as terms; else 0

    const Expr *formula; // NULL in a linear model
    GArray *parameters;  // Parameter
    size_t starts_at;    // where they begin in the text
};

// A copy of UTF-8 text without its spaces and backticks.
char *term_name(const char *text);
