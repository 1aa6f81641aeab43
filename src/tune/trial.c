#include "tune/trial.h"

#include "problem/evaluate/evaluate.h"
#include "run/run.h"

#include <math.h>

// A loss that takes fewer operations than this is taken at every step.
static const double SLIGHT_WORK = 20000;
static const double CLIFF_HEIGHT = 100;

int score_compare(const Score *a, const Score *b) {
    const double keys[2][2] = {
        {isnan(a->epochs) ? INFINITY : a->epochs, isnan(a->excess) ? INFINITY : a->excess},
        {isnan(b->epochs) ? INFINITY : b->epochs, isnan(b->excess) ? INFINITY : b->excess}};
    const size_t key = keys[0][0] == keys[1][0];
    return (keys[0][key] > keys[1][key]) - (keys[0][key] < keys[1][key]);
}

bool score_is_cliff(const Score *beside, const Score *own, double target) {
    return !(beside->excess <= CLIFF_HEIGHT * fmax(own->excess, target));
}

uint64_t trial_steps(const Search *search, const Problem *problem, const Plan *plan) {
    const double batch = (double)(plan->batch_low + plan->batch_high) / 2;
    const double for_epochs = fmin(ceil(search->epochs * (double)problem->rows / batch), 1e18);
    return (uint64_t)(isnan(search->epochs) ? search->steps : for_epochs);
}

uint64_t trial_check_every(const Search *search, const Problem *problem, const Plan *plan) {
    if (evaluate_work(problem, 0) < SLIGHT_WORK) {
        return 1;
    }
    return MAX(1, MIN(plan->check_every / 20, trial_steps(search, problem, plan) / 20));
}

Score trial_run(const Search *search, Problem *problem, const Settings *settings,
                const double *start, const Job *job) {
    const Plan plan = plan_of(problem, settings);
    g_autoptr(Run) run = run_new_unrecorded(problem, settings, start);
    run_aim(run, run_loss_at_excess(run, search->target),
            trial_check_every(search, problem, &plan));
    run_advance(run, trial_steps(search, problem, &plan), UNTIL_DIVERGED, job);
    const RunStatus status = run_status(run);
    if (status.state == RUN_DIVERGED) {
        return (Score){NAN, NAN, INFINITY};
    }
    if (!(status.excess <= search->target)) {
        return (Score){NAN, NAN, status.excess};
    }
    return isnan(status.target_step)
               ? (Score){(double)status.step, status.epoch, status.excess}
               : (Score){status.target_step, status.target_epoch, status.excess};
}
