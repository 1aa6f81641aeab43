#include "tune/trial.h"

#include "problem/evaluate/evaluate.h"
#include "run/run.h"

#include <math.h>

// A loss that takes fewer operations than this is taken at every step.
static const double SLIGHT_WORK = 20000;
static const double CLIFF_HEIGHT = 100;

double group_excess(const TrialGroup *group, double loss) {
    const double excess = excess_of(loss, group->best, group->scale);
    return excess < 0 ? 0 : excess;
}

double group_target_loss(const TrialGroup *group) {
    return loss_at_excess(group->search->target, group->best, group->scale);
}

const char *group_doubt(const TrialGroup *group) {
    if (!group->best_is_lowest_trial) {
        return NULL;
    }
    return problem_optimum(group->problem)
               ? "a trial ended below the lowest loss known, so trials are scored against that one"
               : "there is no optimum, so trials are scored against the lowest loss that any "
                 "reached";
}

Settings replicate_settings(const Search *search, size_t trial, Replicate replicate) {
    Settings settings = search_settings(search, trial);
    const double rate = settings_number(&settings, SETTING_LR);
    if (!isnan(rate)) {
        settings_set_number(&settings, SETTING_LR, rate * (1 + replicate.rate_rise));
    }
    settings_set_number(&settings, SETTING_SEED,
                        settings_number(&settings, SETTING_SEED) + (double)replicate.seed_offset);
    if (replicate.in_float) {
        settings_change(&settings, &SETTING_CHANGE(TO_WORD(SETTING_PRECISION, PRECISION_F32)));
    }
    return settings;
}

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

uint64_t trial_steps(const TrialGroup *group, const Plan *plan) {
    const Search *search = group->search;
    const double batch = (double)(plan->batch_low + plan->batch_high) / 2;
    const double for_epochs =
        fmin(ceil(search->epochs * (double)group->problem->rows / batch), 1e18);
    return (uint64_t)(isnan(search->epochs) ? search->steps : for_epochs);
}

uint64_t trial_check_every(const TrialGroup *group, const Plan *plan) {
    if (evaluate_work(group->problem, 0) < SLIGHT_WORK) {
        return 1;
    }
    return MAX(1, MIN(plan->check_every / 20, trial_steps(group, plan) / 20));
}

static Score score_at_budget(const TrialGroup *group, RunStatus status) {
    if (status.state == RUN_DIVERGED) {
        return SCORE_DIVERGED;
    }
    Score score = {NAN, NAN, status.loss, group_excess(group, status.loss), NAN};
    if (status.loss <= group_target_loss(group)) {
        const bool was_seen = !isnan(status.target_step);
        score.steps = was_seen ? status.target_step : (double)status.step;
        score.epochs = was_seen ? status.target_epoch : status.epoch;
    }
    return score;
}

static double highest_loss_ahead(Run *run, uint64_t steps, uint64_t every, const Job *job) {
    double highest = run_status(run).loss;
    for (uint64_t done = 0; done < steps && !job_cancelled(job); done += every) {
        if (run_advance(run, MIN(every, steps - done), UNTIL_DIVERGED, job)) {
            return INFINITY;
        }
        highest = fmax(highest, run_glance(run).loss);
    }
    return highest;
}

Score trial_run(const TrialGroup *group, size_t trial, Replicate replicate, const Job *job) {
    const Settings settings = replicate_settings(group->search, trial, replicate);
    const Plan plan = plan_of(group->problem, &settings);
    const uint64_t budget = trial_steps(group, &plan), every = trial_check_every(group, &plan);
    g_autoptr(Run) run = run_new_unrecorded(group->problem, &settings, group->start);
    run_aim(run, group_target_loss(group), every);
    run_advance(run, budget, UNTIL_DIVERGED, job);
    Score score = score_at_budget(group, run_status(run));
    if (replicate.extent == TO_BUDGET || isinf(score.excess)) {
        return score;
    }
    if (replicate.extent == TO_TWICE_BUDGET) {
        run_advance(run, budget, UNTIL_DIVERGED, job);
    } else {
        score.peak = group_excess(group, highest_loss_ahead(run, budget, every, job));
    }
    if (!(run_glance(run).target_step < (double)(budget + every))) {
        score.steps = score.epochs = NAN;
    }
    return score;
}
