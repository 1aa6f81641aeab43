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
    if (progress->loss_step != run->counters.step) {
        progress->loss = evaluate_training(run->evaluator, run_theta(run), NULL);
        progress->loss_step = run->counters.step;
        progress->sample_lowest = MIN(progress->loss, progress->sample_lowest);
        progress->sample_highest = MAX(progress->loss, progress->sample_highest);
    }
    return progress->loss;
}

Batch run_next_batch(Run *run) {
    const Plan *plan = &run->plan;
    const double growth = plan->optimizer->doubles_batch ? exp2(run->counters.count) : 1;
    const double size = (double)sampler_size(plan, run->counters.step) * growth;
    const bool takes_all =
        plan->full || (plan->optimizer->doubles_batch && size >= (double)run->problem->rows);
    return takes_all ? batch_of_all(run->rows)
                     : sampler_take(&run->sampler, &run->progress.place, run->rows, (size_t)size);
}

double run_iterate(Run *run, Batch batch, double share) {
    const Descent descent = run_descent(run);
    return run->plan.optimizer->method->iterate(&descent, batch, share);
}

static void look_for_plateau(Run *run) {
    Progress *progress = &run->progress;
    const double loss = run_take_loss(run);
    if (loss >= progress->plateau_lowest) {
        run->counters.schedule.base /= 2;
    }
    progress->plateau_lowest = fmin(loss, progress->plateau_lowest);
    progress->next_plateau_look += (uint64_t)settings_number(&run->settings, SETTING_PATIENCE);
}

static uint64_t next_stop(const Run *run) {
    const Progress *progress = &run->progress;
    const uint64_t looks = MIN(progress->watch.next_look, progress->next_plateau_look);
    return MIN(MIN(looks, progress->next_stall_check),
               MIN(progress->next_sample, checkpoint_step_after(run, run->counters.step)));
}

static void descend(Run *run, uint64_t stop, RunUntil until) {
    if (run->plan.optimizer->rule) {
        const LossBand band = ending_quiet_band(run, until);
        ISA_PICK(step_kernels)->descend(run, stop, band.low, band.high);
    } else {
        run_iterate(run, run_next_batch(run), 1);
        run_take_loss(run);
    }
}

static bool has_fresh_loss(const Run *run) {
    return run->progress.loss_step == run->counters.step;
}

RunState run_after_step(Run *run, RunUntil until) {
    Progress *progress = &run->progress;
    const uint64_t step = run->counters.step;
    if (has_fresh_loss(run) && ending_has_diverged(run, progress->loss)) {
        progress->target_step = progress->target_epoch = NAN;
        return RUN_DIVERGED;
    }
    if (step == progress->next_plateau_look) {
        look_for_plateau(run);
    }
    if (step == progress->watch.next_look) {
        auto_rate_look(run);
    }
    if (step == progress->next_sample || step == progress->next_stall_check) {
        progress->lowest = MIN(progress->sample_lowest, progress->lowest);
        run_take_loss(run);
    }
    if (has_fresh_loss(run)) {
        ending_note_loss(run);
    }
    progress->has_stalled =
        (step == progress->next_stall_check && ending_has_stalled(run)) || run->counters.stuck;
    if (step == progress->next_sample) {
        sampling_record(run);
    }
    if (run->checkpoints && step % run->checkpoint_spacing == 0) {
        checkpoint_take(run, false);
    }
    return until == UNTIL_ENDED ? ending_find(run) : RUN_PAUSED;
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
    const uint64_t goal = run->counters.step + MIN(steps, UINT64_MAX / 2 - run->counters.step);
    const double work = plan_step_work(&run->plan, run->problem);
    const uint64_t slice = (uint64_t)(WORK_IN_A_SLICE / work) + 1;
    const unsigned float_mode = isa_flush_denormals();
    RunState end = RUN_PAUSED;
    while (run->counters.step < goal && end == RUN_PAUSED && !job_cancelled(job)) {
        progress->end = RUN_PAUSED;
        descend(run, MIN(MIN(goal, run->counters.step + slice), next_stop(run)), until);
        end = progress->end = run_after_step(run, until);
    }
    isa_restore_float_mode(float_mode);
    return end != RUN_PAUSED;
}

void run_give_up(Run *run) {
    if (run->progress.end == RUN_PAUSED) {
        const RunState end = ending_find(run);
        run->progress.end = end == RUN_PAUSED ? RUN_UNFINISHED : end;
    }
}
