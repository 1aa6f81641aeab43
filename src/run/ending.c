#include "run/ending.h"

#include <math.h>

// A run is long enough to have stalled after twice this many steps.
enum { HALF_OF_A_LONG_RUN = 5000, CHECKS_IN_HALF = 50 };

void ending_take_first_loss(Run *run) {
    Progress *progress = &run->progress;
    progress->loss = progress->first_loss = evaluate_training(run->evaluator, run_theta(run), NULL);
    progress->loss_step = progress->step;
    progress->sample_lowest = progress->sample_highest = progress->loss;
    progress->baseline = problem_baseline(run->problem, progress->first_loss);
    progress->yardstick = problem_yardstick(run->problem, progress->baseline);
    progress->target_step = progress->target_epoch = NAN;
}

void ending_restart(Run *run) {
    Progress *progress = &run->progress;
    progress->ceiling = plan_ceiling(&run->plan, run->problem, progress->first_loss);
    const uint64_t every = run->plan.check_every;
    progress->next_check = (progress->step / every + 1) * every;
    progress->change_step = progress->good_step = progress->step;
    progress->next_stall_check = progress->step + MAX(HALF_OF_A_LONG_RUN, CHECKS_IN_HALF * every);
    progress->lowest = progress->lowest_before = progress->good_loss = INFINITY;
    progress->end = ending_has_diverged(run, run_take_loss(run)) ? RUN_DIVERGED : RUN_PAUSED;
    ending_note_loss(run);
}

// Where the best is zero, excess is in units of 1e-12 baselines, and a thousandth of one is too
// much to ask. The usual target is then a millionth of the baseline.
double ending_target(const Run *run) {
    const bool is_exact = yardstick_finds_exact(run->progress.yardstick, run->problem->best);
    return !isnan(run->target) ? run->target : is_exact ? 1e6 : RUN_TARGET;
}

static double excess_at(const Run *run, double loss) {
    return excess_of(loss, run->problem->best, run->progress.yardstick);
}

static bool best_is_trusted(const Run *run, double loss) {
    return run->problem->convex ? !isnan(run->problem->best) : excess_at(run, loss) > -BELOW_BEST;
}

double ending_best(const Run *run, double loss) {
    const double lowest = fmin(loss, run->progress.lowest);
    return best_is_trusted(run, lowest) || isnan(run->problem->best) || !isfinite(lowest)
               ? run->problem->best
               : lowest;
}

LossBand ending_quiet_band(const Run *run, RunUntil until) {
    const Progress *progress = &run->progress;
    const double best = run->problem->best;
    LossBand band = {-progress->ceiling, progress->ceiling};
    if (isnan(best)) {
        return (LossBand){until == UNTIL_ENDED ? INFINITY : band.low, band.high};
    }
    // Each edge errs towards a needless look.
    const double target = loss_at_excess(ending_target(run), best, progress->yardstick);
    if (isnan(progress->target_step)) {
        band.low = nextafter(target, INFINITY);
    } else {
        band.high = nextafter(target, -INFINITY);
    }
    if (until == UNTIL_ENDED) {
        const double converged = loss_at_excess(run->plan.tolerance, best, progress->yardstick);
        band.low = fmax(band.low, nextafter(converged, INFINITY));
    }
    return band;
}

void run_aim(Run *run, double target, uint64_t steps) {
    run->target = target;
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
    const double height = (fabs(loss) + run->progress.baseline) / problem->core->loss_unit;
    if (!(vector_norm(gradient, dimension) * length <= 1e-8 * height)) {
        return false;
    }
    g_autoptr(Run) ahead = run_twin(run);
    run_one_step(ahead);
    double *move = run_vector(ahead, VECTOR_THETA);
    vector_add(move, -1, run_theta(run), dimension);
    return vector_norm(move, dimension) <= 1e-10 * length;
}

// In a round bowl momentum lands on the optimum at once, and flies out the other side.
static bool flies_on(Run *run) {
    if (!optimizer_reads(settings_optimizer(&run->settings), "momentum") || !run->plan.full ||
        !run->problem->smooth || !isnan(settings_number(&run->settings, SETTING_TOL))) {
        return false;
    }
    g_autoptr(Run) ahead = run_twin(run);
    run_one_step(ahead);
    const double next = evaluate_training(run->evaluator, run_theta(ahead), NULL);
    return excess_at(run, next) > ending_target(run);
}

bool ending_has_converged(Run *run, double loss) {
    const double first = run->progress.first_loss;
    const bool is_endless = !run->problem->optimum && run->problem->best == 0;
    if (run->online || is_endless ||
        loss > first + 1e-13 * fabs(first) + 1e-25 * run->progress.baseline) {
        return false;
    }
    return best_is_trusted(run, loss)
               ? excess_at(run, loss) <= run->plan.tolerance && !flies_on(run)
               : is_at_rest(run, loss);
}

void ending_note_loss(Run *run) {
    Progress *progress = &run->progress;
    progress->lowest = MIN(progress->loss, progress->lowest);
    if (progress->loss < progress->good_loss && !ending_has_diverged(run, progress->loss)) {
        progress->good_loss = progress->loss;
        progress->good_step = progress->step;
    }
    if (!(excess_at(run, progress->loss) <= ending_target(run))) {
        progress->target_step = progress->target_epoch = NAN;
    } else if (isnan(progress->target_step)) {
        progress->target_step = (double)progress->step;
        progress->target_epoch = run_epoch(run);
    }
}

bool ending_has_stalled(Run *run) {
    Progress *progress = &run->progress;
    const double before = progress->lowest_before, fall = before - progress->lowest;
    const double left = best_is_trusted(run, before) ? before - run->problem->best
                                                     : 1e-8 * fabs(progress->first_loss - before);
    // While `lr auto` is still finding its rate, a new low may be on its way.
    const bool rate_moved = progress->schedule.base != progress->stall_rate &&
                            progress->watch.next_look != UINT64_MAX && run->problem->convex;
    progress->lowest_before = progress->lowest;
    progress->stall_rate = progress->schedule.base;
    progress->next_stall_check += progress->step - progress->change_step;
    return isfinite(before) && fall <= 0.01 * left && !rate_moved;
}
