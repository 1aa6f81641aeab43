// Applies the rules to vectors, whose lanes may hold one run's parameters or many runs.
#pragma once

#include "optim/optimizer.h"
#include "optim/optimizer_list.h"
#include "optim/rules/all.h"
#include "optim/schedule.h"

// Parameters in `count` vectors, `spacing` apart. Each has MOST_MEMORY vectors of memory.
typedef struct {
    real *theta, *memory;
    size_t count, spacing;
} Parameters;

// Takes a step: advances the factors, then moves the parameters.
KERNEL void rule_step(OptimizerCode code, StepFactors *k, Parameters p, const real *gradient) {
    switch (code) {
#define STEP_CASE(NAME, RULE, PROBE, CORRECTS, ...)                                                \
    case OPTIMIZER_##NAME:                                                                         \
        factors_advance(k, CORRECTS);                                                              \
        UNROLL_TWICE for (size_t j = 0; j < p.count * p.spacing; j += p.spacing) {                 \
            p.theta[j] = RULE##_step(k, p.theta[j], gradient[j], p.memory + j * MOST_MEMORY);      \
        }                                                                                          \
        break;
        EACH_OPTIMIZER(STEP_CASE) // NOLINT(bugprone-branch-clone): optimizers may share a rule
    case OPTIMIZER_auto:
        break;
    }
}

// Gives the point at which the next gradient is to be taken.
KERNEL void rule_probe(OptimizerCode code, const StepFactors *k, Parameters p, real *probe) {
    switch (code) {
#define PROBE_CASE(NAME, RULE, PROBE, ...)                                                         \
    case OPTIMIZER_##NAME:                                                                         \
        UNROLL_TWICE for (size_t j = 0; j < p.count * p.spacing; j += p.spacing) {                 \
            probe[j] = PROBE##_probe(k, p.theta[j], p.memory + j * MOST_MEMORY);                   \
        }                                                                                          \
        break;
        EACH_OPTIMIZER(PROBE_CASE) // NOLINT(bugprone-branch-clone): most probe at theta
    case OPTIMIZER_auto:
        break;
    }
}

// Where a run stands in time.
typedef struct {
    uint64_t step, rows_seen, rows;
} Clock;

// The schedule's rate before any warm-up, with each lane's own base and decay.
KERNEL real schedule_decayed(const Schedule *schedule, real base, real decay, Clock clock) {
    const uint64_t t = schedule->per_epoch ? (clock.rows_seen - schedule->origin_rows) / clock.rows
                                           : clock.step - schedule->origin_step;
    switch (schedule->code) {
#define SCHEDULE_CASE(name)                                                                        \
    case SCHEDULE_##name:                                                                          \
        return name##_schedule(base, decay, real_of((double)(int64_t)t), real_of(schedule->length));
        EACH_SCHEDULE(SCHEDULE_CASE)
    case SCHEDULE_plateau:
        break;
    }
    return base;
}

KERNEL real schedule_rate(const Schedule *schedule, real base, real decay, Clock clock) {
    const real rate = schedule_decayed(schedule, base, decay, clock);
    if (schedule->warmup == 0) {
        return rate;
    }
    const double steps = (double)(clock.step - schedule->warmup_origin);
    return rate * warmup_share(real_of(steps), real_of(schedule->warmup));
}
