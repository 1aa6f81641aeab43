// Steps of one run under a per-parameter rule, with its parameters in the lanes.
#pragma once

#include "optim/rule_lanes.h"

// What every step uses, copied to where stores through a `real *` cannot touch it.
typedef struct {
    const Plan *plan;
    Counters *counters;
    OptimizerCode code;
    StepFactors factors;
    Parameters parameters;
    real *probe;
    Clock clock;
    bool rate_varies;
    bool plain; // the rule is all there is to an update
} Stepper;

static inline real rate_at(const Schedule *schedule, Clock clock) {
    return schedule_rate(schedule, real_of(schedule->base), real_of(schedule->decay), clock);
}

KERNEL Stepper stepper_of(const Descent *descent, size_t width) {
    const Plan *plan = descent->plan;
    Counters *counters = descent->counters;
#define LOAD_FACTOR(field, key) .field = real_of(plan->field),
    return (Stepper){
        .plan = plan,
        .counters = counters,
        .code = plan->code,
        .factors = {.rate = real_of(counters->schedule.base),
                    .step = real_of((double)counters->step),
                    .count = real_of(counters->count),
                    .beta1_product = real_of(counters->beta1_product),
                    .beta2_product = real_of(counters->beta2_product),
                    EACH_FACTOR(LOAD_FACTOR)},
        .parameters = {(real *)descent_vector(descent, VECTOR_THETA),
                       (real *)descent_vector(descent, VECTOR_GRADIENT),
                       (real *)descent_vector(descent, VECTOR_STATE), width, 1},
        .probe = (real *)descent_vector(descent, plan->probes ? VECTOR_SCRATCH : VECTOR_THETA),
        .clock = {counters->step, counters->rows_seen, descent->evaluator->problem->rows},
        .rate_varies = schedule_decays(&counters->schedule) || counters->schedule.warmup > 0,
        .plain = plan_is_plain(plan)};
}

KERNEL void stepper_store(const Stepper *stepper) {
    Counters *counters = stepper->counters;
    counters->step = stepper->clock.step;
    counters->rows_seen = stepper->clock.rows_seen;
    counters->count = stepper->factors.count[0];
    counters->beta1_product = stepper->factors.beta1_product[0];
    counters->beta2_product = stepper->factors.beta2_product[0];
}

// Takes the batch's gradient where the rule wants it, and returns the loss there.
KERNEL double stepper_evaluate(Stepper *stepper, Evaluator *evaluator, Batch batch) {
    if (stepper->plan->probes) {
        rule_probe_within(stepper->plan, &stepper->factors, stepper->parameters, stepper->probe);
    }
    return evaluator->kernels->evaluate(evaluator, (double *)stepper->probe, batch,
                                        (double *)stepper->parameters.gradient);
}

// Steps by the gradient of so many rows.
KERNEL void stepper_step(Stepper *stepper, size_t rows) {
    Schedule *schedule = &stepper->counters->schedule;
    if (stepper->rate_varies) {
        stepper->factors.rate = rate_at(schedule, stepper->clock);
    }
    // With a plan of constants, the compiler drops all but the rule.
    if (stepper->plain) {
        rule_update(&(Plan){.code = stepper->code}, &stepper->factors, stepper->parameters, NULL);
    } else {
        rule_update(stepper->plan, &stepper->factors, stepper->parameters, stepper->counters);
    }
    clock_advance(&stepper->clock, stepper->rate_varies ? schedule : &(Schedule){0}, rows);
}
