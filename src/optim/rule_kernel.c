#include "optim/stepper_lanes.h"

static double iterate(const Descent *descent, Batch batch, double share) {
    Stepper stepper = stepper_of(descent, descent->vectors->stride / LANES);
    const double loss = stepper_evaluate(&stepper, descent->evaluator, batch);
    for (size_t j = 0; share != 1 && j < stepper.parameters.count; j++) {
        stepper.parameters.gradient[j] *= share;
    }
    stepper_step(&stepper, batch.count);
    stepper_store(&stepper);
    descent->counters->has_gradient = false;
    return loss;
}

static double rate(const Schedule *schedule, Clock clock) {
    return rate_at(schedule, clock)[0];
}

const RuleKernels ISA_NAME(rule_kernels) = {iterate, rate};
