// How a design gets its values from columns, whichever table they come from.
#pragma once

#include "model/design/design.h"
#include "model/design/row_formula.h"

// A column in use. In the plan's expressions it is the quoted variable of its name.
typedef struct {
    char *name;
    char **labels; // of a text column, sorted; its value is a label's index. NULL if numeric
    bool predicts; // the prediction depends on it, not only the target or the loss
} Source;

typedef struct {
    enum { FROM_CONSTANT, FROM_SOURCE, FROM_PROGRAM, FROM_SHAPE } from;
    size_t index; // of the source, or of the program's output
    const Expr *expr;
    char *name;
} PlanValue;

typedef struct DesignPlan {
    ExprPool *pool;
    GArray *sources;  // Source
    GArray *values;   // PlanValue: the inputs, the extra columns, then the target
    Program *program; // from the sources, the values that must be computed
    size_t output_count;
    const Expr *formula;         // of the bare names of the coefficients, and the sources; or NULL
    struct Starts *starts;       // of a formula; else NULL
    RowFormula *where, *weights; // or NULL
    int shape_axes;              // of a shape, whose axes are the values from 1 on; else 0

    bool maps_classes; // the target is one of `classes`, and is read as 0 or 1
    double classes[2];
} DesignPlan;

DesignPlan *plan_new(void);
void plan_free(DesignPlan *plan);

static inline Source *plan_source(const DesignPlan *plan, size_t index) {
    return &g_array_index(plan->sources, Source, index);
}

static inline PlanValue *plan_value(const DesignPlan *plan, size_t index) {
    return &g_array_index(plan->values, PlanValue, index);
}

// The index of the source of that name, which is added if it is new.
size_t plan_use_source(DesignPlan *plan, const char *name);
void plan_add_value(DesignPlan *plan, const Expr *expr, const char *name);

// Leaves a shape's higher terms and its target to the shape, which measures from its own origin.
void plan_make_shape(DesignPlan *plan, int axes, size_t terms);

// Fills in the plan's program and the design's, once all the values are there.
void plan_compile(DesignPlan *plan, Design *design);

// Where a design finds a source in its own table.
typedef struct Binding {
    const Column *column; // NULL if absent
    double *codes;        // for each level of a text column, its label's index or NaN
} Binding;

// A source's value in a row of the table; NaN if it is missing or is none of the labels.
double binding_value(const Binding *binding, const Source *source, size_t table_row);
