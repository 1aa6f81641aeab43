#include "run/sampling.h"

#include <math.h>

// Samples while the steps since the last change grow by a factor of e: at most, and at least
// where each one costs an evaluation that the run would not have made.
static const double DENSEST = 256, SPARSEST = 2, WORK_FOR_SAMPLES = 4e6;

static uint64_t spacing_now(const Run *run) {
    const double since = (double)(run->counters.step - run->progress.change_step);
    const double density = fmax(SPARSEST, WORK_FOR_SAMPLES / evaluate_work(run->problem, 0));
    const double affordable = fmin(since / density, (double)run->plan.check_every - 1);
    return 1 + (uint64_t)fmax(since / DENSEST, affordable);
}

void sampling_record(Run *run) {
    Progress *progress = &run->progress;
    const double loss = run_take_loss(run);
    if (run->history && fabs(loss) < progress->ceiling) {
        const Sample sample = {
            .step = run->counters.step,
            .epoch = run_epoch(run),
            .rate = run_rate(run),
            .loss = loss,
            .holdout_loss = run->online ? NAN : evaluate_holdout(run->evaluator, run_theta(run)),
            .lowest = fmin(loss, progress->sample_lowest),
            .highest = fmax(loss, progress->sample_highest)};
        history_add(run->history, &sample, run_theta(run));
    }
    progress->sample_lowest = INFINITY;
    progress->sample_highest = -INFINITY;
    progress->next_sample = run->history ? run->counters.step + spacing_now(run) : UINT64_MAX;
}
