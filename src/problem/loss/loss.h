// The cost of one row: a named loss with its options, or a typed expression. Immutable.
#pragma once

#include "model/design/design.h"
#include "problem/loss/loss_list.h"

typedef struct {
    int degree;    // its unit is the target's to this power; 0 if it is no function of the residual
    bool smooth;   // its slope has no jump
    double square; // it is this times r^2; 0 if it is anything else
    double work;   // arithmetic operations for a row
} LossShape;

typedef struct {
    const char *name, *formula, *summary;
    LossShape shape;
    const char *option;   // "delta", "tau" or NULL
    bool option_is_share; // below 1, and 0.5 unless given; else a size, which the data can give
    bool two_classes;     // the target is 0 or 1, and the cost is minus a log-likelihood
    Arithmetic slope_arithmetic;
} LossKind;

// The named losses, the default first, ended by a row with no name.
extern const LossKind loss_kinds[];

typedef struct Loss {
    const LossKind *kind; // NULL if typed
    LossCode code;
    double option; // delta or tau; NaN for a delta that comes from the data
    char *text;    // what follows `loss` in the command: "huber delta=2", "= w*r^2"

    // A typed loss. The programs' inputs are r, h, y, then `columns`.
    ExprPool *pool;
    const Expr *cost, *slope; // the slope is by the prediction
    char **columns;
    bool uses_h_or_y;
    Program *cost_and_slope, *curvature;
} Loss;

// A typed loss may use the clauses' lets, in which r, h and y then have its own meaning.
Loss *loss_new(const char *text, const Clauses *clauses, GError **error);
// The same with no clauses.
Loss *loss_parse(const char *text, GError **error);
Loss *loss_ref(Loss *loss);
void loss_unref(Loss *loss);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loss, loss_unref)

// Whether it has a size, such as Huber's delta, that is left to the data.
bool loss_leaves_option(const Loss *loss);

DesignNeeds loss_needs(const Loss *loss);

// What follows `loss` in the command; an option of NaN is left out.
char *loss_named_text(const LossKind *kind, double option);
