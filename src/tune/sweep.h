// Every trial of a search on one task, on all cores.
#pragma once

#include "tune/trial.h"

// See lasting.h.
typedef enum { LASTING_UNKNOWN, LASTING_YES, LASTING_NO } Lasting;

typedef struct Sweep {
    const Search *search;
    TrialGroup *groups;
    size_t group_count;
    // A noisy trial's is the worst of its seeds. `own_seed` has that of the base's seed alone.
    Score *scores, *own_seed;
    atomic_bool *tried; // whether a score may be read while the sweep runs
    Lasting *lasting;
    // Called now and then while it runs, on the thread that runs it; may be NULL.
    void (*on_scores)(const struct Sweep *sweep, void *data);
    void *data;
} Sweep;

// Makes the problems and their references, sharing `known` (or NULL) where it serves.
Sweep *sweep_new(const Search *search, const Task *task, Problem *known, const double *start,
                 const Job *job, GError **error);
// For a search that differs from the sweep's in its rates alone.
Sweep *sweep_with_other_rates(const Sweep *sweep, const Search *search);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

static inline const TrialGroup *sweep_group(const Sweep *sweep, size_t trial) {
    return &sweep->groups[trial / sweep->search->group_size];
}

// Where a group has no optimum, or a trial ends below it, the lowest trial becomes its best.
bool sweep_run(Sweep *sweep, const Job *job, GError **error);

// Scores at most pack_size() trials of one group, in lanes where they can go.
void sweep_score(const Sweep *sweep, const size_t *trials, size_t count, Replicate replicate,
                 const Job *job, Score *scores);
