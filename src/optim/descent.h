// What an optimizer moves, and what it is given to do so.
#pragma once

#include "optim/optimizer.h"
#include "optim/optimizer_list.h"
#include "optim/schedule.h"
#include "problem/evaluate/evaluate.h"
#include "problem/evaluate/precision.h"

// The settings that optimizers read, with their keys. Each is a field of StepFactors too.
#define EACH_FACTOR(ROW)                                                                           \
    ROW(momentum, SETTING_MOMENTUM)                                                                \
    ROW(rho, SETTING_RHO)                                                                          \
    ROW(beta1, SETTING_BETA1)                                                                      \
    ROW(beta2, SETTING_BETA2)                                                                      \
    ROW(eps, SETTING_EPS)                                                                          \
    ROW(weight_decay, SETTING_WEIGHT_DECAY)                                                        \
    ROW(average_from, SETTING_AVERAGE_FROM)
#define FACTOR_FIELD(field, key) double field;

// Settings resolved for one problem: what a run, or a pack of trials, needs in order to step.
typedef struct {
    const Optimizer *optimizer;
    OptimizerCode code;
    bool probes; // the gradient is not taken at theta
    EACH_FACTOR(FACTOR_FIELD)
    size_t batch_low, batch_high;
    bool full;    // every step takes all the rows
    bool endless; // the rows are a stream's, so no batch comes again
    bool shuffle;
    uint64_t seed;
    double clip, tolerance;
    double damping;             // NaN where it adapts
    const Precision *precision; // NULL for doubles
    const Bounds *bounds;       // of theta; or NULL
    uint64_t check_every;       // steps between evaluations of the loss over all rows
} Plan;

// Whether the rule is all there is to an update.
static inline bool plan_is_plain(const Plan *plan) {
    return plan->clip == 0 && !plan->precision && !plan->bounds;
}

// The numbers that a step changes, but for the vectors.
typedef struct {
    uint64_t step, rows_seen;
    double count; // steps since the state was cleared
    double beta1_product, beta2_product;
    Schedule schedule;
    bool has_gradient; // the optimizer already holds that at theta, over all rows
    bool stuck;        // it finds no lower point
    uint64_t overflows, vanished_updates;
} Counters;

// The rows of a descent's vectors.
enum {
    VECTOR_THETA,
    VECTOR_GRADIENT,
    VECTOR_SCRATCH,
    VECTOR_THETA_SUM, // for whoever watches the descent
    VECTOR_STATE,     // the optimizer's own, from here on; all zero at first
};

typedef struct Descent {
    const Plan *plan;
    Evaluator *evaluator;
    Counters *counters;
    const Matrix *vectors;
    void *workspace; // from the method's workspace_new
} Descent;

static inline double *descent_vector(const Descent *descent, size_t row) {
    return matrix_row(descent->vectors, row);
}

// Rounds a vector as long as theta to the plan's precision.
static inline void descent_round(const Descent *descent, double *vector) {
    if (descent->plan->precision) {
        descent->counters->overflows +=
            precision_round(descent->plan->precision, vector, descent->vectors->columns);
    }
}

// The same for theta, which rounding must not take out of bounds.
static inline void descent_round_theta(const Descent *descent) {
    double *theta = descent_vector(descent, VECTOR_THETA);
    descent_round(descent, theta);
    bounds_project(&descent->evaluator->problem->coordinates.bounds, theta);
}

// A way of stepping. All per-parameter rules share one, and each other optimizer has its own.
typedef struct Method {
    // Rows of state, each as long as theta. They are copied with the run, and rewound with it.
    size_t (*state_rows)(size_t dimension);
    // Memory that follows from the problem alone. Both may be NULL.
    void *(*workspace_new)(const Problem *problem);
    void (*workspace_free)(void *workspace);
    // Takes one step on these rows, counts it and the rows that it evaluated, and leaves the
    // gradient that it set out with. Returns the rows' loss where that gradient was taken.
    // A method that steps in proportion to the gradient first multiplies it by `share`.
    double (*iterate)(const Descent *descent, Batch batch, double share);
    // The value in the last step of a symbol in its equations; NaN if it is none of its own.
    // It may be NULL.
    double (*value_of)(const Descent *descent, const char *symbol, size_t coordinate);
} Method;

#define METHOD_DECLARATION(name, ...) extern const Method name##_method;
EACH_METHOD(METHOD_DECLARATION)

// For rule_method.
typedef struct {
    double (*iterate)(const Descent *descent, Batch batch, double share);
    double (*rate)(const Schedule *schedule, Clock clock);
} RuleKernels;
ISA_DECLARE(RuleKernels, rule_kernels);
