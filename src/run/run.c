#include "optim/lbfgs.h"
#include "problem/evaluate/curvature.h"
#include "problem/evaluate/row_set.h"
#include "run/state.h"

#include <math.h>

const char *run_state_name(RunState state) {
    static const char *const names[] = {"ready",   "running",    "paused",  "converged",
                                        "stalled", "unfinished", "diverged"};
    return names[state];
}

Run *run_blank(Problem *problem, const Settings *settings, const double *start) {
    Run *run = g_new0(Run, 1);
    run->problem = problem_ref(problem);
    run->settings = *settings;
    run->kernels = ISA_PICK(step_kernels);
    run->steepest = NAN;
    run->target = NAN;
    run->start = g_memdup2(start, problem->coefficient_count * sizeof *start);
    run->changes = g_array_new(FALSE, FALSE, sizeof(RunChange));
    return run;
}

Run *run_new(Problem *problem, const Settings *settings, const double *start) {
    Run *run = run_blank(problem, settings, start);
    run->history = history_new(problem->dimension);
    run_begin(run);
    return run;
}

Run *run_new_unrecorded(Problem *problem, const Settings *settings, const double *start) {
    Run *run = run_blank(problem, settings, start);
    run_begin(run);
    return run;
}

Run *run_twin(const Run *run) {
    Run *twin = run_blank(run->problem, &run->settings, run->start);
    twin->progress = run->progress;
    twin->vectors = matrix_copy(&run->vectors);
    g_array_append_vals(twin->changes, run->changes->data, run->changes->len);
    for (size_t i = 0; i < twin->changes->len; i++) {
        problem_ref(run_change_at(twin, i)->problem);
    }
    twin->progress.next_sample = UINT64_MAX;
    run_equip(twin);
    twin->steepest = run->steepest;
    return twin;
}

Matrix run_new_vectors(const Run *run) {
    const bool searches = settings_optimizer(&run->settings)->step_kind == STEP_SEARCHED;
    return matrix_new(VECTOR_MEMORY + (searches ? LBFGS_MEMORY_ROWS : MOST_MEMORY),
                      run->problem->dimension);
}

static void unequip(Run *run) {
    g_clear_pointer(&run->evaluator, evaluator_free);
    sampler_clear(&run->sampler);
    if (run->rounded) {
        row_set_clear(run->rounded);
        g_clear_pointer(&run->rounded, g_free);
    }
    matrix_clear(&run->whitening);
}

void run_equip(Run *run) {
    const Problem *problem = run->problem;
    unequip(run);
    run->plan =
        run->online ? plan_of_stream(problem, &run->settings) : plan_of(problem, &run->settings);
    run->evaluator = evaluator_new(problem);
    run->sampler =
        run->online ? (Sampler){0} : sampler_new(&run->plan, problem->rows, run->progress.place);
    run->rows = &problem->core->training;
    run->data_overflows = 0;
    if (run->plan.precision && problem->task.design) {
        run->rows = run->rounded = g_new(RowSet, 1);
        *run->rounded = row_set_rounded(problem, run->plan.precision, &run->data_overflows);
    }
    if (run->plan.code == OPTIMIZER_auto) {
        run->whitening = curvature_whitening(problem, problem->start);
    }
    run->reported_step = UINT64_MAX;
}

void run_free(Run *run) {
    unequip(run);
    matrix_clear(&run->vectors);
    run_forget_changes(run, 0);
    g_array_unref(run->changes);
    g_clear_pointer(&run->history, history_free);
    g_clear_pointer(&run->checkpoints, g_ptr_array_unref);
    g_clear_pointer(&run->online, online_free);
    g_free(run->start);
    problem_unref(run->problem);
    g_free(run);
}

Problem *run_problem(const Run *run) {
    return run->problem;
}

const Settings *run_settings(const Run *run) {
    return &run->settings;
}

uint64_t run_step(const Run *run) {
    return run->progress.step;
}

double run_epoch(const Run *run) {
    return run->progress.epochs_before +
           (double)run->progress.rows_seen / (double)run->problem->rows;
}

const double *run_theta(const Run *run) {
    return run_vector(run, VECTOR_THETA);
}

double run_rate(const Run *run) {
    return run->plan.code == OPTIMIZER_auto ? NAN : run->kernels->rate(run, true);
}

const History *run_history(const Run *run) {
    return run->history;
}

const double *run_start(const Run *run) {
    return run->start;
}
