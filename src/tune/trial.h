// One setting, run for a search's budget.
#pragma once

#include "problem/optimum/reference.h"
#include "run/plan.h"
#include "tune/search.h"

// What the trials of one group of a search run on, and are measured against.
typedef struct {
    const Search *search;
    Problem *problem;
    const double *start; // coefficients, or NULL for the problem's own
    double best;
    ExcessScale scale;
    bool best_is_lowest_trial; // the problem has no optimum, or a trial went below it
} TrialGroup;

// The excess of a loss, which is never below 0; NaN while the group has no best.
double group_excess(const TrialGroup *group, double loss);
double group_target_loss(const TrialGroup *group);
// A note that its best is only the lowest trial, and why; else NULL.
const char *group_doubt(const TrialGroup *group);

typedef enum {
    TO_BUDGET,
    TO_TWICE_BUDGET, // it must stay on target until then
    WITH_PEAK,       // the same, and the peak is wanted
    PEAK_ALONE,      // nothing before the budget is wanted
} TrialExtent;

// One of the ways to run a trial. Zeroed, it is the run that `apply` and `step` give.
typedef struct {
    TrialExtent extent;
    uint64_t seed_offset;
    double rate_rise; // as a share of the rate
    bool in_float;
} Replicate;

Settings replicate_settings(const Search *search, size_t trial, Replicate replicate);

typedef struct {
    // From when the excess stayed at or under the target; NaN if that was after the budget.
    double steps, epochs;
    double loss, excess; // at the budget; infinite if it diverged
    double peak;         // the greatest excess from the budget on, or NaN if it was not wanted
} Score;

#define SCORE_DIVERGED ((Score){NAN, NAN, INFINITY, INFINITY, INFINITY})

// Fewer rows to the target is better; failing that, a lower excess.
int score_compare(const Score *a, const Score *b);

// Of two that miss the target.
static inline bool score_is_much_closer(const Score *score, const Score *other) {
    return score->excess < other->excess / 2;
}

// Whether a setting beside one that scored `own` has gone over a cliff.
bool score_is_cliff(const Score *beside, const Score *own, double target);

// Whether the seed changes its batches.
static inline bool plan_is_noisy(const Plan *plan) {
    return !plan->full && (plan->shuffle || plan->batch_low < plan->batch_high);
}

uint64_t trial_steps(const TrialGroup *group, const Plan *plan);
// Steps between evaluations of the loss: 1, unless that would dwarf the steps themselves.
uint64_t trial_check_every(const TrialGroup *group, const Plan *plan);

// Scores it by an ordinary run.
Score trial_run(const TrialGroup *group, size_t trial, Replicate replicate, const Job *job);
