// The beginning of a run, and live changes to it.
#include "run/auto_rate.h"
#include "run/checkpoint.h"
#include "run/ending.h"
#include "run/sampling.h"

#include <math.h>

static const SettingMask SCHEDULE_KEYS =
    SETTING_BIT(SETTING_DECAY) | SETTING_BIT(SETTING_SCHEDULE) | SETTING_BIT(SETTING_DECAY_PER) |
    SETTING_BIT(SETTING_EVERY) | SETTING_BIT(SETTING_PERIOD) | SETTING_BIT(SETTING_PATIENCE);
// What `lr auto` derives its rate from, besides the problem.
static const SettingMask RATE_KEYS =
    SETTING_BIT(SETTING_OPTIMIZER) | SETTING_BIT(SETTING_BATCH) | SETTING_BIT(SETTING_MOMENTUM);

static void record(Run *run, SettingMask touched, bool automatic) {
    const RunChange change = {run->counters.step,
                              problem_ref(run->problem),
                              run->settings,
                              touched,
                              run->counters.schedule.base,
                              automatic};
    g_array_append_val(run->changes, change);
}

size_t run_change_count(const Run *run) {
    return run->changes->len;
}

const RunChange *run_change_at(const Run *run, size_t index) {
    return &g_array_index(run->changes, RunChange, index);
}

void run_forget_changes(Run *run, size_t kept) {
    for (size_t i = kept; i < run->changes->len; i++) {
        problem_unref(run_change_at(run, i)->problem);
    }
    g_array_set_size(run->changes, (guint)kept);
}

void run_copy_changes(Run *run, const Run *other, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        g_array_append_vals(run->changes, run_change_at(other, i), 1);
        problem_ref(run_change_at(other, i)->problem);
    }
}

// Its looks wait for any warm-up.
static void restart_plateau(Run *run) {
    const Schedule *schedule = &run->counters.schedule;
    const uint64_t patience = (uint64_t)settings_number(&run->settings, SETTING_PATIENCE);
    const uint64_t from = MAX(run->counters.step, schedule_warm_step(schedule));
    run->progress.next_plateau_look =
        schedule->code == SCHEDULE_plateau ? from + patience : UINT64_MAX;
    run->progress.plateau_lowest = INFINITY;
}

// The schedule begins again at this step, from this rate. Any warm-up goes on as it was.
static void restart_schedule(Run *run, double rate) {
    Schedule *schedule = &run->counters.schedule;
    const Schedule old = *schedule;
    *schedule = plan_schedule(&run->settings, rate);
    schedule->origin_step = run->counters.step;
    schedule->origin_rows = run->counters.rows_seen;
    schedule->warmup = old.warmup;
    schedule->warmup_origin = old.warmup_origin;
    restart_plateau(run);
}

static void set_rate(Run *run, double rate) {
    run->counters.schedule.warmup = 0;
    restart_schedule(run, rate);
}

void run_adjust_rate(Run *run, double rate) {
    set_rate(run, rate);
    record(run, SETTING_BIT(SETTING_LR), true);
}

// Returns the rate if `lr auto` derived it, and NaN if it is the user's.
static double take_rate_from_settings(Run *run) {
    const double given = settings_number(&run->settings, SETTING_LR);
    const double derived =
        isnan(given) ? auto_rate(run->problem, &run->settings, &run->plan, run_theta(run)) : NAN;
    set_rate(run, isnan(given) ? derived : given);
    return derived;
}

static void begin_warmup(Run *run) {
    run->counters.schedule.warmup = settings_number(&run->settings, SETTING_WARMUP);
    run->counters.schedule.warmup_origin = run->counters.step;
    restart_plateau(run);
}

// Keeps nothing but the point: `theta`, or failing that the coefficients.
static void clear_memory(Run *run, const double *theta, const double *coefficients) {
    G_GNUC_UNUSED g_auto(Matrix) old = run->vectors;
    const size_t dimension = run->problem->dimension;
    const size_t state_rows = settings_optimizer(&run->settings)->method->state_rows(dimension);
    run->vectors = matrix_new(VECTOR_STATE + state_rows, dimension);
    if (theta) {
        vector_copy(run_vector(run, VECTOR_THETA), theta, dimension);
    } else {
        problem_to_theta(run->problem, coefficients, run_vector(run, VECTOR_THETA));
    }
    run->counters.count = 0;
    run->counters.beta1_product = run->counters.beta2_product = 1;
    run->counters.has_gradient = false;
}

static void round_theta(Run *run) {
    const Descent descent = run_descent(run);
    descent_round_theta(&descent);
}

void run_begin(Run *run) {
    run->counters = (Counters){0};
    run->progress = (Progress){0};
    clear_memory(run, run->start ? NULL : run->problem->start, run->start);
    run_equip(run);
    round_theta(run);
    const double derived = take_rate_from_settings(run);
    begin_warmup(run);
    ending_take_first_loss(run);
    ending_restart(run);
    auto_rate_watch(run, derived);
    run_forget_changes(run, 0);
    auto_rate_rehearse(run);
    record(run, SETTING_BIT(SETTING_LR), false);
    if (run->history) {
        history_free(run->history);
        run->history = history_new(run->problem->dimension);
    }
    sampling_record(run);
    if (run->history && !run->online) {
        checkpoint_begin(run);
    }
}

static void move_to_problem(Run *run, Problem *problem) {
    Progress *progress = &run->progress;
    g_autoptr(Problem) old = problem_ref(run->problem);
    g_auto(Doubles) coefficients = doubles_new(old->coefficient_count);
    problem_to_coefficients(old, run_theta(run), coefficients);
    if (problem->rows != old->rows) {
        progress->epochs_before += (double)run->counters.rows_seen / (double)old->rows -
                                   (double)run->counters.rows_seen / (double)problem->rows;
        progress->place = (SamplerPlace){progress->place.epoch + 1, 0};
    }
    run_take_problem(run, problem);
    clear_memory(run, NULL, coefficients);
    if (run->history) {
        history_convert(run->history, old, problem);
    }
}

static void change_in_mid_run(Run *run, Problem *problem, const Settings *settings,
                              SettingMask touched) {
    const SettingMask differs = settings_difference(&run->settings, settings);
    const bool new_problem = problem != run->problem;
    const double rate_in_force = run_full_rate(run);
    run->settings = *settings;
    if (new_problem) {
        move_to_problem(run, problem);
    } else if (touched & SETTING_BIT(SETTING_OPTIMIZER)) {
        clear_memory(run, run_theta(run), NULL);
    }
    if (differs & (SETTING_BIT(SETTING_BATCH) | SETTING_BIT(SETTING_PRECISION))) {
        run->counters.has_gradient = false;
    }
    run->counters.stuck = false;
    run_equip(run);
    round_theta(run);
    if (isnan(settings_number(settings, SETTING_LR)) && (new_problem || (touched & RATE_KEYS))) {
        touched |= SETTING_BIT(SETTING_LR);
    }
    double derived = NAN;
    if (touched & SETTING_BIT(SETTING_LR)) {
        derived = take_rate_from_settings(run);
    } else if (touched & SCHEDULE_KEYS) {
        restart_schedule(run, isnan(rate_in_force) ? run->counters.schedule.base : rate_in_force);
    }
    if (touched & SETTING_BIT(SETTING_WARMUP)) {
        begin_warmup(run);
    }
    if (new_problem && !run->online) {
        ending_take_first_loss(run);
    }
    if (differs & SETTING_BIT(SETTING_PRECISION) && !run->online) {
        run->progress.loss_step = UINT64_MAX;
    }
    ending_restart(run);
    auto_rate_watch(run, derived);
    record(run, touched, false);
    sampling_record(run);
    checkpoint_take(run, true);
}

void run_change(Run *run, Problem *problem, const Settings *settings, SettingMask touched) {
    touched |= settings_difference(&run->settings, settings);
    touched &= ~SETTING_BIT(SETTING_SPEED);
    if (touched == 0 && problem == run->problem) {
        run->settings = *settings;
    } else if (run->counters.step > 0) {
        change_in_mid_run(run, problem, settings, touched);
    } else {
        run_take_problem(run, problem);
        run->settings = *settings;
        run_begin(run);
    }
}
