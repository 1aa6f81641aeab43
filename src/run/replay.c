#include "run/state.h"

bool run_replay(const Run *run, RunVisitor *visit, void *data, const Job *job, GError **error) {
    if (run->online) {
        return fail(error, "a stream keeps no rows, so its steps cannot be gone through again");
    }
    const RunChange *first = run_change_at(run, 0);
    g_autoptr(Run) replay = run_new_unrecorded(first->problem, &first->settings, run->start);
    size_t next = 1;
    for (uint64_t step = 0;; step++) {
        // `lr auto` makes its own changes again.
        for (; next < run_change_count(run) && run_change_at(run, next)->step == step; next++) {
            const RunChange *change = run_change_at(run, next);
            if (!change->automatic) {
                run_change(replay, change->problem, &change->settings, change->touched);
            }
        }
        if (!visit(replay, data, error) || !job_continues(job, error)) {
            return false;
        }
        if (step == run->counters.step) {
            return true;
        }
        job_progress(job, "replaying the run", (double)step / (double)run->counters.step);
        run_advance(replay, 1, UNTIL_DIVERGED, NULL);
    }
}
