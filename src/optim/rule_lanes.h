// Applies the rules to vectors, whose lanes may hold one run's parameters or many runs.
#pragma once

#include "base/lanes.h"
#include "optim/descent.h"
#include "optim/rules/all.h"
#include "problem/evaluate/precision_lanes.h"

// Parameters in `count` vectors, `spacing` apart. Each has MOST_MEMORY vectors of memory.
// With a spacing of 1 they are one run's, and otherwise each lane is a run.
typedef struct {
    real *theta, *gradient, *memory;
    size_t count, spacing;
} Parameters;

// Advances the factors, then moves the parameters.
KERNEL void rule_step(OptimizerCode code, StepFactors *k, Parameters p) {
    switch (code) {
#define STEP_CASE(NAME, RULE, PROBE, CORRECTS, ...)                                                \
    case OPTIMIZER_##NAME:                                                                         \
        factors_advance(k, CORRECTS);                                                              \
        UNROLL_TWICE for (size_t j = 0; j < p.count * p.spacing; j += p.spacing) {                 \
            p.theta[j] = RULE##_step(k, p.theta[j], p.gradient[j], p.memory + j * MOST_MEMORY);    \
        }                                                                                          \
        break;
        EACH_OPTIMIZER(STEP_CASE) // NOLINT(bugprone-branch-clone): optimizers may share a rule
    default:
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
    default:
        break;
    }
}

// The schedule's rate before any warm-up, with each lane's own base and decay.
KERNEL real schedule_decayed(const Schedule *schedule, real base, real decay, real t) {
    switch (schedule->code) {
#define SCHEDULE_CASE(name)                                                                        \
    case SCHEDULE_##name:                                                                          \
        return name##_schedule(base, decay, t, real_of(schedule->length));
        EACH_SCHEDULE(SCHEDULE_CASE)
    case SCHEDULE_plateau:
        break;
    }
    return base;
}

static inline void clip_gradient(double clip, Parameters p) {
    real squares = real_of(0);
    if (p.spacing == 1) {
        squares += vector_dot((double *)p.gradient, (double *)p.gradient, p.count * LANES);
    }
    for (size_t j = 0; p.spacing > 1 && j < p.count * p.spacing; j += p.spacing) {
        squares += p.gradient[j] * p.gradient[j];
    }
    const real factor = clip_factor(squares, real_of(clip));
    for (size_t j = 0; j < p.count * p.spacing; j += p.spacing) {
        p.gradient[j] *= factor;
    }
}

// The rule, with all that it reads and stores rounded to a narrow format.
static inline void rule_step_rounded(const Plan *plan, StepFactors *k, Parameters p,
                                     Counters *counters) {
    const Precision format = *plan->precision;
    const StepFactors before = *k;
    mask overflows = (mask)real_of(0), vanished = overflows;
    for (size_t j = 0; j < p.count * p.spacing; j += p.spacing) {
        const Parameters one = {p.theta + j, p.gradient + j, p.memory + j * MOST_MEMORY, 1, 1};
        const real earlier = *one.theta;
        *one.gradient = round_lanes(&format, *one.gradient, &overflows);
        *k = before;
        rule_step(plan->code, k, one);
        const real exact = *one.theta;
        *one.theta = round_lanes(&format, exact, &overflows);
        vanished += (exact != earlier) & (*one.theta == earlier);
        for (size_t slot = 0; slot < MOST_MEMORY; slot++) {
            one.memory[slot] = round_lanes(&format, one.memory[slot], &overflows);
        }
    }
    counters->overflows += lanes_counted(overflows);
    counters->vanished_updates += lanes_counted(vanished);
}

// The same in floats, several times as fast, where nothing is counted.
static inline void rule_step_in_float(const Plan *plan, StepFactors *k, Parameters p) {
    const size_t end = p.count * p.spacing, slots = optimizer_memory_count(plan->optimizer);
    for (size_t j = 0; j < end; j += p.spacing) {
        p.gradient[j] = round_to_float(p.gradient[j]);
    }
    rule_step(plan->code, k, p);
    for (size_t j = 0; j < end; j += p.spacing) {
        p.theta[j] = round_to_float(p.theta[j]);
        for (real *kept = p.memory + j * MOST_MEMORY; kept < p.memory + j * MOST_MEMORY + slots;
             kept++) {
            *kept = round_to_float(*kept);
        }
    }
}

// Moves a point that is laid out as theta to the nearest one within the bounds. NaN stays NaN.
static inline void project(const Bounds *bounds, Parameters p, real *point) {
    const bool is_one_run = p.spacing == 1;
    for (size_t k = 0; k < p.count; k++, point += p.spacing) {
        const real low = is_one_run ? ((const real *)bounds->low)[k] : real_of(bounds->low[k]);
        const real high = is_one_run ? ((const real *)bounds->high)[k] : real_of(bounds->high[k]);
        *point = real_select(*point < low, low, real_select(*point > high, high, *point));
    }
}

// As rule_probe, but within any bounds, past which the loss may have no value.
KERNEL void rule_probe_within(const Plan *plan, const StepFactors *k, Parameters p, real *probe) {
    rule_probe(plan->code, k, p, probe);
    if (plan->bounds) {
        project(plan->bounds, p, probe);
    }
}

KERNEL void rule_apply(const Plan *plan, StepFactors *k, Parameters p, Counters *counters) {
    if (plan->precision) {
        // A copy, so that in the usual case the factors can stay in registers.
        StepFactors factors = *k;
        if (!counters && plan->precision == &precisions[PRECISION_F32]) {
            rule_step_in_float(plan, &factors, p);
        } else {
            rule_step_rounded(plan, &factors, p, counters ? counters : &(Counters){0});
        }
        *k = factors;
    } else {
        rule_step(plan->code, k, p);
    }
}

KERNEL real real_of_count(uint64_t count) {
    return real_of((double)(int64_t)count);
}

#include "optim/rules/order.h"
