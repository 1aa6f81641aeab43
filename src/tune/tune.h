// Finds the best setting of a search for one task.
#pragma once

#include "tune/sweep.h"

// A winner must still work at this many times its rate.
#define SAFETY_MARGIN 1.25

// Completes the search with the usual rates and decays for this task, and readies its sweep.
Sweep *tune_prepare(Search *search, const Task *task, Problem *known, const double *start,
                    const Job *job, GError **error);

typedef struct {
    size_t trial;       // SIZE_MAX if every one diverged
    Score score;        // from an ordinary run
    size_t passed_over; // a faster trial on the edge of a cliff, or SIZE_MAX
} Winner;

// The best of `count` trials from `first` on, in a sweep that has run.
Winner tune_winner(const Sweep *sweep, size_t first, size_t count, const Job *job);
