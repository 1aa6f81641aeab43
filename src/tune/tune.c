#include "tune/tune.h"

#include "tune/best_rate.h"
#include "tune/usual_axes.h"

#include <math.h>

enum { MOST_CANDIDATES = 200 };

Sweep *tune_prepare(Search *search, const Task *task, Problem *known, const double *start,
                    const Job *job, GError **error) {
    // The new axes lie within groups, so the groups and their problems stay as they are.
    g_autoptr(Sweep) sweep = sweep_new(search, task, known, start, job, error);
    if (!sweep) {
        return NULL;
    }
    RateSpan span = {INFINITY, 0};
    for (size_t trial = 0; trial < search->size && !search_axis(search, SETTING_LR);
         trial += search->group_size) {
        const Settings settings = search_settings(search, trial);
        rate_span_include(&span, sweep_problem(sweep, trial), &settings, start);
    }
    search_add_usual_axes(search, span);
    return search_check_size(search, error) ? g_steal_pointer(&sweep) : NULL;
}

// Of two that reach the target together, the earlier has the lower rate or decay.
static int compare_trials(const void *a, const void *b, void *data) {
    const Score *scores = data;
    const Score *first = &scores[*(const size_t *)a], *second = &scores[*(const size_t *)b];
    return first->epochs == second->epochs ? 0 : score_compare(first, second);
}

Winner tune_winner(const Sweep *sweep, size_t first, size_t count, const Job *job) {
    g_autoptr(GArray) order = g_array_sized_new(FALSE, FALSE, sizeof(size_t), (guint)count);
    for (size_t trial = first; trial < first + count; trial++) {
        if (isfinite(sweep->scores[trial].excess)) {
            g_array_append_val(order, trial);
        }
    }
    g_array_sort_with_data(order, compare_trials, sweep->scores);
    Winner fallback = {SIZE_MAX, {NAN, NAN, INFINITY}, SIZE_MAX};
    for (guint i = 0; i < MIN(order->len, MOST_CANDIDATES) && !job_cancelled(job); i++) {
        const size_t trial = g_array_index(order, size_t, i);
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
