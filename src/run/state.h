// What a run is made of. Private to src/run.
#pragma once

#include "run/run.h"
#include "run/sampler.h"

// How `lr auto` sees the run: over a window of steps, it looks at the loss a few times.
typedef struct {
    uint64_t next_look, spacing; // the first is UINT64_MAX while it is not watching
    unsigned looks;
    double loss_sum, lowest, last_mean;
    double derived; // the rate that the problem suggested when last asked
} RateWatch;

// Every number that changes as the run moves, but for the counters and the vectors.
typedef struct {
    double epochs_before; // under another count of rows
    SamplerPlace place;

    RunState end; // RUN_PAUSED while there is none
    uint64_t next_check, loss_step;
    double loss; // at loss_step
    double first_loss, ceiling;
    // The lowest minimum that is known: the reference's, or one that the run has found. NaN if
    // there is none, and in a stream.
    double best;
    bool is_degenerate; // it is heading for a limit that is no minimum
    double limit;       // the loss there, or NaN
    ExcessScale scale;
    double target_step, target_epoch;

    uint64_t change_step; // of the user's last change
    uint64_t next_stall_check, good_step;
    double lowest, lowest_before, good_loss; // since that change
    bool has_stalled;                        // at the present step
    double stall_rate;                       // the base rate at the last stall check

    uint64_t next_sample;
    double sample_lowest, sample_highest;

    uint64_t next_plateau_look;
    double plateau_lowest;
    RateWatch watch;
} Progress;

typedef struct Online Online;

struct Run {
    Problem *problem;
    Settings settings;
    Counters counters;
    Progress progress;
    Matrix vectors;
    double aim; // the loss from run_aim, or NaN for the usual target

    // These follow from those above: see run_equip.
    Plan plan;
    Evaluator *evaluator;
    Sampler sampler;
    RowSet *rounded;    // the training rows under a narrow precision
    const RowSet *rows; // that gradients are taken over
    size_t data_overflows;
    void *workspace; // the optimizer's
    double steepest; // NaN until it is needed

    // What run_status last found.
    uint64_t reported_step;
    double reported_loss, reported_holdout_loss;

    // The past. A run that is only a means to some numbers has no history and no checkpoints.
    double *start;
    GArray *changes; // RunChange
    History *history;
    GPtrArray *checkpoints;
    uint64_t checkpoint_spacing;

    Online *online;
};

static inline double *run_vector(const Run *run, size_t row) {
    return matrix_row(&run->vectors, row);
}

static inline Descent run_descent(Run *run) {
    return (Descent){&run->plan, run->evaluator, &run->counters, &run->vectors, run->workspace};
}

// A run that has yet to be begun.
Run *run_blank(Problem *problem, const Settings *settings, const double *start);

// Makes all that follows from the problem, the settings and the progress, or keeps what still does.
void run_equip(Run *run);

// Changes the problem; run_equip must follow.
void run_take_problem(Run *run, Problem *problem);

// Forgets everything and begins at step 0.
void run_begin(Run *run);

// Sets the rate for the next step, from which the schedule counts, and records the change.
void run_adjust_rate(Run *run, double rate);
void run_forget_changes(Run *run, size_t kept);
// Replaces its changes with those of another run, from `first` up to `end`.
void run_copy_changes(Run *run, const Run *other, size_t first, size_t end);

// The loss at theta, taken now unless the last step did.
double run_take_loss(Run *run);
double run_epoch(const Run *run);

// The rows for the next step, which are then dealt.
Batch run_next_batch(Run *run);
// Takes one step and nothing more: no history, no ending and no new rate. See Method.iterate.
double run_iterate(Run *run, Batch batch, double share);
// Does all that is due at the present step, and returns the end that it finds.
RunState run_after_step(Run *run, RunUntil until);

void online_free(Online *online);

// The steps of a per-parameter rule, fused with the evaluation into one loop.
typedef struct {
    // Steps up to step `stop`, or until a loss over all rows is not between `low` and `high`.
    void (*descend)(Run *run, uint64_t stop, double low, double high);
} StepKernels;
ISA_DECLARE(StepKernels, step_kernels);
