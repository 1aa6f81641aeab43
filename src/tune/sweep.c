#include "tune/sweep.h"

#include "base/number.h"
#include "base/parallel.h"
#include "tune/pack.h"

#include <math.h>

static size_t group_count(const Search *search) {
    return search->size / search->group_size;
}

static Problem *find_problem(const Sweep *sweep, size_t group, const Task *task, Problem *known,
                             const Job *job, GError **error) {
    const Settings settings = search_settings(sweep->search, group * sweep->search->group_size);
    // The keys that make a problem change fast, so an equal one is never far back.
    for (size_t earlier = group; earlier-- > 0;) {
        if (settings_fit_problem(&settings, task, sweep->problems[earlier])) {
            return problem_ref(sweep->problems[earlier]);
        }
    }
    return settings_problem(&settings, task, known, job, error);
}

Sweep *sweep_new(const Search *search, const Task *task, Problem *known, const double *start,
                 const Job *job, GError **error) {
    g_autoptr(Sweep) sweep = g_new0(Sweep, 1);
    *sweep = (Sweep){
        .search = search, .start = start, .problems = g_new0(Problem *, group_count(search) + 1)};
    for (size_t group = 0; group < group_count(search); group++) {
        Problem *problem = sweep->problems[group] =
            find_problem(sweep, group, task, known, job, error);
        if (!problem) {
            return NULL;
        }
        if (isnan(problem_best(problem))) {
            fail(error, "trials are scored against the optimum, but %s",
                 problem_known_reference(problem)->reason);
            return NULL;
        }
    }
    return g_steal_pointer(&sweep);
}

void sweep_free(Sweep *sweep) {
    for (Problem **problem = sweep->problems; *problem; problem++) {
        problem_unref(*problem);
    }
    g_free(sweep->problems);
    g_free(sweep->scores);
    g_free(sweep->own_seed);
    g_free(sweep->tried);
    g_free(sweep);
}

Problem *sweep_problem(const Sweep *sweep, size_t trial) {
    return sweep->problems[trial / sweep->search->group_size];
}

typedef struct {
    Sweep *sweep;
    const Job *job;
    size_t packs_in_group;
    atomic_size_t done;
} Work;

static void score_under_seed(const Work *work, size_t first, size_t count, uint64_t seed,
                             Score *scores) {
    const Sweep *sweep = work->sweep;
    Problem *problem = sweep_problem(sweep, first);
    Settings settings = search_settings(sweep->search, first);
    if (pack_can_run(&settings)) {
        pack_run(sweep->search, first, count, problem, seed, sweep->start, work->job, scores);
    }
    const bool had_pack = pack_can_run(&settings);
    for (size_t i = 0; i < count; i++) {
        settings = search_settings(sweep->search, first + i);
        settings_set_number(&settings, SETTING_SEED, (double)seed);
        if (i > 0 && !settings_optimizer(&settings)->rule) {
            scores[i] = scores[0];
        } else if (!had_pack || !pack_can_run(&settings)) {
            scores[i] = trial_run(sweep->search, problem, &settings, sweep->start, work->job);
        }
    }
}

static void score_pack(size_t index, void *data) {
    Work *work = data;
    Sweep *sweep = work->sweep;
    const Search *search = sweep->search;
    const size_t offset = index % work->packs_in_group * pack_size();
    const size_t first = index / work->packs_in_group * search->group_size + offset;
    const size_t count = MIN(pack_size(), search->group_size - offset);
    const Settings settings = search_settings(search, first);
    const Plan plan = plan_of(sweep_problem(sweep, first), &settings);
    const bool noisy = !plan.full && (plan.shuffle || plan.batch_low < plan.batch_high);
    for (unsigned seed = 0; seed < (noisy ? search->seeds : 1) && !job_cancelled(work->job);
         seed++) {
        Score scores[LARGEST_PACK];
        score_under_seed(work, first, count, plan.seed + seed, scores);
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

bool sweep_run(Sweep *sweep, const Job *job, GError **error) {
    const Search *search = sweep->search;
    sweep->scores = g_try_new0(Score, search->size);
    sweep->own_seed = g_try_new0(Score, search->size);
    sweep->tried = g_try_new0(atomic_bool, search->size);
    if (!sweep->scores || !sweep->own_seed || !sweep->tried) {
        return fail(error, "there is not enough memory for %s trials; search fewer",
                    number_count(search->size).text);
    }
    Work work = {sweep, job, (search->group_size + pack_size() - 1) / pack_size(), 0};
    parallel_for(group_count(search) * work.packs_in_group, score_pack, &work);
    return job_continues(job, error);
}

Score sweep_rerun(const Sweep *sweep, size_t trial, double factor, const Job *job) {
    Settings settings = search_settings(sweep->search, trial);
    const double rate = settings_number(&settings, SETTING_LR);
    if (!isnan(rate)) {
        settings_set_number(&settings, SETTING_LR, rate * factor);
    }
    return trial_run(sweep->search, sweep_problem(sweep, trial), &settings, sweep->start, job);
}
