#include "run/checkpoint.h"

#include <math.h>

enum { MOST_REGULAR = 64 };
// Operations between a young run's checkpoints, and the fewest steps.
static const double WORK_BETWEEN = 1e6, FEWEST_STEPS_BETWEEN = 4;

typedef struct {
    Counters counters;
    Progress progress;
    Matrix vectors;
    size_t change_count;
    bool after_change;
} Checkpoint;

static void checkpoint_free(void *data) {
    Checkpoint *checkpoint = data;
    matrix_clear(&checkpoint->vectors);
    g_free(checkpoint);
}

void checkpoint_begin(Run *run) {
    g_clear_pointer(&run->checkpoints, g_ptr_array_unref);
    run->checkpoints = g_ptr_array_new_with_free_func(checkpoint_free);
    const double work = plan_step_work(&run->plan, run->problem);
    run->checkpoint_spacing = (uint64_t)(FEWEST_STEPS_BETWEEN + WORK_BETWEEN / work);
    checkpoint_take(run, true);
}

uint64_t checkpoint_step_after(const Run *run, uint64_t step) {
    return run->checkpoints ? (step / run->checkpoint_spacing + 1) * run->checkpoint_spacing
                            : UINT64_MAX;
}

static void thin(Run *run) {
    run->checkpoint_spacing *= 2;
    for (guint i = run->checkpoints->len; i-- > 0;) {
        const Checkpoint *checkpoint = run->checkpoints->pdata[i];
        if (!checkpoint->after_change && checkpoint->counters.step % run->checkpoint_spacing != 0) {
            g_ptr_array_remove_index(run->checkpoints, i);
        }
    }
}

void checkpoint_take(Run *run, bool after_change) {
    if (!run->checkpoints) {
        return;
    }
    Checkpoint *checkpoint = g_new(Checkpoint, 1);
    *checkpoint = (Checkpoint){run->counters, run->progress, matrix_copy(&run->vectors),
                               run->changes->len, after_change};
    g_ptr_array_add(run->checkpoints, checkpoint);
    if (run->counters.step / run->checkpoint_spacing > MOST_REGULAR) {
        thin(run);
    }
}

// A run that stands at the checkpoint, with the history up to it.
static Run *restore(const Run *run, const Checkpoint *checkpoint) {
    const RunChange *change = run_change_at(run, checkpoint->change_count - 1);
    Run *restored = run_blank(change->problem, &change->settings, run->start);
    run_copy_changes(restored, run, 0, checkpoint->change_count);
    restored->counters = checkpoint->counters;
    restored->progress = checkpoint->progress;
    restored->vectors = matrix_copy(&checkpoint->vectors);
    run_equip(restored);
    restored->history = history_copy(run->history);
    history_forget_after(restored->history, checkpoint->counters.step);
    if (run->problem != restored->problem) {
        history_convert(restored->history, run->problem, restored->problem);
    }
    return restored;
}

static bool rewind_to(Run *run, uint64_t step, size_t most_changes, const Job *job,
                      GError **error) {
    Checkpoint *const *checkpoints = (Checkpoint **)run->checkpoints->pdata;
    guint kept = run->checkpoints->len;
    while (checkpoints[kept - 1]->counters.step > step ||
           checkpoints[kept - 1]->change_count > most_changes) {
        kept--;
    }
    g_autoptr(Run) earlier = restore(run, checkpoints[kept - 1]);
    if (earlier->counters.step < step) {
        run_advance(earlier, step - earlier->counters.step, UNTIL_DIVERGED, job);
    }
    if (!job_continues(job, error)) {
        return false;
    }
    g_ptr_array_set_size(run->checkpoints, (gint)kept);
    earlier->checkpoints = g_steal_pointer(&run->checkpoints);
    earlier->checkpoint_spacing = run->checkpoint_spacing;
    const Run abandoned = *run;
    *run = *earlier;
    *earlier = abandoned;
    return true;
}

bool run_rewind(Run *run, uint64_t step, const Job *job, GError **error) {
    return run->online ? fail(error, "a stream keeps no rows, so it cannot be rewound")
                       : rewind_to(run, MIN(step, run->counters.step), SIZE_MAX, job, error);
}

void run_undo_changes(Run *run, size_t kept) {
    if (kept < run_change_count(run)) {
        rewind_to(run, run_change_at(run, kept)->step, kept, NULL, NULL);
    }
}

uint64_t run_last_good_step(const Run *run) {
    return run->progress.good_step;
}
