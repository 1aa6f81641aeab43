#include "run/auto_rate.h"

#include "base/number.h"
#include "problem/evaluate/curvature.h"
#include "run/rehearsal.h"
#include "run/state.h"

#include <math.h>

enum { LOOKS_IN_WINDOW = 12, FIRST_SPACING = 3, STREAM_HALVINGS = 10 };

// Few digits, so that the rate which is shown is the one in force.
static double rounded(double rate, int digits) {
    return number_rounded(CLAMP(rate, 1e-300, 1e300), digits);
}

double auto_rate_limit(const Settings *settings, double steepest) {
    const Optimizer *optimizer = settings_optimizer(settings);
    return optimizer->stability
               ? optimizer->stability(settings_number(settings, SETTING_MOMENTUM)) / steepest
               : NAN;
}

// How many steps' worth of a steady gradient the optimizer takes at once.
static double momentum_gain(const Settings *settings) {
    const bool has_momentum = optimizer_reads(settings_optimizer(settings), "momentum");
    return has_momentum ? 1 / (1 - settings_number(settings, SETTING_MOMENTUM)) : 1;
}

// Whether the curvature can be greater on the way than where it was measured.
static bool curvature_may_grow(const Problem *problem) {
    return !problem->convex || (problem->task.loss && !problem->task.loss->kind);
}

// One over the steepest curvature, which a small batch can make steeper. Momentum adds up many
// steps, so noise and kinks count for that much more.
static double gradient_rate(const Problem *problem, const Settings *settings, const Plan *plan,
                            const double *theta) {
    const double gain = momentum_gain(settings);
    double curvature = curvature_ahead(problem, theta);
    if (!(curvature > 0 && isfinite(curvature))) {
        return 0.1 / gain;
    }
    if (!plan->full) {
        const double rows = (double)problem->rows, batch = (double)plan->batch_low;
        const double noise = (rows - batch) / (batch * (rows - 1));
        curvature *= 1 + gain * noise * curvature_of_one_row(problem);
        curvature *= problem->options.sum ? (double)plan->batch_high / rows : 1;
    }
    if (!problem->loss_shape.smooth) {
        curvature *= sqrt(gain);
    } else if (curvature_may_grow(problem) && gain > 1) {
        curvature *= 1.5;
    }
    return 1 / curvature;
}

// The farthest that a parameter has to go.
static double distance_ahead(const Problem *problem, const double *theta) {
    g_auto(Doubles) way = doubles_new(problem->dimension);
    double distance = curvature_way_ahead(problem, theta, way);
    for (size_t k = 0; k < problem->dimension; k++) {
        distance = fmax(distance, 1e-6 * fabs(theta[k] + way[k]));
    }
    return distance > 0 ? distance : 1;
}

double auto_rate(const Problem *problem, const Settings *settings, const Plan *plan,
                 const double *theta) {
    const Optimizer *optimizer = settings_optimizer(settings);
    if (optimizer->step_kind == STEP_SEARCHED) {
        return 1;
    }
    const double normalised = optimizer->usual_rate * distance_ahead(problem, theta);
    if (optimizer->step_kind == STEP_NORMALISED) {
        return rounded(normalised, 2);
    }
    const double rate = gradient_rate(problem, settings, plan, theta);
    return rounded(optimizer->step_kind == STEP_MIXED ? fmin(rate, normalised)
                                                      : optimizer->usual_rate * rate,
                   2);
}

static bool follows_curvature(const Run *run) {
    return curvature_may_grow(run->problem) &&
           settings_optimizer(&run->settings)->step_kind == STEP_GRADIENT;
}

static bool needs_watching(const Run *run) {
    const Schedule *schedule = &run->counters.schedule;
    const StepKind kind = settings_optimizer(&run->settings)->step_kind;
    if (!isnan(settings_number(&run->settings, SETTING_LR)) || kind == STEP_SEARCHED ||
        schedule_decays(schedule) || schedule->code == SCHEDULE_plateau) {
        return false;
    }
    // The mean of a hidden iterate smooths its noise away.
    const bool noisy = !run->plan.full && run->plan.code != OPTIMIZER_asgd;
    return noisy || !run->problem->smooth || kind != STEP_GRADIENT ||
           curvature_may_grow(run->problem);
}

static void begin_window(Run *run, double growth) {
    RateWatch *watch = &run->progress.watch;
    // Odd, so that the looks see both sides of a bounce.
    watch->spacing = (uint64_t)ceil((double)watch->spacing * growth) | 1;
    watch->next_look = run->counters.step + watch->spacing;
    watch->looks = 0;
    watch->loss_sum = 0;
    watch->lowest = INFINITY;
    vector_zero(run_vector(run, VECTOR_THETA_SUM), run->problem->dimension);
}

// A stream's rate is halved once it has had time to settle, and again each time the steps double.
// That stops in the end, so that it can still follow a source that drifts.
static void plan_halvings(Run *run) {
    const StepKind kind = settings_optimizer(&run->settings)->step_kind;
    const double pull = run->counters.schedule.base * momentum_gain(&run->settings) *
                        curvature_at(run->problem, run_theta(run)).flattest;
    const double settling = kind == STEP_GRADIENT && pull > 0 ? 4 / pull : 1000;
    RateWatch *watch = &run->progress.watch;
    watch->spacing = (uint64_t)CLAMP(settling, 100, 1e12);
    watch->next_look = run->counters.step + watch->spacing;
}

static void halve_in_stream(Run *run) {
    RateWatch *watch = &run->progress.watch;
    run_adjust_rate(run, rounded(run->counters.schedule.base / 2, 3));
    watch->spacing *= 2;
    watch->next_look =
        ++watch->looks < STREAM_HALVINGS ? run->counters.step + watch->spacing : UINT64_MAX;
}

// Taking the curvature costs about as many passes as there are parameters.
static uint64_t first_spacing(const Run *run) {
    const uint64_t affordable = follows_curvature(run) ? run->problem->dimension / 4 : 0;
    return MAX(MAX(FIRST_SPACING, affordable), run->plan.check_every / 512);
}

void auto_rate_watch(Run *run, double derived) {
    Progress *progress = &run->progress;
    RateWatch *watch = &progress->watch;
    *watch = (RateWatch){.next_look = UINT64_MAX,
                         .spacing = first_spacing(run),
                         .last_mean = INFINITY,
                         .derived = isnan(derived) ? watch->derived : derived};
    if (!needs_watching(run)) {
        return;
    }
    if (run->online) {
        plan_halvings(run);
        return;
    }
    begin_window(run, 1);
    watch->next_look = MAX(watch->next_look, schedule_warm_step(&run->counters.schedule));
}

void auto_rate_rehearse(Run *run) {
    if (isnan(settings_number(&run->settings, SETTING_LR)) && follows_curvature(run) &&
        run->problem->task.design && problem_optimum(run->problem) && !run->online) {
        Schedule *schedule = &run->counters.schedule;
        schedule->base = rounded(schedule->base * rehearsal_safe_share(run), 2);
    }
}

// Bouncing shows as a mean loss well above the loss at the mean point.
static bool only_bounces(Run *run) {
    RateWatch *watch = &run->progress.watch;
    double *centre = run_vector(run, VECTOR_THETA_SUM);
    for (size_t k = 0; k < run->problem->dimension; k++) {
        centre[k] /= LOOKS_IN_WINDOW;
    }
    const double mean = watch->loss_sum / LOOKS_IN_WINDOW, gained = watch->last_mean - mean;
    // Off a lopsided kink, the mean point lies far up the gentler side itself.
    const double lowest =
        run->plan.full && !run->problem->loss_shape.smooth ? watch->lowest : INFINITY;
    const double noise = mean - fmin(lowest, evaluate_training(run->evaluator, centre, NULL));
    watch->last_mean = mean;
    const double left =
        run->problem->convex ? mean - fmin(run->progress.best, run->progress.limit) : 0;
    return noise > 2 * gained && noise > 1e-13 * fabs(mean) && !(noise < 0.5 * left);
}

static void end_window(Run *run) {
    RateWatch *watch = &run->progress.watch;
    const double rate = run->counters.schedule.base;
    const bool bounces = only_bounces(run);
    double factor = bounces ? 0.5 : 1;
    if (follows_curvature(run)) {
        const double derived = auto_rate(run->problem, &run->settings, &run->plan, run_theta(run));
        if (derived < 0.7 * watch->derived || (derived > 2 * watch->derived && !bounces)) {
            const double change = fmin(derived / watch->derived, 4);
            factor *= change;
            watch->derived *= change;
        }
    }
    if (factor != 1) {
        run_adjust_rate(run, rounded(rate * factor, 3));
    }
    // Noise takes longer to show at a lower rate; a bounce does not.
    begin_window(run, !bounces ? 1.1 : run->plan.full ? 0.8 : 1.4);
}

void auto_rate_look(Run *run) {
    if (run->online) {
        halve_in_stream(run);
        return;
    }
    RateWatch *watch = &run->progress.watch;
    const double loss = run_take_loss(run);
    watch->loss_sum += loss;
    watch->lowest = fmin(watch->lowest, loss);
    vector_add(run_vector(run, VECTOR_THETA_SUM), 1, run_theta(run), run->problem->dimension);
    watch->next_look += watch->spacing;
    if (++watch->looks == LOOKS_IN_WINDOW) {
        end_window(run);
    }
}
