#include "run/ending.h"

#include <math.h>

// A run is long enough to have stalled after twice this many steps.
enum { HALF_OF_A_LONG_RUN = 5000, CHECKS_IN_HALF = 50 };

void ending_take_first_loss(Run *run) {
    Progress *progress = &run->progress;
    progress->loss = progress->first_loss = evaluate_training(run->evaluator, run_theta(run), NULL);
    progress->loss_step = run->counters.step;
    progress->sample_lowest = progress->sample_highest = progress->loss;
    progress->scale = excess_scale(run->problem, progress->first_loss);
    progress->target_step = progress->target_epoch = NAN;
}

void ending_restart(Run *run) {
    Progress *progress = &run->progress;
    progress->ceiling = plan_ceiling(&run->plan, run->problem, progress->first_loss);
    const uint64_t every = run->plan.check_every;
    progress->next_check = (run->counters.step / every + 1) * every;
    progress->change_step = progress->good_step = run->counters.step;
    progress->next_stall_check =
        run->online ? UINT64_MAX
                    : run->counters.step + MAX(HALF_OF_A_LONG_RUN, CHECKS_IN_HALF * every);
    progress->lowest = progress->lowest_before = progress->good_loss = INFINITY;
    progress->end = ending_has_diverged(run, run_take_loss(run)) ? RUN_DIVERGED : RUN_PAUSED;
    ending_note_loss(run);
}

// Where the best is zero, excess is in units of 1e-12 baselines, and a thousandth of one is too
// much to ask. The usual target is then a millionth of the baseline.
double ending_target(const Run *run) {
    const bool is_exact = excess_scale_finds_exact(run->progress.scale, run->best);
    return is_exact ? 1e6 : RUN_TARGET;
}

double run_loss_at_excess(const Run *run, double excess) {
    return loss_at_excess(excess, run->best, run->progress.scale);
}

static double target_loss(const Run *run) {
    return isnan(run->aim) ? run_loss_at_excess(run, ending_target(run)) : run->aim;
}

static double excess_at(const Run *run, double loss) {
    return excess_of(loss, run->best, run->progress.scale);
}

static bool best_is_trusted(const Run *run, double loss) {
    return run->problem->convex ? !isnan(run->best) : excess_at(run, loss) > -BELOW_BEST;
}

double ending_best(const Run *run, double loss) {
    const double lowest = fmin(loss, run->progress.lowest);
    return best_is_trusted(run, lowest) || isnan(run->best) || !isfinite(lowest) ? run->best
                                                                                 : lowest;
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
    if (until == UNTIL_ENDED) {
        const double converged = run_loss_at_excess(run, run->plan.tolerance);
        band.low = isnan(converged) ? INFINITY : fmax(band.low, nextafter(converged, INFINITY));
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

// Whether the gradient, and the step that comes next, are both as good as zero.
static bool is_at_rest(Run *run, double loss) {
    const Problem *problem = run->problem;
    const size_t dimension = problem->dimension;
    double *gradient = run->evaluator->point_gradient;
    evaluate_training(run->evaluator, run_theta(run), gradient);
    const double length = 1 + vector_norm(run_theta(run), dimension);
    const double height =
        (fabs(loss) + run->progress.scale.baseline) / problem->coordinates.loss_unit;
    if (!(vector_norm(gradient, dimension) * length <= 1e-8 * height)) {
        return false;
    }
    g_autoptr(Run) ahead = run_twin(run);
    run_iterate(ahead, run_next_batch(ahead), 1);
    double *move = run_vector(ahead, VECTOR_THETA);
    vector_add(move, -1, run_theta(run), dimension);
    return vector_norm(move, dimension) <= 1e-10 * length;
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
    return excess_at(run, next) > ending_target(run);
}

bool ending_has_converged(Run *run, double loss) {
    const double first = run->progress.first_loss;
    const bool is_endless = !problem_optimum(run->problem) && run->best == 0;
    if (run->online || is_endless ||
        loss > first + 1e-13 * fabs(first) + 1e-25 * run->progress.scale.baseline) {
        return false;
    }
    return best_is_trusted(run, loss)
               ? excess_at(run, loss) <= run->plan.tolerance && !will_overshoot(run)
               : is_at_rest(run, loss);
}

void ending_note_loss(Run *run) {
    Progress *progress = &run->progress;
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
    const double left = best_is_trusted(run, before) ? before - run->best
                                                     : 1e-8 * fabs(progress->first_loss - before);
    // While `lr auto` is still finding its rate, a new low may be on its way.
    const bool rate_moved = run->counters.schedule.base != progress->stall_rate &&
                            progress->watch.next_look != UINT64_MAX && run->problem->convex;
    progress->lowest_before = progress->lowest;
    progress->stall_rate = run->counters.schedule.base;
    progress->next_stall_check += run->counters.step - progress->change_step;
    return isfinite(before) && fall <= 0.01 * left && !rate_moved;
}
