// What runs on a problem are measured against: its optimum, if it has one.
#pragma once

#include "problem/problem.h"

typedef struct {
    double best;                  // NaN if there is none; if not convex, the lowest found
    double *theta, *coefficients; // at `best`; or NULL, and then `reason` says why
    const char *reason;
    bool is_loose; // a formula's parameters can move together there with no change in the fit

    double baseline; // the loss of the best constant prediction, or the first loss if no target
    double perfect;  // the loss if every row were fitted perfectly: 0, unless a typed loss says not
    double near_perfect; // how far above `perfect` a nearly exact fit lies; 0 if that is not known
    double bulk_share; // of `best`, that is not owed to a few gross outliers; 1 under a smooth loss

    GPtrArray *notes; // short sentences, as the problem's
} Reference;

// Works it out when it is first asked for, which can take long. It lasts as long as the problem.
// If that is cancelled or memory is short, there is no optimum for now.
const Reference *problem_reference(const Problem *problem, const Job *job);
// The same with no waiting: there is no optimum until one has been asked for.
const Reference *problem_known_reference(const Problem *problem);
// Works it out, or fails with the reason.
bool problem_prepare_reference(const Problem *problem, const Job *job, GError **error);

static inline double problem_best(const Problem *problem) {
    return problem_known_reference(problem)->best;
}

// Theta there, or NULL.
static inline const double *problem_optimum(const Problem *problem) {
    return problem_known_reference(problem)->theta;
}

// What a distance from the best loss is measured by: the best's own height above the perfect loss,
// or for an exact fit the floor.
typedef struct {
    double baseline, perfect, floor;
} ExcessScale;

// For a run that begins at this loss, which is the baseline where there is no target to fit.
ExcessScale excess_scale(const Problem *problem, double first_loss);
bool excess_scale_finds_exact(ExcessScale scale, double best);

double excess_of(double loss, double best, ExcessScale scale);
double loss_at_excess(double excess, double best, ExcessScale scale);
// An excess this far under zero is a new best, not rounding.
#define BELOW_BEST 1e-9

// For a run from the usual start; NaN with no best.
double problem_excess(const Problem *problem, double loss);
