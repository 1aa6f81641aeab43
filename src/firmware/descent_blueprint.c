// An update rule's share of a blueprint: its settings, batches, rates and budget.
#include "firmware/blueprint.h"
#include "run/online.h"
#include "run/plan.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { MOST_TRIAL_STEPS = 1000000, USUAL_BUDGET = 1000 };
// With a rate that is given, a trial serves only the budget, and is not worth a wait.
static const double AFFORDABLE_WORK = 2e8;

static void add_rule(Blueprint *blueprint, const Plan *plan) {
#define COPY_FACTOR(field, key) blueprint->field = plan->field;
    EACH_FACTOR(COPY_FACTOR)
    blueprint->memory = (int)optimizer_memory_count(plan->optimizer);
    blueprint->corrects_bias = plan->optimizer->corrects_bias;
    blueprint->clip = plan->clip;
    blueprint->target_excess = RUN_TARGET;
}

static void add_batches(Blueprint *blueprint, const Plan *plan) {
    blueprint->batches = !plan->full;
    blueprint->batch_varies = plan->batch_high > plan->batch_low;
    blueprint->shuffles = !plan->full && plan->shuffle && !plan->endless;
    blueprint->batch_low = (uint32_t)plan->batch_low;
    blueprint->batch_high = (uint32_t)plan->batch_high;
    blueprint->seed = plan->seed;
    const Design *design = blueprint->problem->task.design;
    blueprint->mean_weight = design->weights ? gsl_stats_mean(design->weights, 1, design->rows) : 1;
    // A verdict costs about as much as this many passes for the gradient. It gets a fifth.
    const double passes = (6 + blueprint->dimension / 2.0) * (blueprint->reweights ? 3 : 1);
    const double batch = (double)(plan->batch_low + plan->batch_high) / 2;
    blueprint->judged_every =
        (uint32_t)fmin(4 * passes * (double)blueprint->problem->rows / batch + 1, UINT32_MAX);
}

static void add_rate(Blueprint *blueprint, double step, double rate) {
    g_array_append_val(blueprint->rate_steps, step);
    g_array_append_val(blueprint->rates, rate);
    blueprint->rate_count++;
}

static void add_schedule(Blueprint *blueprint, const Settings *settings) {
    const Schedule schedule = plan_schedule(settings, 1);
    blueprint->schedule = schedule.code;
    blueprint->decay = schedule.decay;
    blueprint->schedule_length = schedule.length;
    blueprint->per_epoch = schedule.per_epoch && blueprint->batches;
    blueprint->warmup = schedule.warmup;
}

static bool ran_untouched(const Run *run) {
    for (size_t i = 1; i < run_change_count(run); i++) {
        if (!run_change_at(run, i)->automatic) {
            return false;
        }
    }
    return run_step(run) > 0;
}

// The budget that was tuned, if it serves; else twice the steps to the target.
static uint32_t budget_of(double tuned, double target_step) {
    const double steps =
        !isnan(tuned) && !(target_step > tuned) ? ceil(tuned) : fmax(USUAL_BUDGET, 2 * target_step);
    return (uint32_t)fmin(steps, INT32_MAX);
}

// `lr auto` looks at the problem as it goes, which the file cannot, so the file gets the rates of
// a run with these settings from the start: this one if it is such a run, else one made now.
bool blueprint_add_descent(Blueprint *blueprint, const Run *run, double budget, double *end,
                           const Job *job, GError **error) {
    Problem *problem = run_problem(run);
    const Settings *settings = run_settings(run);
    const Plan plan = (run_is_online(run) ? plan_of_stream : plan_of)(problem, settings);
    add_rule(blueprint, &plan);
    add_batches(blueprint, &plan);
    add_schedule(blueprint, settings);

    const double given = settings_number(settings, SETTING_LR);
    const bool finds_rates = isnan(given) && !run_is_online(run);
    const bool serves = finds_rates && ran_untouched(run);
    const double affordable =
        fmin(MOST_TRIAL_STEPS, AFFORDABLE_WORK / plan_step_work(&plan, problem));
    g_autoptr(Run) trial = run_new(problem, settings, run_start(run));
    run_advance(trial, finds_rates && !serves ? MOST_TRIAL_STEPS : (uint64_t)affordable,
                UNTIL_ENDED, job);
    const Run *rated = serves || !finds_rates ? run : trial;
    add_rate(blueprint, 0, isnan(given) ? run_change_at(rated, 0)->rate : given);
    for (size_t i = 1; finds_rates && i < run_change_count(rated); i++) {
        add_rate(blueprint, (double)run_change_at(rated, i)->step, run_change_at(rated, i)->rate);
    }
    const RunStatus status = run_status(trial);
    blueprint->steps = budget_of(budget, status.target_step);
    vector_copy(end, run_theta(status.state == RUN_DIVERGED ? run : trial), problem->dimension);
    return job_continues(job, error);
}
