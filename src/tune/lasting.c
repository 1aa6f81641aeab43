#include "tune/lasting.h"

#include "base/parallel.h"
#include "problem/evaluate/evaluate.h"
#include "tune/stability.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Far from the seeds of a search, which count up from the user's.
static const uint64_t FRESH_SEEDS = UINT64_C(1) << 40;
// Enough to change how every step rounds, and too little to change the descent.
static const double RATE_NUDGE = 1e-6;
// Shares of the target. Peaks under the first count as equal, and excesses under the second.
static const double HARMLESS_PEAK = 0.01, NEGLIGIBLE = 1e-6;

// After so many replicates, the logarithm of the target must lie so many standard deviations above
// that of the mean peak. They are about the 99.5% bounds on one more draw.
static const struct {
    size_t replicates;
    double deviations;
} ROUNDS[] = {{4, 7}, {8, 4}, {16, 3.2}, {32, 2.9}};
// One that lies nearer than this is given no more rounds.
static const double HOPELESS_DEVIATIONS = 1.5;

static bool can_be_exported(const Sweep *sweep, size_t trial) {
    const Settings settings = search_settings(sweep->search, trial);
    const Optimizer *optimizer = settings_optimizer(&settings);
    return sweep_group(sweep, trial)->problem->task.design &&
           (optimizer->rule || optimizer->keeps_matrix) &&
           settings.values[SETTING_SCHEDULE].word != SCHEDULE_plateau &&
           settings_precision(&settings)->bytes > sizeof(float);
}

static bool float_resolves_target(const TrialGroup *group) {
    return excess_of_rounding(group, FLT_EPSILON) <= group->search->target;
}

const char *lasting_doubt(const Sweep *sweep, size_t trial) {
    return can_be_exported(sweep, trial) && !float_resolves_target(sweep_group(sweep, trial))
               ? "the target is finer than a float can hold, so settings were checked in doubles"
               : NULL;
}

// The trials of one group that are still in doubt.
typedef struct {
    Sweep *sweep;
    const Job *job;
    bool in_float;
    size_t count;
    size_t *trials;
    double *log_sums, *log_squares; // of their peaks so far, over the target
    GArray *passed;                 // trials that are settled but for their own run
} Doubtful;

static void settle(Doubtful *doubtful, size_t place, bool lasts, double peak) {
    doubtful->sweep->lasting[doubtful->trials[place]] = lasts ? LASTING_YES : LASTING_NO;
    doubtful->sweep->own_seed[doubtful->trials[place]].peak = peak;
}

static void drop_settled(Doubtful *doubtful) {
    size_t kept = 0;
    for (size_t i = 0; i < doubtful->count; i++) {
        if (doubtful->sweep->lasting[doubtful->trials[i]] == LASTING_UNKNOWN) {
            doubtful->trials[kept] = doubtful->trials[i];
            doubtful->log_sums[kept] = doubtful->log_sums[i];
            doubtful->log_squares[kept++] = doubtful->log_squares[i];
        }
    }
    doubtful->count = job_cancelled(doubtful->job) ? 0 : kept;
}

typedef struct {
    const Doubtful *doubtful;
    const Replicate *replicates;
    size_t together; // trials at a time; 1 is by ordinary runs
    Score *scores;   // [replicate][place]
} Round;

static void score_part(size_t index, void *data) {
    const Round *round = data;
    const Doubtful *doubtful = round->doubtful;
    const size_t parts = (doubtful->count + round->together - 1) / round->together;
    const size_t first = index % parts * round->together;
    const size_t *trials = doubtful->trials + first;
    const Replicate replicate = round->replicates[index / parts];
    Score *scores = round->scores + index / parts * doubtful->count + first;
    if (round->together == 1) {
        *scores =
            trial_run(sweep_group(doubtful->sweep, *trials), *trials, replicate, doubtful->job);
    } else {
        sweep_score(doubtful->sweep, trials, MIN(round->together, doubtful->count - first),
                    replicate, doubtful->job, scores);
    }
}

static Score *score_round(const Doubtful *doubtful, const Replicate *replicates, size_t count,
                          size_t together) {
    Round round = {doubtful, replicates, together, g_new0(Score, count * doubtful->count)};
    parallel_for(count * ((doubtful->count + together - 1) / together), score_part, &round);
    return round.scores;
}

static Replicate fresh_replicate(const Doubtful *doubtful, size_t number, TrialExtent extent) {
    return (Replicate){extent, FRESH_SEEDS + number, RATE_NUDGE * (double)(number + 1),
                       doubtful->in_float};
}

// Without batches, one replicate is enough for a trial that forgets rounding, or that it repeats.
static void settle_steady(Doubtful *doubtful, const Stability *stability) {
    const bool forgets_rounding = stability->forgets_rounding;
    const double target = doubtful->sweep->search->target;
    const double negligible =
        fmin(NEGLIGIBLE * target + stability->float_excess, HARMLESS_PEAK * target);
    const Replicate replicate =
        fresh_replicate(doubtful, 0, forgets_rounding ? PEAK_ALONE : WITH_PEAK);
    g_autofree Score *scores = score_round(doubtful, &replicate, 1, pack_size());
    for (size_t i = 0; i < doubtful->count; i++) {
        const Score own = doubtful->sweep->own_seed[doubtful->trials[i]], other = scores[i];
        const double tolerance = 0.01 * own.excess + negligible;
        const bool repeats = other.steps == own.steps &&
                             fabs(other.excess - own.excess) <= tolerance &&
                             other.peak <= own.excess + tolerance;
        if (forgets_rounding || repeats || isnan(other.steps)) {
            settle(doubtful, i, !isnan(other.steps), other.peak);
        }
        // Rounding may have removed the very error that an unstable rate would make grow.
        if (forgets_rounding && !isnan(other.steps) &&
            !stability_has_room(stability, doubtful->trials[i])) {
            g_array_append_val(doubtful->passed, doubtful->trials[i]);
        }
    }
    drop_settled(doubtful);
}

// Adds the peaks of `count` more replicates, which makes `total`. Returns by how many standard
// deviations they clear the target: 0 if any is above it.
static double add_peaks(Doubtful *doubtful, size_t place, const Score *scores, size_t count,
                        double total, double *highest) {
    const double target = doubtful->sweep->search->target;
    *highest = 0;
    for (size_t k = 0; k < count; k++) {
        const double peak = scores[k * doubtful->count + place].peak;
        const double height = log(fmax(peak / target, HARMLESS_PEAK));
        doubtful->log_sums[place] += height;
        doubtful->log_squares[place] += height * height;
        *highest = fmax(*highest, peak);
    }
    const double mean = doubtful->log_sums[place] / total;
    const double variance = (doubtful->log_squares[place] - total * mean * mean) / (total - 1);
    return *highest > target ? 0 : -mean / sqrt(fmax(variance, DBL_MIN));
}

// Rules out those whose peaks come too near the target, and passes the others.
static void settle_by_peaks(Doubtful *doubtful) {
    for (size_t round = 0, done = 0; round < G_N_ELEMENTS(ROUNDS) && doubtful->count > 0; round++) {
        const size_t total = ROUNDS[round].replicates, count = total - done;
        g_autofree Replicate *replicates = g_new(Replicate, count);
        for (size_t k = 0; k < count; k++) {
            replicates[k] = fresh_replicate(doubtful, 1 + done++, PEAK_ALONE);
        }
        g_autofree Score *scores = score_round(doubtful, replicates, count, pack_size());
        for (size_t i = 0; i < doubtful->count; i++) {
            double highest = 0;
            const double clearance = add_peaks(doubtful, i, scores, count, (double)total, &highest);
            const bool passes = clearance >= ROUNDS[round].deviations;
            if (passes || clearance < HOPELESS_DEVIATIONS || round + 1 == G_N_ELEMENTS(ROUNDS)) {
                settle(doubtful, i, passes, highest);
                g_array_append_vals(doubtful->passed, &doubtful->trials[i], passes);
            }
        }
        drop_settled(doubtful);
    }
}

// The run that the user will get has the last word. Unless it forgets rounding, a lane is not it.
static void settle_by_own_run(Doubtful *doubtful, bool forgets_rounding) {
    const Replicate own = {.extent = TO_TWICE_BUDGET};
    g_autofree Score *scores = score_round(doubtful, &own, 1, forgets_rounding ? pack_size() : 1);
    for (size_t i = 0; i < doubtful->count; i++) {
        doubtful->sweep->own_seed[doubtful->trials[i]] = scores[i];
        settle(doubtful, i, !isnan(scores[i].steps), doubtful->sweep->search->target);
    }
}

static void confirm_in_group(Sweep *sweep, const size_t *trials, size_t count, const Job *job) {
    const TrialGroup *group = sweep_group(sweep, trials[0]);
    const Settings settings = search_settings(sweep->search, trials[0]);
    const Plan plan = plan_of(group->problem, &settings);
    g_autofree size_t *left = g_memdup2(trials, count * sizeof *trials);
    g_autofree double *sums = g_new0(double, 2 * count);
    const bool in_float = can_be_exported(sweep, trials[0]) && float_resolves_target(group);
    g_autoptr(GArray) passed = g_array_new(FALSE, FALSE, sizeof(size_t));
    Doubtful doubtful = {sweep, job, in_float, count, left, sums, sums + count, passed};
    const Stability stability = stability_of(group, trials[0], in_float);
    for (size_t i = 0; i < count; i++) {
        if (sweep->lasting[trials[i]] != LASTING_UNKNOWN) {
            continue;
        }
        if (isnan(sweep->scores[trials[i]].steps)) {
            settle(&doubtful, i, false, NAN);
        } else if (stability_assures(&stability, trials[i], &sweep->own_seed[trials[i]])) {
            settle(&doubtful, i, true, NAN);
        }
    }
    drop_settled(&doubtful);
    if (!plan_is_noisy(&plan)) {
        settle_steady(&doubtful, &stability);
    }
    settle_by_peaks(&doubtful);
    doubtful.trials = (size_t *)(void *)passed->data;
    doubtful.count = passed->len;
    settle_by_own_run(&doubtful, stability.forgets_rounding);
}

static int compare_trials(const void *a, const void *b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

void lasting_confirm(Sweep *sweep, const size_t *trials, size_t count, const Job *job) {
    g_autofree size_t *sorted = g_memdup2(trials, count * sizeof *trials);
    if (count > 0) {
        qsort(sorted, count, sizeof *sorted, compare_trials);
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               sweep_group(sweep, sorted[end]) == sweep_group(sweep, sorted[first])) {
            end++;
        }
        confirm_in_group(sweep, sorted + first, end - first, job);
    }
}

void lasting_confirm_all(Sweep *sweep, const Job *job) {
    g_autofree size_t *trials = g_new(size_t, sweep->search->size);
    for (size_t trial = 0; trial < sweep->search->size; trial++) {
        trials[trial] = trial;
    }
    lasting_confirm(sweep, trials, sweep->search->size, job);
}

bool lasting_is_nearer(const Sweep *sweep, size_t trial, size_t other) {
    const bool lapsed = lasting_has_lapsed(sweep, trial);
    if (lapsed != lasting_has_lapsed(sweep, other)) {
        return lapsed;
    }
    return lapsed ? sweep->own_seed[trial].peak < sweep->own_seed[other].peak
                  : sweep->scores[trial].excess < sweep->scores[other].excess;
}
