// Every trial of a search on one task, on all cores.
#pragma once

#include "tune/trial.h"

typedef struct Sweep {
    const Search *search;
    const double *start;
    Problem **problems; // one for each group of the search
    // A noisy trial's is the worst of its seeds. `own_seed` has that of the base's seed alone.
    Score *scores, *own_seed;
    atomic_bool *tried; // whether a score may be read while the sweep runs
    // Called now and then while it runs, on the thread that runs it; may be NULL.
    void (*on_scores)(const struct Sweep *sweep, void *data);
    void *data;
} Sweep;

// Makes the problems, sharing `known` (or NULL) where it serves. Fails if one has no best.
Sweep *sweep_new(const Search *search, const Task *task, Problem *known, const double *start,
                 const Job *job, GError **error);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

Problem *sweep_problem(const Sweep *sweep, size_t trial);

bool sweep_run(Sweep *sweep, const Job *job, GError **error);

// Scores a trial by an ordinary run, with its rate times `factor`.
Score sweep_rerun(const Sweep *sweep, size_t trial, double factor, const Job *job);
