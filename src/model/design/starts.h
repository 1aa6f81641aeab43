// The values that a formula starts from, which may be drawn from each table's own rows.
#pragma once

#include "model/design/design.h"

typedef enum {
    STATISTIC_MEAN,
    STATISTIC_MEDIAN,
    STATISTIC_SD,
    STATISTIC_MIN,
    STATISTIC_MAX
} Statistic;
// In that order, and NULL-terminated.
extern const char *const statistic_names[];

// A statistic of a column's usable rows. That of `sd` is the sample's, with n - 1.
typedef struct {
    Symbol symbol; // stands for it in the expressions
    Statistic statistic;
    size_t source;
} ColumnSummary;

typedef struct Starts {
    const Expr **values; // for each coefficient; NULL where a search must find it
    GArray *summaries;   // ColumnSummary
    Program *program;    // from the summaries to the values; NULL if there are none
    char *formula_text;  // the model up to and with `with`
    char **spellings;    // the parameters as they were typed
} Starts;

// Adds the columns that the starts use to the design's plan.
Starts *starts_new(const Design *design, const Model *model, GError **error);
void starts_free(Starts *starts);

// Sets the design's `start` from its rows.
bool starts_evaluate(Design *design, GError **error);

// The model with these as its starts, unless it says just that already.
char *design_text_starting_at(const Design *design, const double *start);
