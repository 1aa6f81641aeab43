#include "tune/miss.h"

#include "base/number.h"
#include "run/plan.h"
#include "tune/advice.h"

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

// A survey judges runs from the start, so that is where a remedy must be tried.
static char *find_remedy(const Sweep *sweep, size_t trial, const Job *job) {
    Problem *known = sweep_problem(sweep, trial);
    for (const char *const *remedy = remedies; *remedy; remedy++) {
        Settings settings = search_settings(sweep->search, trial);
        settings_assign(&settings, "lr=auto decay=0");
        const Settings before = settings;
        if (settings_assign(&settings, *remedy) != settings_difference(&settings, &before)) {
            continue;
        }
        g_autoptr(Problem) problem = settings_problem(&settings, &known->task, known, job, NULL);
        if (!problem || isnan(trial_run(sweep->search, problem, &settings, NULL, job).steps)) {
            continue;
        }
        if (**remedy) {
            return g_strdup_printf("set %s lr=auto decay=0", *remedy);
        }
        g_autoptr(Run) run = run_new_unrecorded(problem, &settings, NULL);
        return g_strdup_printf("set lr=auto decay=0, which begins at %s and gets there",
                               number_brief(run_rate(run), 3).text);
    }
    return g_strdup("more steps, with steps=");
}

char *miss_explain(const Sweep *sweep, size_t closest, double *excess, const Job *job) {
    Problem *problem = sweep_problem(sweep, closest);
    const Settings settings = search_settings(sweep->search, closest);
    const Plan plan = plan_of(problem, &settings);
    const uint64_t steps = trial_steps(sweep->search, problem, &plan);
    g_autoptr(Run) run = run_new(problem, &settings, NULL);
    run_advance(run, steps, UNTIL_DIVERGED, job);
    const RunStatus status = run_status(run);
    *excess = status.state == RUN_DIVERGED ? INFINITY : status.excess;
    g_autofree char *explanation = advice_explanation(run, job);
    g_autofree char *remedy = find_remedy(sweep, closest, job);
    return g_strdup_printf("no setting gets there in %s steps. %s Try: %s",
                           number_count(steps).text, explanation, remedy);
}
