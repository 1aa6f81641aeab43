// Finds the best setting of a search for one task.
#pragma once

#include "tune/sweep.h"

// Completes the search with the usual rates and decays for this task, and readies its sweep.
Sweep *tune_prepare(Search *search, const Task *task, Problem *known, const double *start,
                    const Job *job, GError **error);

typedef struct {
    size_t trial; // SIZE_MAX if every one diverged
    Score score;  // from an ordinary run; it has no steps unless the trial lasts
    bool lapses;  // it reaches the target, but does not last
    bool on_edge; // it fails at a rate a quarter higher
} Winner;

// The best of `count` trials from `first` on, in a sweep that has run: the fastest that lasts, or
// else the one that comes nearest. Among either, one that is off the edge goes first.
Winner tune_winner(Sweep *sweep, size_t first, size_t count, const Job *job);

// The sweep's search with more rates, for when the winner does not last; or NULL.
Search *tune_wider_search(const Sweep *sweep, Winner winner);
