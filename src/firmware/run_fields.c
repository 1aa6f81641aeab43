#include "expr/c_text.h"
#include "firmware/fields.h"
#include "linalg/matrix.h"
#include "run/online.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_TRIAL_STEPS = 1000000 };

static char *commands_of(const Run *run) {
    const Problem *problem = run_problem(run);
    const Settings *settings = run_settings(run), usual = settings_default();
    const SettingMask changed = settings_difference(settings, &usual) | SETTING_BIT(SETTING_LR);
    g_autofree char *loss = problem_loss_text(problem);
    g_autoptr(GString) line = g_string_new(NULL);
    GString *lines = g_string_new(NULL);
    g_string_printf(line, "model %s", problem->task.design->text);
    form_append_comment(lines, line->str);
    g_string_printf(line, "loss %s", loss);
    form_append_comment(lines, line->str);
    g_string_printf(line, "optimizer %s", settings_optimizer(settings)->name);
    settings_append(line, settings, changed & ~SETTING_BIT(SETTING_OPTIMIZER));
    form_append_comment(lines, line->str);
    return g_string_free(lines, FALSE);
}

static void start_fields(Form *form, const Run *run) {
    const Problem *problem = run_problem(run);
    g_auto(Doubles) start = doubles_new(problem->coefficient_count);
    g_auto(Doubles) theta = doubles_new(problem->dimension);
    problem_start_theta(problem, run_start(run), theta);
    problem_to_coefficients(problem, theta, start);
    for (size_t k = 0; k < problem->dimension; k++) {
        start[k] = start[problem->coefficient_of[k]];
    }
    form_flag(form, "has_start", run_start(run) || vector_norm(theta, problem->dimension) > 0);
    form_numbers(form, "start", start, problem->dimension);
    form_numbers(form, "fitted", run_theta(run), problem->dimension);
}

static void optimizer_fields(Form *form, const Settings *settings) {
    const Optimizer *optimizer = settings_optimizer(settings);
    const size_t memory_count = optimizer_memory_count(optimizer);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < memory_count; i++) {
        g_string_append_printf(names, "%s%s", i ? ", " : "", optimizer->memory[i]);
    }
    form_flag(form, "remembers", memory_count > 0);
    form_set(form, "memory_count", "%zu", memory_count);
    form_set(form, "memory_names", "%s", names->str);
    form_set(form, "memory", "%s", memory_count > 0 ? "state->memory[j]" : "0");
    form_flag(form, "corrects_bias", optimizer->corrects_bias);
    form_set(form, "rule", "%s", optimizer->rule);
    form_set(form, "probe", "%s", optimizer->probe);

    GString *factors = g_string_new(NULL);
#define APPEND_FACTOR(field, key)                                                                  \
    if (optimizer_reads(optimizer, #field)) {                                                      \
        g_string_append_printf(factors, "        .%s = %s,\n", #field,                             \
                               c_float(settings_number(settings, key)).text);                      \
    }
    EACH_FACTOR(APPEND_FACTOR)
    form_take_lines(form, "factors", g_string_free(factors, FALSE));
}

static void batch_fields(Form *form, const Plan *plan) {
    const bool shuffles = !plan->full && plan->shuffle;
    form_flag(form, "batches", !plan->full);
    form_flag(form, "shuffles", shuffles);
    form_flag(form, "random_size", plan->batch_high > plan->batch_low);
    form_set(form, "if_too_many", "%s", shuffles ? " or too many" : "");
    form_set(form, "batch_rows", "%s", plan->full ? "count" : "size");
    form_set(form, "batch_low", "%zu", plan->batch_low);
    form_set(form, "batch_high", "%zu", plan->batch_high);
    form_set(form, "seed", "UINT64_C(%" PRIu64 ")", plan->seed);
    form_flag(form, "clips", plan->clip > 0);
    form_number(form, "clip", plan->clip);
}

static void schedule_fields(Form *form, const Settings *settings, const Plan *plan, double rate) {
    const Schedule schedule = plan_schedule(settings, rate);
    g_autofree char *name = settings_text(settings, SETTING_SCHEDULE);
    form_set(form, "schedule", "%s", name);
    form_number(form, "rate", schedule.base);
    form_number(form, "decay", schedule.decay);
    form_number(form, "length", schedule.length);
    form_set(form, "clock", "%s", schedule.per_epoch && !plan->full ? "epoch" : "step");
    form_flag(form, "warms_up", schedule.warmup > 0);
    form_number(form, "warmup", schedule.warmup);
}

// Every change but the first must be automatic.
static void lowering_fields(Form *form, const Run *run) {
    const size_t count = run_change_count(run);
    g_autofree double *steps = g_new(double, count), *rates = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        steps[i] = (double)run_change_at(run, i)->step;
        rates[i] = run_change_at(run, i)->rate;
    }
    form_flag(form, "lowers", count > 1);
    form_whole_numbers(form, "rate_steps", steps, count);
    form_numbers(form, "rates", rates, count);
}

static bool ran_untouched(const Run *run) {
    for (size_t i = 1; i < run_change_count(run); i++) {
        if (!run_change_at(run, i)->automatic) {
            return false;
        }
    }
    return run_step(run) > 0;
}

// `lr auto` looks at the problem as it goes, which the file cannot, so the file gets the rates of
// a run with these settings from the start: this one if it is such a run, else one made now.
static bool rate_fields(Form *form, const Run *run, const Plan *plan, const Job *job,
                        GError **error) {
    const Settings *settings = run_settings(run);
    const double set_rate = settings_number(settings, SETTING_LR);
    if (!isnan(set_rate) || run_is_online(run)) {
        schedule_fields(form, settings, plan,
                        isnan(set_rate) ? run_change_at(run, 0)->rate : set_rate);
        form_flag(form, "lowers", false);
        return true;
    }
    g_autoptr(Run) trial = NULL;
    if (!ran_untouched(run)) {
        run = trial = run_new(run_problem(run), settings, run_start(run));
        run_advance(trial, MOST_TRIAL_STEPS, UNTIL_ENDED, job);
    }
    schedule_fields(form, settings, plan, run_change_at(run, 0)->rate);
    lowering_fields(form, run);
    return job_continues(job, error);
}

bool fields_of_run(Form *form, const Run *run, const Job *job, GError **error) {
    const Settings *settings = run_settings(run);
    Plan plan = (run_is_online(run) ? plan_of_stream : plan_of)(run_problem(run), settings);
    plan.shuffle &= !run_is_online(run);
    form_take_lines(form, "commands", commands_of(run));
    start_fields(form, run);
    optimizer_fields(form, settings);
    batch_fields(form, &plan);
    return rate_fields(form, run, &plan, job, error);
}
