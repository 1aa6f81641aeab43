// Trials that step together, one in each vector lane. They share all but their rates and factors.
#pragma once

#include "run/sampler.h"
#include "tune/trial.h"

// Whether trials with these settings can go in a pack. The others need ordinary runs.
bool pack_can_run(const Settings *settings);

// Scores `count` <= pack_size() trials of one group.
void pack_run(const TrialGroup *group, const size_t *trials, size_t count, Replicate replicate,
              const Job *job, Score *scores);

// For the kernel. Each array has a value for each trial.
typedef struct {
    const Problem *problem;
    const Job *job;
    Plan plan;
    Schedule schedule;
    Evaluator *evaluator;
    const RowSet *rows; // that gradients are taken over
    Sampler sampler;
    size_t count; // of trials; the other lanes are spare
    uint64_t budget, steps;
    uint64_t first_check, check_every; // of the loss
    double target_loss, ceiling;
    double settings[SETTING_COUNT][LARGEST_PACK];            // those that vary by lane
    double *theta, *gradient, *probe, *memory;               // [dimension][trial]
    double loss[LARGEST_PACK];                               // NaN once it has diverged
    double loss_at_budget[LARGEST_PACK], peak[LARGEST_PACK]; // the peak is from then on
    double settled_step[LARGEST_PACK], settled_rows[LARGEST_PACK];
} Pack;

typedef struct {
    void (*descend)(Pack *pack);
} PackKernels;
ISA_DECLARE(PackKernels, pack_kernels);
