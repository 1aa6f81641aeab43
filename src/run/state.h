// What a run is made of, for the files of this folder.
#pragma once

#include "run/run.h"
#include "run/sampler.h"

// How `lr auto` sees the run: over a window of steps, it looks at the loss a few times.
typedef struct {
    uint64_t next_look, spacing; // the first is UINT64_MAX while it is not watching
    unsigned looks;
    double loss_sum, lowest, last_mean;
    double derived; // the rate that the problem suggested when last asked
    double alarm;   // a loss that says that the rate is too large now
} RateWatch;

// Every number that changes as the run moves, but for the vectors.
typedef struct {
    uint64_t step, rows_seen;
    double epochs_before; // under another count of rows
    double count, beta1_product, beta2_product;
    Schedule schedule;
    SamplerPlace place;
    bool has_gradient; // the vector holds that at theta, over all rows
    uint64_t overflows, vanished_updates;
    double search_cost; // the `auto` optimizer's, beside that gradient
    bool stuck;         // it finds no lower point

    RunState end; // RUN_PAUSED while there is none
    uint64_t next_check, loss_step;
    double loss; // at loss_step
    double first_loss, baseline, ceiling;
    Yardstick yardstick;
    double target_step, target_epoch;

    uint64_t change_step; // of the user's last change
    uint64_t next_stall_check, good_step;
    double lowest, lowest_before, good_loss; // since that change
    double stall_rate;                       // the base rate at the last stall check

    uint64_t next_sample;
    double sample_lowest, sample_highest;

    uint64_t next_plateau_look;
    double plateau_lowest;
    RateWatch watch;
} Progress;

// The rows of Run.vectors.
enum {
    VECTOR_THETA,
    VECTOR_GRADIENT,
    VECTOR_PROBE,
    VECTOR_EARLIER,   // theta before the last step, where that is needed
    VECTOR_THETA_SUM, // over RateWatch's looks
    VECTOR_MEMORY,    // MOST_MEMORY rows, interleaved by vector; or those of lbfgs.h
};

typedef struct Online Online;

struct Run {
    Problem *problem;
    Settings settings;
    Progress progress;
    Matrix vectors;
    double target; // from run_aim, or NaN for the usual one

    // These follow from the three above: see run_equip.
    Plan plan;
    const struct StepKernels *kernels;
    Evaluator *evaluator;
    Sampler sampler;
    RowSet *rounded;    // the training rows under a narrow precision
    const RowSet *rows; // that gradients are taken over
    size_t data_overflows;
    Matrix whitening;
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

// A run that has yet to be begun.
Run *run_blank(Problem *problem, const Settings *settings, const double *start);

// Makes all that follows from the problem, the settings and the progress.
void run_equip(Run *run);
// Zeroed vectors for the run's problem and optimizer.
Matrix run_new_vectors(const Run *run);

// Forgets everything and begins at step 0.
void run_begin(Run *run);

// Sets the rate for the next step, from which the schedule counts, and records the change.
void run_adjust_rate(Run *run, double rate);
void run_forget_changes(Run *run, size_t kept);

// The loss at theta, taken now unless the last step did.
double run_take_loss(Run *run);
double run_epoch(const Run *run);

typedef struct StepKernels {
    // Steps up to step `stop`, or until a loss over all rows is not between `low` and `high`.
    void (*descend)(Run *run, uint64_t stop, double low, double high);
    // Takes the gradient of a batch where the optimizer wants it; returns the loss there.
    double (*find_gradient)(Run *run, Batch batch);
    // Takes one step with the gradient in its vector.
    void (*update)(Run *run, size_t rows);
    double (*rate)(const Run *run, bool with_warmup);
} StepKernels;
ISA_DECLARE(StepKernels, step_kernels);

// One step of the `auto` optimizer, in search_step.c; over `rows` if they are given.
void run_search_step(Run *run, const Batch *rows);
void online_free(Online *online);

// Takes one step and nothing more: no history, no ending and no new rate.
void run_one_step(Run *run);
