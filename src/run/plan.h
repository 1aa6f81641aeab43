// Settings resolved for one problem: what a run, or a pack of trials, needs in order to step.
#pragma once

#include "optim/optimizer_list.h"
#include "optim/schedule.h"
#include "run/settings.h"

// The settings that are fields of StepFactors.
#define EACH_FACTOR(ROW)                                                                           \
    ROW(momentum, SETTING_MOMENTUM)                                                                \
    ROW(rho, SETTING_RHO)                                                                          \
    ROW(beta1, SETTING_BETA1)                                                                      \
    ROW(beta2, SETTING_BETA2)                                                                      \
    ROW(eps, SETTING_EPS)                                                                          \
    ROW(weight_decay, SETTING_WEIGHT_DECAY)                                                        \
    ROW(average_from, SETTING_AVERAGE_FROM)

typedef struct {
    OptimizerCode code;
    bool probes; // the gradient is not taken at theta
    size_t batch_low, batch_high;
    bool full; // every step takes all the rows
    bool shuffle;
    uint64_t seed;
    double clip, tolerance;
    const Precision *precision; // NULL for doubles
    uint64_t check_every;       // steps between evaluations of the loss over all rows
} Plan;

Plan plan_of(const Problem *problem, const Settings *settings);

// For rows without end: `batch auto` is one row, and `full` as many as the problem was made from.
Plan plan_of_stream(const Problem *problem, const Settings *settings);

// Roughly the arithmetic operations in one step.
double plan_step_work(const Plan *plan, const Problem *problem);

// The settings' schedule from step 0, beginning at this rate.
Schedule plan_schedule(const Settings *settings, double rate);

// The loss past which a run that began at `first_loss` has diverged.
double plan_ceiling(const Plan *plan, const Problem *problem, double first_loss);
