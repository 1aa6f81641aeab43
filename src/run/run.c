#include "problem/evaluate/row_set.h"
#include "run/state.h"

#include <math.h>

const char *run_state_name(RunState state) {
    static const char *const names[] = {"ready",   "running",    "paused",   "converged",
                                        "stalled", "unfinished", "diverged", "degenerate"};
    return names[state];
}

Run *run_blank(Problem *problem, const Settings *settings, const double *start) {
    Run *run = g_new0(Run, 1);
    run->problem = problem_ref(problem);
    run->settings = *settings;
    run->aim = NAN;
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
    twin->counters = run->counters;
    twin->progress = run->progress;
    twin->vectors = matrix_copy(&run->vectors);
    run_copy_changes(twin, run, MAX(run->changes->len, 1) - 1, run->changes->len);
    twin->progress.next_sample = UINT64_MAX;
    run_equip(twin);
    twin->steepest = run->steepest;
    return twin;
}

static void drop_workspace(Run *run) {
    if (run->workspace) {
        run->plan.optimizer->method->workspace_free(g_steal_pointer(&run->workspace));
    }
}

static void drop_rounded_rows(Run *run) {
    if (run->rounded) {
        row_set_clear(run->rounded);
        g_clear_pointer(&run->rounded, g_free);
    }
}

static void round_rows(Run *run) {
    drop_rounded_rows(run);
    run->rows = &run->problem->training;
    run->data_overflows = 0;
    if (run->plan.precision && run->problem->task.design) {
        run->rows = run->rounded = g_new(RowSet, 1);
        *run->rounded = row_set_rounded(run->problem, run->plan.precision, &run->data_overflows);
    }
}

static bool deals_alike(const Plan *a, const Plan *b) {
    return a->full == b->full && a->batch_high == b->batch_high && a->shuffle == b->shuffle &&
           a->seed == b->seed && a->optimizer == b->optimizer;
}

void run_equip(Run *run) {
    const Problem *problem = run->problem;
    problem_reference(problem, NULL);
    const Plan old = run->plan,
               plan = (run->online ? plan_of_stream : plan_of)(problem, &run->settings);
    const Method *method = plan.optimizer->method;
    const bool is_new = !run->evaluator;
    if (is_new || method != old.optimizer->method) {
        drop_workspace(run);
        run->workspace = method->workspace_new ? method->workspace_new(problem) : NULL;
    }
    run->plan = plan;
    if (is_new) {
        run->evaluator = evaluator_new(problem);
        run->steepest = NAN;
    }
    if (is_new || plan.precision != old.precision) {
        round_rows(run);
    }
    if (!run->online && (is_new || !deals_alike(&plan, &old) || run->counters.step == 0)) {
        sampler_clear(&run->sampler);
        run->sampler = sampler_new(&plan, problem->rows, run->progress.place);
    }
    run->reported_step = UINT64_MAX;
}

void run_take_problem(Run *run, Problem *problem) {
    if (problem != run->problem) {
        g_clear_pointer(&run->evaluator, evaluator_free);
        problem_unref(run->problem);
        run->problem = problem_ref(problem);
    }
}

void run_free(Run *run) {
    drop_workspace(run);
    drop_rounded_rows(run);
    g_clear_pointer(&run->evaluator, evaluator_free);
    sampler_clear(&run->sampler);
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
    return run->counters.step;
}

double run_epoch(const Run *run) {
    return run->progress.epochs_before +
           (double)run->counters.rows_seen / (double)run->problem->rows;
}

const double *run_theta(const Run *run) {
    return run_vector(run, VECTOR_THETA);
}

static double rate_under(const Run *run, const Schedule *schedule) {
    const Clock clock = {run->counters.step, run->counters.rows_seen, run->problem->rows};
    return run->plan.optimizer->step_kind == STEP_SEARCHED
               ? NAN
               : ISA_PICK(rule_kernels)->rate(schedule, clock);
}

double run_rate(const Run *run) {
    return rate_under(run, &run->counters.schedule);
}

double run_full_rate(const Run *run) {
    Schedule schedule = run->counters.schedule;
    schedule.warmup = 0;
    return rate_under(run, &schedule);
}

const History *run_history(const Run *run) {
    return run->history;
}

const double *run_start(const Run *run) {
    return run->start;
}
