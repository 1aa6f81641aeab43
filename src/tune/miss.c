#include "tune/miss.h"

#include "advice/advice.h"
#include "base/number.h"
#include "run/plan.h"

#include <math.h>

// The least change first. Each goes with the automatic rate.
static const char *const remedies[] = {"",
                                       "scale=standard",
                                       "scale=whiten",
                                       "batch=full",
                                       "precision=f32",
                                       "scale=whiten batch=full",
                                       "optimizer=auto",
                                       NULL};

enum { LONGER_BUDGET = 10 };

// A survey judges runs from the start, so that is where a remedy must be tried. Returns the
// command if it works.
static char *try_remedy(const Sweep *sweep, size_t trial, const char *remedy, GString *reason,
                        const Job *job) {
    Settings settings = search_settings(sweep->search, trial);
    settings_assign(&settings, "lr=auto decay=0");
    const Settings before = settings;
    if (settings_assign(&settings, remedy) != settings_difference(&settings, &before)) {
        return NULL;
    }
    Problem *known = sweep_problem(sweep, trial);
    g_autoptr(Problem) problem = settings_problem(&settings, &known->task, known, job, NULL);
    if (!problem || isnan(trial_run(sweep->search, problem, &settings, NULL, job).steps)) {
        return NULL;
    }
    if (!*remedy) {
        g_autoptr(Run) run = run_new_unrecorded(problem, &settings, NULL);
        g_string_append_printf(reason, " The automatic rate begins at %s and gets there.",
                               number_brief(run_rate(run), 3).text);
    }
    return g_strdup_printf("set %s%slr=auto decay=0", remedy, *remedy ? " " : "");
}

static void try_longer(const Sweep *sweep, size_t trial, GString *reason, const Job *job) {
    Search longer = *sweep->search;
    longer.steps *= LONGER_BUDGET;
    longer.epochs *= LONGER_BUDGET;
    const Settings settings = search_settings(&longer, trial);
    const Score score = trial_run(&longer, sweep_problem(sweep, trial), &settings, NULL, job);
    if (!isnan(score.steps)) {
        g_string_append_printf(reason, " The closest gets there at step %s.",
                               number_count((uint64_t)score.steps).text);
    }
}

static char *find_remedy(const Sweep *sweep, size_t trial, GString *reason, const Job *job) {
    for (const char *const *remedy = remedies; *remedy; remedy++) {
        char *command = try_remedy(sweep, trial, *remedy, reason, job);
        if (command) {
            return command;
        }
    }
    return NULL;
}

Miss miss_explain(const Sweep *sweep, size_t closest, const Job *job) {
    Problem *problem = sweep_problem(sweep, closest);
    const Settings settings = search_settings(sweep->search, closest);
    const Plan plan = plan_of(problem, &settings);
    const uint64_t steps = trial_steps(sweep->search, problem, &plan);
    g_autoptr(Run) run = run_new(problem, &settings, NULL);
    run_advance(run, steps, UNTIL_DIVERGED, job);
    const RunStatus status = run_status(run);
    const double excess = status.state == RUN_DIVERGED ? INFINITY : status.excess;

    GString *reason = g_string_new(NULL);
    g_string_printf(reason, "no setting gets there in %s steps. ", number_count(steps).text);
    if (excess <= sweep->search->target) {
        g_string_append_printf(
            reason, "The closest ends at an excess of %s, but misses under another seed.",
            number_brief(excess, 3).text);
    } else {
        g_autofree char *explanation = advice_explanation(run, job);
        g_string_append(reason, explanation);
    }
    try_longer(sweep, closest, reason, job);
    char *advice = find_remedy(sweep, closest, reason, job);
    if (advice) {
        g_string_append_printf(reason, " Try: %s", advice);
    } else {
        g_string_append(reason, " Allow more steps, with steps=");
    }
    return (Miss){g_string_free(reason, FALSE), advice, excess};
}
