#include "run/ending.h"

#include <math.h>

// A run is long enough to have stalled after twice this many steps.
enum { HALF_OF_A_LONG_RUN = 5000, CHECKS_IN_HALF = 50 };

// Where the reference cannot judge a run, the minimum that the run lies above does.
static void look_below(Run *run) {
    Progress *progress = &run->progress;
    g_auto(Doubles) theta = doubles_new(run->problem->dimension);
    vector_copy(theta, run_theta(run), run->problem->dimension);
    g_auto(Minimum) minimum = minimum_below(run->problem, theta, NULL);
    progress->is_degenerate = minimum.fault && !(minimum.loss >= progress->best);
    progress->limit = progress->is_degenerate ? minimum.loss : NAN;
    progress->best = minimum.fault ? progress->best : fmin(minimum.loss, progress->best);
}

void ending_take_first_loss(Run *run) {
    Progress *progress = &run->progress;
    progress->loss = progress->first_loss = evaluate_training(run->evaluator, run_theta(run), NULL);
    progress->loss_step = run->counters.step;
    progress->sample_lowest = progress->sample_highest = progress->loss;
    progress->scale = excess_scale(run->problem, progress->first_loss);
    progress->target_step = progress->target_epoch = NAN;
    const Reference *reference = problem_known_reference(run->problem);
    progress->best = run->online ? NAN : reference->best;
    progress->limit = reference->limit;
    progress->is_degenerate = !run->online && !reference->theta;
    // A surface with no floor may still have a hollow.
    if (progress->is_degenerate && !run->problem->task.design && isfinite(progress->loss)) {
        look_below(run);
    }
}

void ending_restart(Run *run) {
    Progress *progress = &run->progress;
    progress->ceiling = plan_ceiling(&run->plan, run->problem, progress->first_loss);
    const uint64_t every = run->plan.check_every;
    progress->next_check = (run->counters.step / every + 1) * every;
    progress->change_step = progress->good_step = run->counters.step;
    // No setting can help a degenerate run, so a change earns it no more time.
    if (!progress->is_degenerate || progress->next_stall_check <= run->counters.step) {
        progress->next_stall_check =
            run->online ? UINT64_MAX
                        : run->counters.step + MAX(HALF_OF_A_LONG_RUN, CHECKS_IN_HALF * every);
    }
    progress->has_stalled = false;
    progress->lowest = progress->lowest_before = progress->good_loss = INFINITY;
    progress->end = ending_has_diverged(run, run_take_loss(run)) ? RUN_DIVERGED : RUN_PAUSED;
    ending_note_loss(run);
}

// Where the best is zero, excess is in units of 1e-12 baselines, and a thousandth of one is too
// much to ask. The usual target is then a millionth of the baseline.
double ending_target(const Run *run) {
    const bool is_exact = excess_scale_finds_exact(run->progress.scale, run->progress.best);
    return is_exact ? 1e6 : RUN_TARGET;
}

double run_loss_at_excess(const Run *run, double excess) {
    return loss_at_excess(excess, run->progress.best, run->progress.scale);
}

static double target_loss(const Run *run) {
    const double usual =
        run->progress.is_degenerate ? NAN : run_loss_at_excess(run, ending_target(run));
    return isnan(run->aim) ? usual : run->aim;
}

double run_excess_at(const Run *run, double loss) {
    const Progress *progress = &run->progress;
    return progress->is_degenerate ? NAN : excess_of(loss, progress->best, progress->scale);
}

// The loss under which the run has found something that the search did not.
static double below_best(const Run *run) {
    const Progress *progress = &run->progress;
    const bool can_surprise = !run->problem->convex && !progress->is_degenerate;
    return can_surprise ? 2 * progress->best - run_loss_at_excess(run, BELOW_BEST) : NAN;
}

LossBand ending_quiet_band(const Run *run, RunUntil until) {
    const Progress *progress = &run->progress;
    LossBand band = {-progress->ceiling, progress->ceiling};
    // Each edge errs towards a needless look.
    if (isnan(progress->target_step)) {
        band.low = fmax(band.low, nextafter(target_loss(run), INFINITY));
    } else {
        band.high = nextafter(target_loss(run), -INFINITY);
    }
    band.low = fmax(band.low, below_best(run));
    if (until == UNTIL_ENDED) {
        const double lowest = progress->is_degenerate ? progress->limit : progress->best;
        band.low =
            fmax(band.low,
                 nextafter(loss_at_excess(run->plan.tolerance, lowest, progress->scale), INFINITY));
    }
    return band;
}

void run_aim(Run *run, double loss, uint64_t steps) {
    run->aim = loss;
    run->plan.check_every = run->progress.next_check = steps;
    run->progress.target_step = run->progress.target_epoch = NAN;
    ending_note_loss(run);
}

bool ending_has_diverged(const Run *run, double loss) {
    return !(fabs(loss) < run->progress.ceiling);
}

// In a round bowl momentum lands on the optimum at once, and flies out the other side.
static bool will_overshoot(Run *run) {
    if (!optimizer_reads(settings_optimizer(&run->settings), "momentum") || !run->plan.full ||
        !run->problem->smooth || !isnan(settings_number(&run->settings, SETTING_TOL))) {
        return false;
    }
    g_autoptr(Run) ahead = run_twin(run);
    run_iterate(ahead, run_next_batch(ahead), 1);
    const double next = evaluate_training(run->evaluator, run_theta(ahead), NULL);
    return run_excess_at(run, next) > ending_target(run);
}

static bool is_within_tolerance(const Run *run, double loss, double lowest) {
    return excess_of(loss, lowest, run->progress.scale) <= run->plan.tolerance;
}

bool ending_has_converged(Run *run, double loss) {
    const Progress *progress = &run->progress;
    const double first = progress->first_loss;
    const bool has_risen = loss > first + 1e-13 * fabs(first) + 1e-25 * progress->scale.baseline;
    return !progress->is_degenerate && !has_risen && !(loss < below_best(run)) &&
           is_within_tolerance(run, loss, progress->best) && !will_overshoot(run);
}

RunState ending_find(Run *run) {
    const Progress *progress = &run->progress;
    const bool has_stalled = progress->has_stalled;
    const double loss = progress->loss_step == run->counters.step ? progress->loss : NAN;
    if (progress->is_degenerate &&
        (has_stalled || is_within_tolerance(run, loss, progress->limit))) {
        return RUN_DEGENERATE;
    }
    return ending_has_converged(run, loss) ? RUN_CONVERGED : has_stalled ? RUN_STALLED : RUN_PAUSED;
}

void ending_note_loss(Run *run) {
    Progress *progress = &run->progress;
    if (progress->loss < below_best(run)) {
        look_below(run);
    }
    progress->lowest = MIN(progress->loss, progress->lowest);
    if (progress->loss < progress->good_loss && !ending_has_diverged(run, progress->loss)) {
        progress->good_loss = progress->loss;
        progress->good_step = run->counters.step;
    }
    if (!(progress->loss <= target_loss(run))) {
        progress->target_step = progress->target_epoch = NAN;
    } else if (isnan(progress->target_step)) {
        progress->target_step = (double)run->counters.step;
        progress->target_epoch = run_epoch(run);
    }
}

bool ending_has_stalled(Run *run) {
    Progress *progress = &run->progress;
    const double before = progress->lowest_before, fall = before - progress->lowest;
    if (progress->is_degenerate && !run->problem->convex) {
        look_below(run);
    }
    // While `lr auto` is still finding its rate, a new low may be on its way.
    const bool rate_moved = run->counters.schedule.base != progress->stall_rate &&
                            progress->watch.next_look != UINT64_MAX && run->problem->convex;
    progress->lowest_before = progress->lowest;
    progress->stall_rate = run->counters.schedule.base;
    progress->next_stall_check += run->counters.step - progress->change_step;
    return progress->is_degenerate ||
           (isfinite(before) && fall <= 0.01 * (before - progress->best) && !rate_moved);
}
