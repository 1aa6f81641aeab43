// Steps a run, stopping the kernel for whatever falls due. All of it falls due at steps that the
// run's own state decides, so the caller's way of dividing the steps changes nothing.
#include "base/isa.h"
#include "run/auto_rate.h"
#include "run/checkpoint.h"
#include "run/ending.h"
#include "run/sampling.h"

#include <math.h>

// Operations between two looks at whether the job is cancelled: a millisecond or so.
static const double WORK_IN_A_SLICE = 2e6;

double run_take_loss(Run *run) {
    Progress *progress = &run->progress;
    if (progress->loss_step != progress->step) {
        progress->loss = evaluate_training(run->evaluator, run_theta(run), NULL);
        progress->loss_step = progress->step;
        progress->sample_lowest = MIN(progress->loss, progress->sample_lowest);
        progress->sample_highest = MAX(progress->loss, progress->sample_highest);
    }
    return progress->loss;
}

void run_one_step(Run *run) {
    if (run->plan.code == OPTIMIZER_auto) {
        run_search_step(run, NULL);
    } else {
        run->kernels->descend(run, run->progress.step + 1, -INFINITY, INFINITY);
    }
}

static void look_for_plateau(Run *run) {
    Progress *progress = &run->progress;
    const double loss = run_take_loss(run);
    if (loss >= progress->plateau_lowest) {
        progress->schedule.base /= 2;
    }
    progress->plateau_lowest = fmin(loss, progress->plateau_lowest);
    progress->next_plateau_look += (uint64_t)settings_number(&run->settings, SETTING_PATIENCE);
}

static uint64_t next_stop(const Run *run) {
    const Progress *progress = &run->progress;
    const uint64_t looks = MIN(progress->watch.next_look, progress->next_plateau_look);
    return MIN(MIN(looks, progress->next_stall_check),
               MIN(progress->next_sample, checkpoint_step_after(run, progress->step)));
}

static void descend(Run *run, uint64_t stop, RunUntil until) {
    Progress *progress = &run->progress;
    if (run->plan.code == OPTIMIZER_auto) {
        run_search_step(run, NULL);
        run_take_loss(run);
    } else {
        const LossBand band = ending_quiet_band(run, until);
        run->kernels->descend(run, stop, band.low, fmin(band.high, progress->watch.alarm));
    }
}

static bool has_fresh_loss(const Run *run) {
    return run->progress.loss_step == run->progress.step;
}

// Does what is due at this step, and returns the end that it finds.
static RunState attend(Run *run, RunUntil until) {
    Progress *progress = &run->progress;
    const uint64_t step = progress->step;
    if (has_fresh_loss(run) && ending_has_diverged(run, progress->loss)) {
        progress->target_step = progress->target_epoch = NAN;
        return RUN_DIVERGED;
    }
    if (step == progress->next_plateau_look) {
        look_for_plateau(run);
    }
    if (step == progress->watch.next_look ||
        (has_fresh_loss(run) && progress->loss >= progress->watch.alarm)) {
        auto_rate_look(run);
    }
    if (step == progress->next_sample || step == progress->next_stall_check) {
        progress->lowest = MIN(progress->sample_lowest, progress->lowest);
        run_take_loss(run);
    }
    if (has_fresh_loss(run)) {
        ending_note_loss(run);
    }
    const bool stalled =
        (step == progress->next_stall_check && ending_has_stalled(run)) || progress->stuck;
    if (step == progress->next_sample) {
        sampling_record(run);
    }
    if (step == checkpoint_step_after(run, step - 1)) {
        checkpoint_take(run, false);
    }
    if (until != UNTIL_ENDED) {
        return RUN_PAUSED;
    }
    if (has_fresh_loss(run) && ending_has_converged(run, progress->loss)) {
        return RUN_CONVERGED;
    }
    return stalled ? RUN_STALLED : RUN_PAUSED;
}

bool run_advance(Run *run, uint64_t steps, RunUntil until, const Job *job) {
    Progress *progress = &run->progress;
    if (progress->end == RUN_DIVERGED || run->online) {
        return true;
    }
    if (until == UNTIL_ENDED && has_fresh_loss(run) && ending_has_converged(run, progress->loss)) {
        progress->end = RUN_CONVERGED;
        return true;
    }
    const uint64_t goal = progress->step + MIN(steps, UINT64_MAX / 2 - progress->step);
    const double work = plan_step_work(&run->plan, run->problem);
    const uint64_t slice = (uint64_t)(WORK_IN_A_SLICE / work) + 1;
    const unsigned float_mode = isa_flush_denormals();
    RunState end = RUN_PAUSED;
    while (progress->step < goal && end == RUN_PAUSED && !job_cancelled(job)) {
        progress->end = RUN_PAUSED;
        descend(run, MIN(MIN(goal, progress->step + slice), next_stop(run)), until);
        end = progress->end = attend(run, until);
    }
    isa_restore_float_mode(float_mode);
    return end != RUN_PAUSED;
}

void run_give_up(Run *run) {
    if (run->progress.end == RUN_PAUSED) {
        run->progress.end = RUN_UNFINISHED;
    }
}
