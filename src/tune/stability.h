// What theory says of gradient steps in a smooth bowl, which spares most trials a second run.
#pragma once

#include "tune/trial.h"

typedef struct {
    const TrialGroup *group;
    bool forgets_rounding; // two runs that differ by rounding draw together
    bool is_exact;         // it does, and every step takes all the rows
    double steepest;       // curvature; NaN where it has no known bound
    double float_excess;   // the most that rounding every step to a float can add up to
} Stability;

// `trial` is any of the group's.
Stability stability_of(const TrialGroup *group, size_t trial, bool in_float);

// Whether its rate is known to be under the limit at which steps diverge.
bool stability_has_room(const Stability *stability, size_t trial);

// Whether a trial that is on target at the budget can only come nearer from there on.
bool stability_assures(const Stability *stability, size_t trial, const Score *score);

// The excess that comes of an error of this share in each coordinate of the optimum; 0 with none.
double excess_of_rounding(const TrialGroup *group, double share);
