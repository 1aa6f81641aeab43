#include "tune/outlook.h"

#include "problem/evaluate.h"
#include "run/plan.h"

#include <math.h>

enum { FARTHEST = 2000, NEAREST = 32, FIRST_STEPS = 24, LOOKS = 48 };
static const double AFFORDABLE_WORK = 2e8;

uint64_t outlook_horizon(const Run *run) {
    const Problem *problem = run_problem(run);
    const Plan plan = plan_of(problem, run_settings(run));
    const double step = evaluate_work(problem, plan.full ? 0 : plan.batch_high);
    const double left = AFFORDABLE_WORK - (FIRST_STEPS + LOOKS) * evaluate_work(problem, 0);
    // Small batches need several epochs to show anything.
    const double wanted = FARTHEST * sqrt((double)problem->rows / (double)plan.batch_high);
    const double steps = fmin(left / step, fmin(wanted, 10 * FARTHEST));
    return steps < NEAREST ? 0 : (uint64_t)steps;
}

static Run *changed_twin(const Run *run, const char *change, bool again, const Job *job) {
    Problem *known = run_problem(run);
    Settings settings = *run_settings(run);
    SettingMask touched = 0;
    g_auto(GStrv) words = g_strsplit_set(change ? change : "", " =", -1);
    for (size_t i = 0; words[i] && words[i + 1]; i += 2) {
        SettingKey key = SETTING_LR;
        setting_find(words[i], &key, NULL);
        settings_set(&settings, key, words[i + 1], NAN, NULL);
        touched |= SETTING_BIT(key);
    }
    g_autoptr(Problem) problem = settings_problem(&settings, &known->task, known, job, NULL);
    if (!problem || again) {
        return problem ? run_new_unrecorded(problem, &settings, run_start(run)) : NULL;
    }
    Run *twin = run_twin(run);
    run_change(twin, problem, &settings, touched);
    return twin;
}

// Takes the first steps one by one. False if the twin ended.
static bool count_turns(Run *twin, Outlook *outlook) {
    const size_t dimension = run_problem(twin)->dimension;
    g_auto(Matrix) moves = matrix_new(2, dimension);
    double loss = run_status(twin).loss;
    for (size_t i = 0; i < FIRST_STEPS; i++) {
        double *move = matrix_row(&moves, i % 2);
        vector_copy(move, run_theta(twin), dimension);
        if (run_advance(twin, 1, UNTIL_ENDED, NULL)) {
            return false;
        }
        vector_add(move, -1, run_theta(twin), dimension);
        const double next = run_status(twin).loss;
        const bool turned = vector_dot(move, matrix_row(&moves, 1 - i % 2), dimension) < 0;
        outlook->turns += (turned || next > loss) / (double)FIRST_STEPS;
        loss = next;
    }
    return true;
}

// Returns the mean loss over a stretch of steps, and leaves the mean point in `centre`.
static double go_on(Run *twin, uint64_t steps, double *centre, const Job *job) {
    enum { COUNT = LOOKS / 4 };
    const size_t dimension = run_problem(twin)->dimension;
    double mean = 0;
    vector_zero(centre, dimension);
    for (size_t i = 0; i < COUNT; i++) {
        const RunState state = run_glance(twin).state;
        if (state != RUN_CONVERGED && state != RUN_DIVERGED) {
            run_advance(twin, steps / COUNT | 1, UNTIL_ENDED, job);
        }
        mean += run_status(twin).loss / COUNT;
        vector_add(centre, 1.0 / COUNT, run_theta(twin), dimension);
    }
    return mean;
}

Outlook outlook_of(const Run *run, const char *change, bool again, const Job *job) {
    Outlook outlook = {.steps_to_go = NAN, .excess = NAN};
    const uint64_t quarter = outlook_horizon(run) / 4;
    g_autoptr(Run) twin = quarter ? changed_twin(run, change, again, job) : NULL;
    if (!twin) {
        return outlook;
    }
    const Problem *problem = run_problem(twin);
    const uint64_t first_step = run_step(twin);
    g_auto(Doubles) centre = doubles_new(problem->dimension);
    double earlier = NAN, later = NAN;
    for (int i = count_turns(twin, &outlook) ? 0 : 3; i < 4; i++) {
        earlier = later;
        later = go_on(twin, quarter, centre, job);
    }
    const RunStatus status = run_status(twin);
    outlook.diverges = status.state == RUN_DIVERGED;
    outlook.arrives = status.state == RUN_CONVERGED;
    if (outlook.arrives || outlook.diverges) {
        outlook.steps_to_go = outlook.arrives ? (double)(status.step - first_step) : NAN;
        outlook.excess = outlook.arrives ? status.excess : INFINITY;
        return outlook;
    }
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    const double left = later - problem->best;
    outlook.excess = problem_excess(problem, later);
    outlook.noise = (later - evaluate_training(evaluator, centre, NULL)) / left;
    const double pace = log((earlier - problem->best) / left) / (double)quarter;
    if (pace > 0 && outlook.noise < 0.5) {
        outlook.steps_to_go = 3.5 * (double)quarter + log(outlook.excess / status.tolerance) / pace;
    }
    return outlook;
}

bool outlook_is_better(const Outlook *changed, const Outlook *unchanged) {
    if (unchanged->arrives) {
        return changed->arrives && changed->steps_to_go < 0.7 * unchanged->steps_to_go;
    }
    return changed->arrives || changed->excess < 0.5 * unchanged->excess;
}
