// The fits of many data sets under one model, and the table that they make.
// Reference-counted, and immutable once fits_finish has been called.
#pragma once

#include "sets/fit.h"

typedef struct {
    const char *file, *group; // the group is NULL for a whole file
    Fit fit;
} SetFit;

typedef enum {
    FIGURE_COLUMN,
    DERIVED_COLUMN,
    COEFFICIENT_COLUMN,
    DERIVED_ERROR_COLUMN,
    ERROR_COLUMN
} FitColumnKind;

typedef struct {
    char *name;
    FitColumnKind kind;
    size_t place; // in the array of its kind, or a figure's offset in a Fit
} FitColumn;

typedef struct {
    GArray *sets; // SetFit
    FitNames names;
    char **load_options;
    char *model;      // NULL if it fitted no set
    char *setup;      // the commands that give a loaded set the same task; NULL likewise
    GPtrArray *notes; // on the model; or NULL
    bool doubt_fails; // as it would for a set alone
    GStringChunk *text;
    double *values; // the room of the fits that are packed

    // From fits_finish.
    size_t counts[FIT_STATE_COUNT];
    GArray *columns; // FitColumn
} Fits;

Fits *fits_new(void);
Fits *fits_ref(Fits *fits);
void fits_unref(Fits *fits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fits, fits_unref)

// Its fit is zeroed. It may move when the next is added.
SetFit *fits_add(Fits *fits, const char *file, const char *group);
void fits_finish(Fits *fits);

static inline SetFit *fits_set(const Fits *fits, size_t index) {
    return &g_array_index(fits->sets, SetFit, index);
}

static inline const FitColumn *fits_column(const Fits *fits, size_t index) {
    return &g_array_index(fits->columns, FitColumn, index);
}

// The first of that name, or NULL. The figures come first, so a coefficient never hides one.
const FitColumn *fits_find_column(const Fits *fits, const char *name);

// NaN where there is none. A fit that has failed has only its count of rows.
double fit_value(const Fit *fit, const FitColumn *column);
// The standard error of that value, or NaN.
double fit_error(const Fit *fit, const FitColumn *column);

static inline size_t fits_count_failed(const Fits *fits) {
    return fits->counts[FIT_DEGENERATE] + fits->counts[FIT_ERROR];
}

static inline bool fits_fail_by_doubt(const Fits *fits) {
    return fits->doubt_fails && fits->counts[FIT_DOUBTFUL] > 0;
}

static inline bool fits_are_of_one_file(const Fits *fits) {
    return fits_set(fits, 0)->file == fits_set(fits, fits->sets->len - 1)->file;
}

// What tells a set from the others: its group, its file, or both.
char *fits_set_name(const Fits *fits, size_t index);

// The column that best says how good a fit is; NULL if all have failed.
const FitColumn *fits_headline(const Fits *fits);

// Those that a person looks at, as FitColumn: the values, and how good the fit is.
GPtrArray *fits_shown_columns(const Fits *fits);

// How a column's values lie over the sets. All are NaN if it has none.
typedef struct {
    double lowest, median, highest;
    double deviation;             // robust
    double usual_low, usual_high; // a value outside these stands out
} ColumnSpread;

ColumnSpread fits_spread(const Fits *fits, const FitColumn *column);
// One for each of the columns, which may be NULL. Free them with g_free.
ColumnSpread *fits_spreads(const Fits *fits, const GPtrArray *columns);

static inline bool stands_out(const ColumnSpread *spread, double value) {
    return value < spread->usual_low || value > spread->usual_high;
}
