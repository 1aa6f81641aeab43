#include "advice/outlook.h"

#include "problem/evaluate/evaluate.h"
#include "run/plan.h"

#include <math.h>

enum { FARTHEST = 2000, NEAREST = 32, FIRST_STEPS = 24, STRETCHES = 4, LOOKS = 48 };
static const double AFFORDABLE_WORK = 2e8;

uint64_t outlook_horizon(const Run *run) {
    const Problem *problem = run_problem(run);
    const Plan plan = plan_of(problem, run_settings(run));
    const double step = plan_step_work(&plan, problem);
    const double left = AFFORDABLE_WORK - (FIRST_STEPS + LOOKS) * evaluate_work(problem, 0);
    // Small batches need several epochs to show anything.
    const double wanted = FARTHEST * sqrt((double)problem->rows / (double)plan.batch_high);
    const double steps = fmin(left / step, fmin(wanted, 10 * FARTHEST));
    return steps < NEAREST ? 0 : (uint64_t)steps;
}

static Run *changed_twin(const Run *run, const SettingChange *change, bool again, const Job *job) {
    Problem *known = run_problem(run);
    Settings settings = *run_settings(run);
    const SettingMask touched = change ? settings_change(&settings, change) : 0;
    g_autoptr(Problem) problem = settings_problem(&settings, &known->task, known, job, NULL);
    if (!problem || again) {
        return problem ? run_new_unrecorded(problem, &settings, run_start(run)) : NULL;
    }
    Run *twin = run_twin(run);
    run_change(twin, problem, &settings, touched);
    return twin;
}

// A noisy run at a set rate may dip under the tolerance by luck, which says nothing of the rate.
static RunUntil stopping_rule(const Run *twin) {
    const Settings *settings = run_settings(twin);
    const bool lucky = !plan_of(run_problem(twin), settings).full && !isnan(run_rate(twin)) &&
                       !isnan(settings_number(settings, SETTING_LR));
    return lucky ? UNTIL_DIVERGED : UNTIL_ENDED;
}

static bool has_ended(Run *twin) {
    const RunState state = run_glance(twin).state;
    return state == RUN_CONVERGED || state == RUN_DIVERGED || state == RUN_DEGENERATE;
}

// Takes the first steps one by one.
static double share_of_turns(Run *twin) {
    const size_t dimension = run_problem(twin)->dimension;
    g_auto(Matrix) moves = matrix_new(2, dimension);
    double loss = run_status(twin).loss, turns = 0;
    for (size_t i = 0; i < FIRST_STEPS && !has_ended(twin); i++) {
        double *move = matrix_row(&moves, i % 2);
        vector_copy(move, run_theta(twin), dimension);
        run_advance(twin, 1, stopping_rule(twin), NULL);
        vector_add(move, -1, run_theta(twin), dimension);
        const double next = run_status(twin).loss;
        turns += next > loss || vector_dot(move, matrix_row(&moves, 1 - i % 2), dimension) < 0;
        loss = next;
    }
    return turns / FIRST_STEPS;
}

// Returns the mean loss over a stretch of steps, and leaves the mean point in `centre`.
static double go_on(Run *twin, uint64_t steps, double *centre, const Job *job) {
    enum { COUNT = LOOKS / STRETCHES };
    const size_t dimension = run_problem(twin)->dimension;
    double mean = 0;
    vector_zero(centre, dimension);
    for (size_t i = 0; i < COUNT && !has_ended(twin); i++) {
        run_advance(twin, steps / COUNT | 1, stopping_rule(twin), job);
        mean += run_status(twin).loss / COUNT;
        vector_add(centre, 1.0 / COUNT, run_theta(twin), dimension);
    }
    return mean;
}

Outlook outlook_of(const Run *run, const SettingChange *change, bool again, const Job *job) {
    Outlook outlook = {.steps_to_go = NAN, .excess = NAN};
    const uint64_t stretch = outlook_horizon(run) / STRETCHES;
    g_autoptr(Run) twin = stretch ? changed_twin(run, change, again, job) : NULL;
    if (!twin) {
        return outlook;
    }
    const Problem *problem = run_problem(twin);
    const uint64_t first_step = run_step(twin);
    const double tolerance = run_status(twin).tolerance;
    outlook.turns = share_of_turns(twin);
    g_auto(Doubles) centre = doubles_new(problem->dimension);
    double earlier = NAN, later = NAN;
    for (int i = 0; i < STRETCHES && !has_ended(twin) && !(outlook.excess <= tolerance); i++) {
        earlier = later;
        later = go_on(twin, stretch, centre, job);
        outlook.excess = has_ended(twin) ? NAN : run_excess_at(twin, later);
    }
    const RunStatus status = run_status(twin);
    const double taken = (double)(status.step - first_step);
    if (status.state == RUN_DIVERGED) {
        return (Outlook){.diverges = true, .steps_to_go = NAN, .excess = INFINITY};
    }
    if (status.state == RUN_DEGENERATE) {
        return outlook;
    }
    if (has_ended(twin) || outlook.excess <= tolerance) {
        return (Outlook){
            .arrives = true, .steps_to_go = taken, .excess = status.excess, .turns = outlook.turns};
    }
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    const double left = later - status.best, fall = log((earlier - status.best) / left);
    // A loss that falls fast also lies above that of its mean point.
    outlook.noise = fall > 1 ? 0 : (later - evaluate_training(evaluator, centre, NULL)) / left;
    if (fall > 0 && outlook.noise < 0.5) {
        const double stride = (taken - FIRST_STEPS) / STRETCHES;
        outlook.steps_to_go = taken + stride * fmax(0, log(status.excess / tolerance)) / fall;
    }
    return outlook;
}

bool outlook_is_better(const Outlook *changed, const Outlook *unchanged) {
    if (unchanged->arrives) {
        return changed->arrives && changed->steps_to_go < 0.7 * unchanged->steps_to_go;
    }
    // One that only hovers is overtaken in the end by one that is on its way.
    const bool is_dead_end = changed->noise > 0.5 && isfinite(unchanged->steps_to_go);
    return changed->arrives || (changed->excess < 0.5 * unchanged->excess && !is_dead_end);
}
