// The source in device/, with a blueprint's constants as variables and its parts interpreted.
// Private to src/firmware/emulator.
#pragma once

#include "firmware/device/real.h"

#include "expr/routine.h"
#include "firmware/blueprint.h"
#include "optim/optimizer_list.h"

#define CHOICE_VARIABLE(field, name, comment) static _Thread_local int name;
#define COUNT_VARIABLE(field, name, comment) static _Thread_local uint32_t name;
#define NUMBER_VARIABLE(field, name, comment) static _Thread_local real name;
#define TABLE_VARIABLE(field, name, comment) static _Thread_local real *name;
EACH_CHOICE(CHOICE_VARIABLE)
EACH_NUMBER(NUMBER_VARIABLE)
EACH_TABLE(TABLE_VARIABLE)
EACH_DESCENT_CHOICE(CHOICE_VARIABLE)
EACH_DESCENT_COUNT(COUNT_VARIABLE)
EACH_DESCENT_NUMBER(NUMBER_VARIABLE)
EACH_DESCENT_TABLE(TABLE_VARIABLE)
static _Thread_local uint32_t RAVINE_FIT_STEPS, RAVINE_FIT_MOST_ROWS;
static _Thread_local int RAVINE_FIT_COEFFICIENTS;
static _Thread_local const Blueprint *emulated;
#define SEED (emulated->seed)
#define CONSTANT const
// A shape keeps the table's origin, even on a sample, so that its coefficients are ravine's.
#define FINDS_STATISTICS (!SHAPE_AXES)

typedef struct {
    float *theta, *centre, *scale, *spread, *whitening, *statistics, quality[2], *newton, *numbers,
        *memory;
    float beta1_product, beta2_product, mean_weight;
    uint64_t step, rows_seen, origin_step, origin_rows, epoch;
    uint32_t rows, position, *order;
} ravine_fit_state;

typedef struct {
    float *factor, *centre, *origin;
    uint32_t count;
} ravine_fit_sums;

static void run_part(PartCode part, const real *b, const float *row, real *out);

#define PART_FUNCTION(name, comment)                                                               \
    static inline void name##_part(const real *b, const float *row, real *out) {                   \
        run_part(PART_##name, b, row, out);                                                        \
    }
EACH_PART(PART_FUNCTION)

#include "optim/rules/all.h"
#include "problem/loss/named/all.h"

typedef real LossFunction(real h, real y, real option);
#define LOSS_FUNCTIONS(name, ...) {name##_cost, name##_slope, name##_curvature},
static const struct {
    LossFunction *cost, *slope, *curvature;
} named_losses[] = {EACH_LOSS(LOSS_FUNCTIONS)};
#define NAMED_LOSS(what) named_losses[emulated->problem->task.loss->code].what

#define SCHEDULE_FUNCTION(name) name##_schedule,
static real (*const schedules[])(real, real, real, real) = {EACH_SCHEDULE(SCHEDULE_FUNCTION)};
#define SCHEDULE schedules[emulated->schedule]

#define RULE_FUNCTIONS(name, rule, probe, ...)                                                     \
    static real step_of_##name(const StepFactors *k, real theta, real g, real *memory) {           \
        return rule##_step(k, theta, g, memory);                                                   \
    }
EACH_OPTIMIZER(RULE_FUNCTIONS) // NOLINT(readability-non-const-parameter): most rules write to it
#define RULE_POINTERS(name, rule, probe, ...) {step_of_##name, probe##_probe},
static const struct {
    real (*step)(const StepFactors *k, real theta, real g, real *memory);
    real (*probe)(const StepFactors *k, real theta, const real *memory);
} rules[] = {EACH_OPTIMIZER(RULE_POINTERS)};
#define RULE rules[emulated->optimizer - optimizers].step
#define PROBE rules[emulated->optimizer - optimizers].probe

// On a device the arrays have constant sizes, and the compiler can see that none is empty.
#pragma GCC diagnostic ignored "-Wvla"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include "firmware/device/interface.h"
#include "firmware/device/shape.h"

// These need that.
#include "firmware/device/newton_fit.h"
#include "firmware/device/results.h"
#include "firmware/device/sums_interface.h"

#include "firmware/device/sums.h"

// A file holds either those four functions or these, and has types of its own.
#define ravine_fit_init descent_init
#define ravine_fit_init_fitted descent_init_fitted
#define ravine_fit_step descent_step
#define ravine_fit_run descent_run
#define Schedule DeviceSchedule
#define Clock DeviceClock
#define Plan DevicePlan
static inline void descent_init(ravine_fit_state *state, const float *rows, uint32_t count);
static inline void descent_init_fitted(ravine_fit_state *state);
static inline int descent_step(ravine_fit_state *state, const float *rows, uint32_t count);
static inline int descent_run(ravine_fit_state *state, const float *rows, uint32_t count);
#include "firmware/device/descent.h"
#undef ravine_fit_run
