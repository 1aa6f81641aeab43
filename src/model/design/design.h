// A model bound to a table: its coefficients, its usable rows, and their values on demand.
// Immutable, and holds no copy of the data.
#pragma once

#include "model/hypothesis.h"
#include "model/model.h"
#include "table/table.h"

// What a loss asks of the rows.
typedef struct {
    bool two_classes;           // the target becomes 0 or 1, from 0/1 or any two labels
    const char *const *columns; // further numeric columns, NULL-terminated; or NULL
    const char *text;           // of a typed loss, which may name lets; or NULL
} DesignNeeds;

typedef struct Design {
    Table *table;
    char *text;       // the model in full, also the default one; model_parse reads it back
    char *conditions; // its `where`, `weights` and bounds as commands; or NULL
    char *target_name;
    char *class_names[2]; // under two_classes, what 0 and 1 stand for
    bool constant_target; // as in `1 ~ x^2 + y^2`
    size_t rows;          // usable: `where` holds, the weight is not 0, and no value is missing
    size_t excluded;      // rows that `where` or a weight of 0 leaves out
    double *weights;      // of each usable row, above 0; NULL without `weights`
    GPtrArray *notes;     // short sentences, such as the count of rows left out

    size_t coefficient_count;
    char **names;       // NULL-terminated
    bool has_intercept; // then it is coefficient 0
    double *degrees;    // of a linear model's terms, by expr_degree; NULL in a formula

    // A row's inputs. In a linear model, input j is coefficient j's term, and 1 for the intercept.
    // In a formula, they are the columns that it uses. The `columns` of DesignNeeds follow them.
    size_t input_count, extra_count;

    Hypothesis hypothesis;
    double *start; // a formula's `with` values, NaN if not given; NULL where descent begins at zero
    double *low, *high;  // each coefficient's bounds, infinite where open; NULL if none has any
    char **row_lets;     // the lets whose names are columns here, since the rows depend on them
    struct Shape *shape; // of a circle, an ellipsoid or the like; else NULL
    const struct ComputedValues *computed; // see derived.h; or NULL

    // The columns that the prediction depends on.
    size_t predictor_count;
    const Column **predictors;

    struct DesignPlan *plan; // see design_plan.h
    struct Binding *bindings;
    size_t *kept;          // the usable rows; NULL if all are
    struct Design *origin; // of a design_rebind: it owns all that does not depend on the table
} Design;

// A NULL model is the default one. Fails, naming the line and the term, if a value is not finite.
Design *design_new(const Model *model, Table *table, DesignNeeds needs, const Job *job,
                   GError **error);

// The same coefficients, indicator terms and classes on another table's rows.
// None of them may be usable. Without `needs_target` the target and the extra columns may be
// absent, and read as NaN, and `where` and `weights` do not apply.
Design *design_rebind(const Design *design, Table *table, bool needs_target, GError **error);

// A shape that is rebound with its target is another sensor, with an origin of its own. This is for
// more rows of the same one.
Design *design_continue(const Design *design, Table *table, GError **error);

static inline Bounds design_bounds(const Design *design) {
    return (Bounds){design->low, design->high, design->low ? design->coefficient_count : 0};
}

// Fails with the reason if no row is usable: as ERROR_NO_ROWS, if the clauses leave them out.
bool design_has_rows(const Design *design, GError **error);

// A coefficient's name for reading, not typing: a column keeps its spaces.
const char *design_label(const Design *design, size_t coefficient);

// What one row's prediction takes, with its derivative by each coefficient.
Arithmetic design_row_arithmetic(const Design *design);

Design *design_ref(Design *design);
void design_unref(Design *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Design, design_unref)

// Which row of the table a usable row is.
size_t design_table_row(const Design *design, size_t row);

// One thread's means of reading rows, a block at a time.
typedef struct DesignReader DesignReader;
DesignReader *design_reader_new(const Design *design);
// Turns to another design_rebind of the same design.
void design_reader_move(DesignReader *reader, const Design *design);
void design_reader_free(DesignReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DesignReader, design_reader_free)

// Valid until the next read. Each array has room for PROGRAM_BLOCK values.
typedef struct {
    size_t count;
    const double *const *inputs; // inputs[j][i], for j < input_count + extra_count
    const double *target;
    const double *weights; // or NULL; it has only `count` values
} DesignBlock;

// Reads the usable rows from `first` on: PROGRAM_BLOCK of them, or all that remain.
DesignBlock design_read(DesignReader *reader, size_t first);

// The prediction for each usable row, from coefficients in the user's units.
void design_predict(const Design *design, const double *coefficients, double *predictions);

// For a model of one or more numeric predictors: the prediction at each point at[predictor][i].
void design_predict_at(const Design *design, const double *coefficients, const double *const *at,
                       size_t count, double *predictions);
