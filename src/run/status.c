#include "problem/evaluate/curvature.h"
#include "run/auto_rate.h"
#include "run/ending.h"

#include <math.h>

// Theory gives a limit where every step is exact and the curvature has a known greatest value.
static double stable_rate(Run *run) {
    const Problem *problem = run->problem;
    const bool bounded =
        problem->task.surface || (problem->task.loss->kind && problem->loss_shape.smooth);
    if (!problem->convex || !bounded || !run->plan.full || run->online ||
        isnan(auto_rate_limit(&run->settings, 1))) {
        return NAN;
    }
    if (isnan(run->steepest)) {
        run->steepest = curvature_ahead(problem, problem->start);
    }
    return auto_rate_limit(&run->settings, run->steepest);
}

static RunState state_at(Run *run, double loss) {
    const RunState end = run->progress.end;
    if (end == RUN_DIVERGED || end == RUN_CONVERGED || end == RUN_DEGENERATE) {
        return end;
    }
    if (run->counters.step == 0) {
        return RUN_READY;
    }
    if (ending_has_diverged(run, loss)) {
        return RUN_DIVERGED;
    }
    return ending_has_converged(run, loss) ? RUN_CONVERGED : end;
}

static RunStatus status_at(Run *run, RunState state, double loss, double holdout_loss) {
    const Progress *progress = &run->progress;
    const double excess = run_excess_at(run, loss);
    return (RunStatus){.state = state,
                       .step = run->counters.step,
                       .epoch = run->online ? 1 : run_epoch(run),
                       .rate = run_rate(run),
                       .loss = loss,
                       .best = progress->best,
                       .excess = excess < 0 && state != RUN_DIVERGED ? 0 : excess,
                       .holdout_loss = holdout_loss,
                       .tolerance = run->plan.tolerance,
                       .target = ending_target(run),
                       .stable_rate = stable_rate(run),
                       .batch_low = run->plan.batch_low,
                       .batch_high = run->plan.batch_high,
                       .target_step = progress->target_step,
                       .target_epoch = progress->target_epoch,
                       .overflows = run->counters.overflows + run->data_overflows,
                       .vanished_updates = run->counters.vanished_updates};
}

// The loss is always taken by the same code, so that its last bit does not depend on whether this
// step happened to be checked.
RunStatus run_status(Run *run) {
    if (run->online) {
        return run_glance(run);
    }
    if (run->reported_step != run->counters.step) {
        run->reported_step = run->counters.step;
        run->reported_loss = evaluate_training(run->evaluator, run_theta(run), NULL);
        run->reported_holdout_loss = evaluate_holdout(run->evaluator, run_theta(run));
    }
    return status_at(run, state_at(run, run->reported_loss), run->reported_loss,
                     run->reported_holdout_loss);
}

RunStatus run_glance(Run *run) {
    const History *history = run->history;
    const double holdout_loss =
        history && history->count > 0 ? history->samples[history->count - 1].holdout_loss : NAN;
    const RunState end = run->progress.end;
    return status_at(run, run->counters.step == 0 && end == RUN_PAUSED ? RUN_READY : end,
                     run->progress.loss, holdout_loss);
}
