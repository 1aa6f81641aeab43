// What runs on a problem are measured against: its optimum, if it has one.
#pragma once

#include "problem/problem.h"

typedef struct {
    // The loss at a finite point where the gradient vanishes and the data fixes the fit; unless the
    // problem is convex, the lowest found. NaN if there is none.
    double best;
    double *theta, *coefficients; // there; or NULL, and then the problem is degenerate
    char *reason;                 // why it is, and what would help
    double limit;                 // the lowest loss that it then comes close to; else NaN
    bool is_loose;    // a formula's parameters can move together with no change in the fit
    bool is_doubtful; // of several minima, even this one leaves a plain pattern in the residuals

    double baseline; // the loss of the best constant prediction, or the first loss if no target
    double perfect;  // the loss if every row were fitted perfectly: 0, unless a typed loss says not
    double near_perfect; // how far above `perfect` a nearly exact fit lies; 0 if that is not known
    double outliers; // how much of `best` a few gross outliers cost, under a loss that bears them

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

// Where a descent comes to rest.
typedef struct {
    double loss;
    char *fault;     // why that is no minimum, or NULL
    char *redundant; // the coefficients that others can stand in for, or NULL
    bool is_doubtful;
} Minimum;

// Moves theta downhill by a direct method, and checks where it ends. It needs no reference.
Minimum minimum_below(const Problem *problem, double *theta, const Job *job);
void minimum_clear(Minimum *minimum);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Minimum, minimum_clear)

// What a distance from the best loss is measured by: the best's own height above `constant`, or for
// an exact fit the floor. The constant is what no fit can save: the perfect loss and the outliers.
typedef struct {
    double baseline, constant, floor;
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
