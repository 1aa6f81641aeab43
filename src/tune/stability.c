#include "tune/stability.h"

#include "problem/evaluate/evaluate.h"
#include "run/auto_rate.h"

#include <float.h>
#include <math.h>

// A swing has died down after this many of the times that momentum takes to fall by e.
static const double SWINGS = 5;
static const double AT_REST = 1e-3; // as a share of the target

double excess_of_rounding(const TrialGroup *group, double share) {
    const double *optimum = problem_optimum(group->problem);
    if (!optimum) {
        return 0;
    }
    g_autoptr(Evaluator) evaluator = evaluator_new(group->problem);
    g_auto(Doubles) theta = doubles_new(group->problem->dimension);
    vector_copy(theta, optimum, group->problem->dimension);
    const double lowest = evaluate_training(evaluator, theta, NULL);
    double rise = 0;
    for (size_t j = 0; j < group->problem->dimension; j++) {
        theta[j] *= 1 + share;
        rise += fabs(evaluate_training(evaluator, theta, NULL) - lowest);
        theta[j] = optimum[j];
    }
    return group_excess(group, group->best + rise);
}

Stability stability_of(const TrialGroup *group, size_t trial, bool in_float) {
    Settings settings = search_settings(group->search, trial);
    const Plan plan = plan_of(group->problem, &settings);
    Stability stability = {.group = group, .steepest = NAN};
    stability.forgets_rounding = group->problem->convex && group->problem->smooth &&
                                 settings_optimizer(&settings)->step_kind == STEP_GRADIENT &&
                                 plan.clip == 0 && !plan.precision;
    if (in_float && plan.full) {
        const double drift = (double)trial_steps(group, &plan) * FLT_EPSILON / 4;
        stability.float_excess = excess_of_rounding(group, fmax(drift, 8 * FLT_EPSILON));
    }
    stability.is_exact = stability.forgets_rounding && plan.full;
    if (!stability.is_exact) {
        return stability;
    }
    settings_set_number(&settings, SETTING_LR, 1);
    g_autoptr(Run) run = run_new_unrecorded(group->problem, &settings, group->start);
    stability.steepest = auto_rate_limit(&settings, 1) / run_glance(run).stable_rate;
    return stability;
}

static bool is_under_limit(const Stability *stability, const Settings *settings) {
    return settings_number(settings, SETTING_LR) < auto_rate_limit(settings, stability->steepest);
}

bool stability_has_room(const Stability *stability, size_t trial) {
    const Settings settings = search_settings(stability->group->search, trial);
    return is_under_limit(stability, &settings);
}

bool stability_assures(const Stability *stability, size_t trial, const Score *score) {
    if (!stability->is_exact) {
        return false;
    }
    const TrialGroup *group = stability->group;
    const Settings settings = search_settings(group->search, trial);
    const double target = group->search->target, rate = settings_number(&settings, SETTING_LR);
    // The limit holds for a constant rate on a quadratic. Otherwise a rate above it may be stable
    // by now, which shows in a run that has come to rest.
    const Schedule schedule = plan_schedule(&settings, rate);
    const bool limit_binds = group->problem->quadratic && !schedule_decays(&schedule);
    const bool is_stable =
        is_under_limit(stability, &settings) || (!limit_binds && score->excess <= AT_REST * target);
    const double swing = optimizer_reads(settings_optimizer(&settings), "momentum")
                             ? SWINGS / (1 - settings_number(&settings, SETTING_MOMENTUM))
                             : 0;
    const Plan full_batch = {.batch_low = group->problem->rows, .batch_high = group->problem->rows};
    return is_stable && score->steps + swing <= (double)trial_steps(group, &full_batch) &&
           sqrt(score->excess) + sqrt(stability->float_excess) <= sqrt(target);
}
