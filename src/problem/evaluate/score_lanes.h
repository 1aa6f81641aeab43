// The loss and the penalty over blocks, whether their lanes hold rows or points.
#pragma once

#include "base/lanes.h"
#include "problem/evaluate/evaluate.h"
#include "problem/loss/named/all.h"

typedef struct {
    real cost, slope;
} RowScore;

KERNEL RowScore score_named(LossCode loss, real h, real y, double option) {
    switch (loss) {
#define NAMED_SCORE(name, ...)                                                                     \
    case LOSS_##name:                                                                              \
        return (RowScore){name##_cost(h, y, real_of(option)), name##_slope(h, y, real_of(option))};
        EACH_LOSS(NAMED_SCORE)
    case LOSS_TYPED:
        break;
    }
    return (RowScore){0};
}

// Points a typed loss at r, h and y. The caller supplies the columns that follow them.
static inline void prepare_typed_inputs(Evaluator *evaluator, const double *targets, size_t count) {
    const real *h = (const real *)evaluator->predictions, *y = (const real *)targets;
    real *inputs = (real *)evaluator->loss_inputs;
    const size_t block = PROGRAM_BLOCK / LANES;
    for (size_t i = 0; i < vectors_for(count); i++) {
        inputs[i] = h[i] - y[i];
    }
    if (evaluator->problem->task.loss->uses_h_or_y) {
        const double centre = evaluator->problem->coordinates.target_centre;
        for (size_t i = 0; i < vectors_for(count); i++) {
            inputs[block + i] = h[i] + centre;
            inputs[2 * block + i] = y[i] + centre;
        }
    }
    for (size_t k = 0; k < 3; k++) {
        evaluator->cost_inputs[k] = evaluator->loss_inputs + k * PROGRAM_BLOCK;
    }
}

// Fills `costs` and `slopes` from `predictions`.
KERNEL void score_values(Evaluator *evaluator, const double *targets, size_t count) {
    const real *predictions = (const real *)evaluator->predictions;
    const real option = real_of(evaluator->problem->loss_option);
    real *costs = (real *)evaluator->costs, *slopes = (real *)evaluator->slopes;
    switch (evaluator->problem->task.loss->code) {
#define SCORE_BLOCK(name, ...)                                                                     \
    case LOSS_##name:                                                                              \
        for (size_t i = 0; i < vectors_for(count); i++) {                                          \
            const real h = predictions[i], y = ((const real *)targets)[i];                         \
            costs[i] = name##_cost(h, y, option);                                                  \
            slopes[i] = name##_slope(h, y, option);                                                \
        }                                                                                          \
        break;
        EACH_LOSS(SCORE_BLOCK)
    case LOSS_TYPED:
        prepare_typed_inputs(evaluator, targets, count);
        machine_run(evaluator->cost, evaluator->cost_inputs,
                    (double *[]){evaluator->costs, evaluator->slopes}, count);
        break;
    }
}

// The penalty on standardised coefficients, and its slope as the optimizer sees it.
KERNEL real penalty_of(const Problem *problem, double share, real coefficient, real *slope) {
    const real zero = real_of(0);
    const double l1 = share * problem->options.l1, l2 = share * problem->options.l2;
    *slope = (l1 * mae_slope(coefficient, zero, zero) + l2 * coefficient) *
             (1 / problem->coordinates.loss_unit);
    return l1 * mae_cost(coefficient, zero, zero) + l2 * squared_cost(coefficient, zero, zero);
}

// How much of the penalty goes with a batch: as much as of J, but none with the rows held out.
static inline double penalty_share(const Problem *problem, Batch batch) {
    if (!problem_is_penalised(problem) || batch.set == &problem->holdout) {
        return 0;
    }
    return problem->options.sum ? (double)batch.count / (double)problem->rows : 1;
}

// Defined in pack_kernel.c.
void ISA_NAME(evaluate_pack)(Evaluator *evaluator, const double *thetas, Batch batch,
                             double *losses, double *gradients);
