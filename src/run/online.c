#include "run/online.h"

#include "problem/evaluate/row_set.h"
#include "run/state.h"

#include <math.h>

// The loss is a mean over about the last tenth of the rows, within these counts.
static const double FEWEST_AVERAGED = 20, MOST_AVERAGED = 10000;

struct Online {
    RowSet waiting;
    Problem *waiting_for; // the problem whose coordinates they are in
    uint64_t rows;
    double weight; // the mean of the rows that the loss is a mean over
    double reach;  // see share_of_far_rows
    Problem *reach_for;
};

void online_free(Online *online) {
    row_set_clear(&online->waiting);
    g_clear_pointer(&online->waiting_for, problem_unref);
    g_clear_pointer(&online->reach_for, problem_unref);
    g_free(online);
}

bool online_accepts(const Settings *settings, GError **error) {
    const bool is_penalised =
        settings_number(settings, SETTING_L1) > 0 || settings_number(settings, SETTING_L2) > 0;
    return !is_penalised || settings->values[SETTING_REDUCE].word != REDUCE_SUM ||
           fail(
               error,
               "a stream has no count of rows to share a penalty among under `reduce sum`; use `reduce mean`, with the penalty divided by the rows that you expect");
}

Run *online_new(Problem *problem, const Settings *settings, const double *start) {
    Run *run = run_blank(problem, settings, start);
    run->online = g_new0(Online, 1);
    run->history = history_new(problem->dimension);
    run_begin(run);
    return run;
}

void online_restart(Run *run) {
    online_free(run->online);
    run->online = g_new0(Online, 1);
    run_begin(run);
}

bool run_is_online(const Run *run) {
    return run->online != NULL;
}

uint64_t online_rows(const Run *run) {
    return run->online->rows;
}

static double longest_row(Batch batch) {
    double longest = 0;
    for (size_t i = 0; i < batch.count; i++) {
        const double *terms = matrix_row(&batch.set->terms, batch.first + i);
        const double weight = rows_weight(batch.set, batch.first + i);
        longest = MAX(longest, weight * vector_dot(terms, terms, batch.set->terms.columns));
    }
    return longest;
}

// `lr auto` suits the first rows. A row far beyond them is steeper by its squared length, and would
// throw the run off, so its gradient is shortened by as much.
static double share_of_far_rows(Run *run, Batch batch) {
    Online *online = run->online;
    if (!isnan(settings_number(&run->settings, SETTING_LR)) || !problem_is_linear(run->problem)) {
        return 1;
    }
    if (online->reach_for != run->problem) {
        g_clear_pointer(&online->reach_for, problem_unref);
        online->reach_for = problem_ref(run->problem);
        online->reach = 2 * longest_row(batch_of_all(&run->problem->training));
    }
    const double length = longest_row(batch);
    return length > online->reach ? online->reach / length : 1;
}

static double mean_weight(Batch batch) {
    double sum = 0;
    for (size_t i = 0; i < batch.count; i++) {
        sum += rows_weight(batch.set, batch.first + i);
    }
    return sum / (double)batch.count;
}

static void learn_batch(Run *run, Batch batch) {
    Progress *progress = &run->progress;
    Evaluator *evaluator = run->evaluator;
    const double at_theta =
        run->plan.probes ? evaluator->kernels->evaluate(evaluator, run_theta(run), batch, NULL) : 0;
    const double at_probe = run_iterate(run, batch, share_of_far_rows(run, batch));
    double loss = run->plan.probes ? at_theta : at_probe;
    const double count = (double)batch.count, rows = (double)(run->online->rows += batch.count);
    const double averaged = fmin(rows, CLAMP(rows / 10, FEWEST_AVERAGED, MOST_AVERAGED));
    const double weight = batch.set->weights ? mean_weight(batch) : 1;
    const double share = fmin(1, count / averaged);
    run->online->weight += (weight - run->online->weight) * share;
    loss /= weight * problem_row_weight(run->problem, batch.count);
    progress->loss += (loss - progress->loss) * (share * weight / run->online->weight);
    progress->loss_step = run->counters.step;
    progress->end = run_after_step(run, UNTIL_DIVERGED);
}

// Learns from whole batches, or with `to_the_end` from every row, and keeps the rest.
static void learn_rows(Run *run, const RowSet *rows, bool to_the_end) {
    const unsigned float_mode = isa_flush_denormals();
    size_t first = 0;
    while (first < rows->count && run->progress.end != RUN_DIVERGED) {
        const size_t size = sampler_size(&run->plan, run->counters.step),
                     left = rows->count - first;
        if (size > left && !to_the_end) {
            break;
        }
        learn_batch(run, (Batch){.set = rows, .first = first, .count = MIN(size, left)});
        first += MIN(size, left);
    }
    isa_restore_float_mode(float_mode);
    Online *online = run->online;
    row_set_clear(&online->waiting);
    g_clear_pointer(&online->waiting_for, problem_unref);
    if (first < rows->count &&
        row_set_init(&online->waiting, run->problem, rows->count - first, NULL)) {
        row_set_copy_rows(&online->waiting, 0, rows, first, rows->count - first);
        online->waiting_for = problem_ref(run->problem);
    }
}

// Rows that wait in another problem's coordinates are of no use to this one.
static size_t rows_waiting(const Run *run) {
    return run->online->waiting_for == run->problem ? run->online->waiting.count : 0;
}

void online_learn(Run *run, Design *design) {
    const RowSource source = {.design = design, .position = rows_waiting(run)};
    RowSet rows = {0};
    if (design->rows > 0 &&
        row_set_init(&rows, run->problem, source.position + design->rows, NULL)) {
        if (source.position > 0) {
            row_set_copy_rows(&rows, 0, &run->online->waiting, 0, source.position);
        }
        row_set_fill(&rows, run->problem, source, NULL, NULL);
        if (run->plan.precision) {
            run->counters.overflows += row_set_round(&rows, run->problem, run->plan.precision);
        }
        learn_rows(run, &rows, false);
    }
    row_set_clear(&rows);
}

void online_finish(Run *run) {
    if (rows_waiting(run) > 0) {
        RowSet rows = run->online->waiting;
        run->online->waiting = (RowSet){0};
        learn_rows(run, &rows, true);
        row_set_clear(&rows);
    }
}
