#include "run/rehearsal.h"

#include "run/state.h"

#include <math.h>

enum { FEWEST_STEPS = 8, MOST_STEPS = 300, TRIES = 5 };
static const double USUAL_WORK = 5e8, MOST_WORK = 2e10, CUT = 0.25;

// Where it stands after the rehearsal. One that has lost ground counts as infinitely far off.
static RunStatus rehearse(const Run *run, double share, uint64_t steps) {
    g_autoptr(Run) twin = run_twin(run);
    twin->counters.schedule.base *= share;
    run_advance(twin, steps, UNTIL_ENDED, NULL);
    RunStatus status = run_status(twin);
    if (status.state == RUN_DIVERGED || !(status.loss <= run->progress.first_loss)) {
        status.excess = INFINITY;
    }
    return status;
}

double rehearsal_safe_share(const Run *run) {
    const Problem *problem = run->problem;
    const double step = plan_step_work(&run->plan, problem);
    const uint64_t steps = (uint64_t)CLAMP(USUAL_WORK / TRIES / step, FEWEST_STEPS, MOST_STEPS);
    if (TRIES * ((double)steps * step + evaluate_work(problem, 0)) > MOST_WORK) {
        return 1;
    }
    // Only among several minima can a run that gains ground still have gone astray.
    const bool may_stray = !problem->convex && run->plan.full;
    double chosen = 1, lowest = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        const RunStatus status = rehearse(run, pow(CUT, i), steps);
        if (status.excess < 0.5 * lowest) {
            chosen = pow(CUT, i);
            lowest = status.excess;
        }
        if (isfinite(lowest) && (!may_stray || lowest <= status.target)) {
            break;
        }
    }
    return chosen;
}
