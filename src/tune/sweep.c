#include "tune/sweep.h"

#include "base/number.h"
#include "base/parallel.h"
#include "tune/pack.h"

#include <math.h>

// A best that is too high by less than this share of the target changes no verdict.
static const double HARMLESS_SHARE = 0.1;

static Problem *find_problem(const Sweep *sweep, size_t group, const Task *task, Problem *known,
                             const Job *job, GError **error) {
    const Settings settings = search_settings(sweep->search, group * sweep->search->group_size);
    // The keys that make a problem change fast, so an equal one is never far back.
    for (size_t earlier = group; earlier-- > 0;) {
        if (settings_fit_problem(&settings, task, sweep->groups[earlier].problem)) {
            return problem_ref(sweep->groups[earlier].problem);
        }
    }
    return settings_problem(&settings, task, known, job, error);
}

static TrialGroup group_of(const Search *search, Problem *problem, const double *start) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Doubles) theta = doubles_new(problem->dimension);
    problem_start_theta(problem, start, theta);
    return (TrialGroup){.search = search,
                        .problem = problem,
                        .start = start,
                        .best = problem_optimum(problem) ? problem_best(problem) : NAN,
                        .scale = excess_scale(problem, evaluate_training(evaluator, theta, NULL))};
}

Sweep *sweep_new(const Search *search, const Task *task, Problem *known, const double *start,
                 const Job *job, GError **error) {
    g_autoptr(Sweep) sweep = g_new0(Sweep, 1);
    *sweep = (Sweep){.search = search, .groups = g_new0(TrialGroup, search_group_count(search))};
    for (size_t group = 0; group < search_group_count(search); group++) {
        g_autoptr(Problem) problem = find_problem(sweep, group, task, known, job, error);
        if (!problem || !problem_prepare_reference(problem, job, error)) {
            return NULL;
        }
        sweep->groups[sweep->group_count++] = group_of(search, g_steal_pointer(&problem), start);
    }
    return g_steal_pointer(&sweep);
}

Sweep *sweep_with_other_rates(const Sweep *sweep, const Search *search) {
    Sweep *other = g_new(Sweep, 1);
    *other = (Sweep){.search = search,
                     .groups = g_memdup2(sweep->groups, sweep->group_count * sizeof(TrialGroup)),
                     .group_count = sweep->group_count};
    for (size_t group = 0; group < other->group_count; group++) {
        other->groups[group].search = search;
        problem_ref(other->groups[group].problem);
    }
    return other;
}

void sweep_free(Sweep *sweep) {
    for (size_t group = 0; group < sweep->group_count; group++) {
        problem_unref(sweep->groups[group].problem);
    }
    g_free(sweep->groups);
    g_free(sweep->scores);
    g_free(sweep->own_seed);
    g_free(sweep->tried);
    g_free(sweep->lasting);
    g_free(sweep);
}

void sweep_score(const Sweep *sweep, const size_t *trials, size_t count, Replicate replicate,
                 const Job *job, Score *scores) {
    const TrialGroup *group = sweep_group(sweep, trials[0]);
    size_t packed[LARGEST_PACK], places[LARGEST_PACK], packed_count = 0;
    // Within a group, only `lr auto` can keep a trial out of the lanes.
    const SearchAxis *rates = search_axis(sweep->search, SETTING_LR);
    Settings settings = search_settings(sweep->search, trials[0]);
    for (size_t i = 0; i < count; i++) {
        if (rates) {
            settings.values[SETTING_LR] = rates->values[axis_place(rates, trials[i])];
        }
        if (pack_can_run(&settings)) {
            places[packed_count] = i;
            packed[packed_count++] = trials[i];
        } else if (i > 0 && !settings_optimizer(&settings)->rule) {
            scores[i] = scores[0];
        } else {
            scores[i] = trial_run(group, trials[i], replicate, job);
        }
    }
    Score in_lanes[LARGEST_PACK];
    if (packed_count > 0) {
        pack_run(group, packed, packed_count, replicate, job, in_lanes);
    }
    for (size_t i = 0; i < packed_count; i++) {
        scores[places[i]] = in_lanes[i];
    }
}

typedef struct {
    Sweep *sweep;
    const Job *job;
    size_t packs_in_group;
    atomic_size_t done;
} Work;

static void score_pack(size_t index, void *data) {
    Work *work = data;
    Sweep *sweep = work->sweep;
    const Search *search = sweep->search;
    const size_t offset = index % work->packs_in_group * pack_size();
    const size_t first = index / work->packs_in_group * search->group_size + offset;
    const size_t count = MIN(pack_size(), search->group_size - offset);
    size_t trials[LARGEST_PACK];
    for (size_t i = 0; i < LARGEST_PACK; i++) {
        trials[i] = first + i;
    }
    const Settings settings = search_settings(search, first);
    const Plan plan = plan_of(sweep_group(sweep, first)->problem, &settings);
    const unsigned seeds = plan_is_noisy(&plan) ? search->seeds : 1;
    for (unsigned seed = 0; seed < seeds && !job_cancelled(work->job); seed++) {
        Score scores[LARGEST_PACK];
        sweep_score(sweep, trials, count, (Replicate){.seed_offset = seed}, work->job, scores);
        for (size_t i = 0; i < count; i++) {
            if (seed == 0) {
                sweep->own_seed[first + i] = scores[i];
            }
            if (seed == 0 || score_compare(&scores[i], &sweep->scores[first + i]) > 0) {
                sweep->scores[first + i] = scores[i];
            }
        }
    }
    for (size_t i = 0; i < count && !job_cancelled(work->job); i++) {
        atomic_store_explicit(&sweep->tried[first + i], true, memory_order_release);
    }
    const double share =
        (double)(atomic_fetch_add(&work->done, count) + count) / (double)search->size;
    if (sweep->on_scores && !parallel_is_assistant()) {
        job_progress(work->job, "tuning", share);
        sweep->on_scores(sweep, sweep->data);
    }
}

static void score_all(Sweep *sweep, const Job *job) {
    for (size_t trial = 0; trial < sweep->search->size; trial++) {
        atomic_init(&sweep->tried[trial], false);
    }
    Work work = {sweep, job, (sweep->search->group_size + pack_size() - 1) / pack_size(), 0};
    parallel_for(sweep->group_count * work.packs_in_group, score_pack, &work);
}

// Problems that differ in their coordinates alone have the same losses.
static bool share_losses(const ProblemOptions *a, const ProblemOptions *b) {
    return a->sum == b->sum && a->l1 == b->l1 && a->l2 == b->l2 && a->holdout == b->holdout &&
           (a->holdout == 0 || a->seed == b->seed);
}

// Returns whether any group's best has changed.
static bool lower_bests(Sweep *sweep) {
    bool lowered = false;
    for (size_t source = 0; source < sweep->group_count; source++) {
        const TrialGroup *own = &sweep->groups[source];
        const Score *scores = sweep->own_seed + source * sweep->search->group_size;
        double lowest = INFINITY;
        for (size_t i = 0; i < sweep->search->group_size; i++) {
            lowest = fmin(lowest, scores[i].loss);
        }
        const double harmless = own->best_is_lowest_trial ? 0 : HARMLESS_SHARE;
        if (isinf(lowest) ||
            excess_of(lowest, own->best, own->scale) >= -harmless * sweep->search->target) {
            continue;
        }
        lowered = true;
        for (TrialGroup *group = sweep->groups; group < sweep->groups + sweep->group_count;
             group++) {
            if (share_losses(&group->problem->options, &own->problem->options)) {
                group->best = fmin(group->best, lowest);
                group->best_is_lowest_trial = true;
            }
        }
    }
    return lowered;
}

bool sweep_run(Sweep *sweep, const Job *job, GError **error) {
    const Search *search = sweep->search;
    sweep->scores = g_try_new0(Score, search->size);
    sweep->own_seed = g_try_new0(Score, search->size);
    sweep->tried = g_try_new0(atomic_bool, search->size);
    sweep->lasting = g_try_new0(Lasting, search->size);
    if (!sweep->scores || !sweep->own_seed || !sweep->tried || !sweep->lasting) {
        return fail(error, "there is not enough memory for %s trials; search fewer",
                    number_count(search->size).text);
    }
    score_all(sweep, job);
    if (!job_cancelled(job) && lower_bests(sweep)) {
        score_all(sweep, job);
    }
    return job_continues(job, error);
}
