#include "tune/tune.h"

#include "tune/best_rate.h"
#include "tune/lasting.h"
#include "tune/usual_axes.h"

#include <math.h>

// A winner should still work at a rate that is higher by this share.
static const double SAFETY_MARGIN = 0.25;
// So many are confirmed at first, and then four times as many each time.
enum { FIRST_CONFIRMED = 8, MOST_NEAR_MISSES = 200 };

Sweep *tune_prepare(Search *search, const Task *task, Problem *known, const double *start,
                    const Job *job, GError **error) {
    // The new axes lie within groups, so the groups and their problems stay as they are.
    g_autoptr(Sweep) sweep = sweep_new(search, task, known, start, job, error);
    if (!sweep) {
        return NULL;
    }
    search_add_usual_axes(search, search_axis(search, SETTING_LR) ? (RateSpan){0}
                                                                  : rate_span_for_sweep(sweep));
    return search_check_size(search, error) ? g_steal_pointer(&sweep) : NULL;
}

// The sort is stable, so of two that reach the target together, the lower rate or decay leads.
static int compare_speeds(const void *a, const void *b, void *sweep) {
    const Score *scores = ((const Sweep *)sweep)->scores;
    const double first = scores[*(const size_t *)a].epochs;
    const double second = scores[*(const size_t *)b].epochs;
    return (first > second) - (first < second);
}

static int compare_nearness(const void *a, const void *b, void *sweep) {
    const size_t first = *(const size_t *)a, second = *(const size_t *)b;
    return lasting_is_nearer(sweep, second, first) - lasting_is_nearer(sweep, first, second);
}

// Makes the trial the winner if there is none yet, or if it is off the edge. True if it is.
static bool consider(const Sweep *sweep, size_t trial, Winner *winner, const Job *job) {
    const TrialGroup *group = sweep_group(sweep, trial);
    Score score = trial_run(group, trial, (Replicate){0}, job);
    // A lane agrees with a run only to rounding, which a chaotic setting blows up.
    const bool lasts = sweep->lasting[trial] == LASTING_YES;
    if (isinf(score.excess) || (lasts && isnan(score.steps))) {
        return false;
    }
    const bool lapses = !lasts && !(isnan(score.steps) && isnan(sweep->scores[trial].steps));
    if (!lasts) {
        score.steps = score.epochs = NAN;
    }
    const Score faster = trial_run(group, trial, (Replicate){.rate_rise = SAFETY_MARGIN}, job);
    const bool on_edge = score_is_cliff(&faster, &score, sweep->search->target);
    if (!on_edge || winner->trial == SIZE_MAX) {
        *winner = (Winner){trial, score, lapses, on_edge};
    }
    return !on_edge;
}

static void find_fastest(Sweep *sweep, const size_t *trials, size_t count, Winner *winner,
                         const Job *job) {
    for (size_t i = 0, confirmed = 0; i < count && !job_cancelled(job); i++) {
        if (i == confirmed) {
            confirmed = MIN(MAX(4 * i, (size_t)FIRST_CONFIRMED), count);
            lasting_confirm(sweep, trials + i, confirmed - i, job);
        }
        if (sweep->lasting[trials[i]] == LASTING_YES && consider(sweep, trials[i], winner, job)) {
            return;
        }
    }
}

static GArray *list_trials(const Sweep *sweep, size_t first, size_t count, bool on_target) {
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t trial = first; trial < first + count; trial++) {
        const Score *score = &sweep->scores[trial];
        g_array_append_vals(trials, &trial,
                            isfinite(on_target ? score->steps : score->excess) != 0);
    }
    g_array_sort_with_data(trials, on_target ? compare_speeds : compare_nearness, (void *)sweep);
    return trials;
}

Winner tune_winner(Sweep *sweep, size_t first, size_t count, const Job *job) {
    Winner winner = {.trial = SIZE_MAX, .score = SCORE_DIVERGED};
    g_autoptr(GArray) reached = list_trials(sweep, first, count, true);
    find_fastest(sweep, (size_t *)(void *)reached->data, reached->len, &winner, job);
    if (winner.trial != SIZE_MAX) {
        return winner;
    }
    g_autoptr(GArray) nearest = list_trials(sweep, first, count, false);
    for (guint i = 0; i < MIN(nearest->len, (guint)MOST_NEAR_MISSES) && !job_cancelled(job); i++) {
        if (consider(sweep, g_array_index(nearest, size_t, i), &winner, job)) {
            break;
        }
    }
    return winner;
}

Search *tune_wider_search(const Sweep *sweep, Winner winner) {
    const SearchAxis *rates = search_axis(sweep->search, SETTING_LR);
    if (!rates || !isnan(winner.score.steps)) {
        return NULL;
    }
    const size_t best = winner.trial == SIZE_MAX ? 0 : winner.trial;
    g_autoptr(Search) wider = search_of_other_rates(sweep->search, rate_span_beyond(sweep, best));
    for (size_t place = 0; wider && place < rates->count; place++) {
        search_include(wider, SETTING_LR, &rates->values[place]);
    }
    return wider && wider->size <= MOST_TRIALS ? g_steal_pointer(&wider) : NULL;
}

bool tune_best_rate(Problem *problem, Settings *settings, const double *start, bool *lasts,
                    const Job *job, GError **error) {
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
    *lasts = !isnan(winner.score.steps);
    return job_continues(job, error);
}
