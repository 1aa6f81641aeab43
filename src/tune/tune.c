#include "tune/tune.h"

#include "tune/best_rate.h"
#include "tune/usual_axes.h"

#include <math.h>
#include <string.h>

enum { MOST_CANDIDATES = 200 };

Sweep *tune_prepare(Search *search, const Task *task, Problem *known, const double *start,
                    const Job *job, GError **error) {
    // The new axes lie within groups, so the groups and their problems stay as they are.
    g_autoptr(Sweep) sweep = sweep_new(search, task, known, start, job, error);
    if (!sweep) {
        return NULL;
    }
    RateSpan span = {.low = INFINITY};
    for (size_t trial = 0; trial < search->size && !search_axis(search, SETTING_LR);
         trial += search->group_size) {
        const Settings settings = search_settings(search, trial);
        rate_span_include(&span, sweep_problem(sweep, trial), &settings, start);
    }
    search_add_usual_axes(search, span);
    return search_check_size(search, error) ? g_steal_pointer(&sweep) : NULL;
}

// Of two that reach the target together, the earlier has the lower rate or decay.
static bool is_ahead(const Score *later, const Score *earlier) {
    return later->epochs != earlier->epochs && score_compare(later, earlier) < 0;
}

// Lists the best trials that do not diverge, in order, and returns how many there are.
static size_t list_candidates(const Score *scores, size_t first, size_t count,
                              size_t best[MOST_CANDIDATES + 1]) {
    size_t listed = 0;
    for (size_t trial = first; trial < first + count; trial++) {
        if (!isfinite(scores[trial].excess)) {
            continue;
        }
        size_t place = 0;
        for (size_t end = listed; place < end;) {
            const size_t middle = (place + end) / 2;
            if (is_ahead(&scores[trial], &scores[best[middle]])) {
                end = middle;
            } else {
                place = middle + 1;
            }
        }
        memmove(best + place + 1, best + place, (listed - place) * sizeof *best);
        best[place] = trial;
        listed = MIN(listed + 1, (size_t)MOST_CANDIDATES);
    }
    return listed;
}

Winner tune_winner(const Sweep *sweep, size_t first, size_t count, const Job *job) {
    size_t candidates[MOST_CANDIDATES + 1];
    const size_t listed = list_candidates(sweep->scores, first, count, candidates);
    Winner fallback = {SIZE_MAX, {NAN, NAN, INFINITY}, SIZE_MAX};
    for (size_t i = 0; i < listed && !job_cancelled(job); i++) {
        const size_t trial = candidates[i];
        const Score score = sweep_rerun(sweep, trial, 1, job);
        // A lane agrees with a run only to rounding, which a chaotic setting blows up.
        if (isinf(score.excess) || (isnan(score.steps) && !isnan(sweep->scores[trial].steps))) {
            continue;
        }
        const Score faster = sweep_rerun(sweep, trial, SAFETY_MARGIN, job);
        if (!score_is_cliff(&faster, &score, sweep->search->target)) {
            return (Winner){trial, score, fallback.trial};
        }
        if (fallback.trial == SIZE_MAX) {
            fallback = (Winner){trial, score, trial};
        }
    }
    return fallback;
}

bool tune_best_rate(Problem *problem, Settings *settings, const double *start, const Job *job,
                    GError **error) {
    g_autoptr(Search) search = search_new(settings);
    search_set_axis(search, SETTING_DECAY,
                    g_memdup2(&settings->values[SETTING_DECAY], sizeof(SettingValue)), 1);
    g_autoptr(Sweep) sweep = tune_prepare(search, &problem->task, problem, start, job, error);
    if (!sweep || !sweep_run(sweep, job, error)) {
        return false;
    }
    const Winner winner = tune_winner(sweep, 0, search->size, job);
    if (winner.trial != SIZE_MAX) {
        *settings = search_settings(search, winner.trial);
    }
    return job_continues(job, error);
}
