// One setting, run for a search's budget.
#pragma once

#include "run/plan.h"
#include "tune/search.h"

typedef struct {
    // From when the excess stayed at or under the target; NaN if it ended above it.
    double steps, epochs;
    double excess; // at the end; infinite if it diverged, and NaN if it has not been tried
} Score;

// Fewer rows to the target is better; failing that, a lower excess.
int score_compare(const Score *a, const Score *b);

// Whether a setting beside one that scored `own` has gone over a cliff.
bool score_is_cliff(const Score *beside, const Score *own, double target);

uint64_t trial_steps(const Search *search, const Problem *problem, const Plan *plan);
// Steps between evaluations of the loss: 1, unless that would dwarf the steps themselves.
uint64_t trial_check_every(const Search *search, const Problem *problem, const Plan *plan);

// Scores it by an ordinary run, so `apply` and `step` give the same.
Score trial_run(const Search *search, Problem *problem, const Settings *settings,
                const double *start, const Job *job);
