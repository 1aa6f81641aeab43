// What `solve` finds for one data set, as plain values that outlast its problem.
#pragma once

#include "model/derived.h"
#include "problem/optimum/quality.h"

typedef enum { FIT_CONVERGED, FIT_DOUBTFUL, FIT_DEGENERATE, FIT_ERROR, FIT_STATE_COUNT } FitState;

extern const char *const fit_state_names[FIT_STATE_COUNT];

// A figure that does not apply is NaN, and an array NULL.
typedef struct {
    FitState state;
    char *reason; // why it is not converged
    GPtrArray *notes;
    bool convex;
    bool is_packed; // its arrays belong to someone else
    size_t rank;    // at most so many coefficients are fixed by the data
    double rows, loss, loss_option;
    FitQuality quality;
    double *coefficients, *errors;
    double *derived, *derived_errors;
    double *covariance; // [coefficient][coefficient]
} Fit;

// The names of a fit's values, which the fits of one model share.
typedef struct {
    char **coefficients, **derived; // NULL-terminated
    const char *loss_option;
} FitNames;

// What is worked out from a fit's coefficients, alike for all the sets of one model.
typedef struct {
    const Derived *derived;
    bool covariance; // it is most of a fit's memory
} FitExtras;

// One with no values yet.
Fit fit_new(FitState state, const char *reason);
void fit_clear(Fit *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fit, fit_clear)

static inline bool fit_has_values(const Fit *fit) {
    return fit->state <= FIT_DOUBTFUL;
}

// A doubtful fit is accepted only from someone who has given every start.
bool doubt_fails(const Design *design);

// The most doubles in the arrays of one fit, and a move of them into such room.
size_t fit_room(size_t coefficient_count, const FitExtras *extras);
void fit_pack(Fit *fit, size_t coefficient_count, const FitExtras *extras, double *room);

void fit_add_notes(Fit *fit, const GPtrArray *notes);

// The last stage of every solve: adds all that follows from the coefficients and the root of their
// covariance. That may be NULL, and so is the design of a surface.
void fit_complete(Fit *fit, const FitExtras *extras, const Design *design, const double *root);

// `reached` is as for quality_solve, or NULL. A problem with no optimum gives a degenerate fit,
// and is no failure.
bool fit_solve(const Problem *problem, const double *reached, const FitExtras *extras,
               const Job *job, Fit *fit, GError **error);

FitNames fit_names_new(const char *const *coefficients, const Derived *derived, const Task *task);
void fit_names_clear(FitNames *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FitNames, fit_names_clear)
