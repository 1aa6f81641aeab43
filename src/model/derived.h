// Values that follow from a fit's coefficients: those that its model computes, then its `let`s.
#pragma once

#include "model/design/design.h"

// The values that a kind of model works out by code.
typedef struct ComputedValues {
    size_t count;
    const char *const *names;
    // Fills `values`, with NaN for one that does not exist. Unless `slopes` is NULL, it also fills
    // slopes[value * coefficient_count + j], the derivative by coefficient j. They begin as NaN,
    // and a value whose slopes are left so has no error.
    void (*compute)(const Design *design, const double *coefficients, double *values,
                    double *slopes);
} ComputedValues;

// Immutable, so threads may share it.
typedef struct {
    size_t count, computed_count;
    char **names; // NULL-terminated
    // For each value after the computed ones. Its variables are the bare names of coefficients and
    // of computed values.
    const Expr **exprs;
    GPtrArray *notes; // on lets that seem to be mistyped

    ExprPool *pool;
    size_t *inputs; // of the program: a coefficient, or past those a computed value
    size_t input_count;
    Program *program; // each let, and after it its derivative by each input
} Derived;

// The lets need not be those that the design was made under. With no design there are no values.
Derived *derived_new(const Design *design, const Clauses *clauses);
void derived_free(Derived *derived);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Derived, derived_free)

// `design` is the one that `derived` was made for, or a rebinding of it. With the root of the
// coefficients' covariance, it also fills `errors`, to first order; NaN where there is none.
void derived_evaluate(const Derived *derived, const Design *design, const double *coefficients,
                      const double *root, double *values, double *errors);
