// Many steps of a per-parameter rule in one loop, with the evaluation inlined where it is short.
#include "optim/stepper_lanes.h"
#include "problem/evaluate/evaluate_lanes.h"
#include "run/state.h"

// True if the loss is between `low` and `high`.
KERNEL bool note_loss(Progress *progress, double loss, uint64_t step, double low, double high) {
    progress->loss = loss;
    progress->loss_step = step;
    progress->sample_lowest = MIN(loss, progress->sample_lowest);
    progress->sample_highest = MAX(loss, progress->sample_highest);
    return loss > low && loss < high;
}

// With a full batch and the gradient at theta, one evaluation gives it and the loss.
KERNEL void descend_on_all_rows(Run *run, uint64_t stop, double low, double high, size_t width) {
    const Problem *problem = run->problem;
    const Quadratic quadratic = run->rows->quadratic;
    const bool inlined = quadratic.target && !problem_is_penalised(problem);
    const double weight = problem_row_weight(problem, problem->rows);
    const double factor = weight / problem->coordinates.loss_unit;
    const Descent descent = run_descent(run);
    Stepper stepper = stepper_of(&descent, width);
    const double *theta = (const double *)stepper.parameters.theta;
    real *residuals = (real *)run->evaluator->scratch;
    if (!run->counters.has_gradient) {
        evaluate_training(run->evaluator, theta, (double *)stepper.parameters.gradient);
        run->counters.has_gradient = true;
    }
    double loss = 0;
    do {
        stepper_step(&stepper, problem->rows);
        loss = inlined ? weight * quadratic_cost(&quadratic, width, theta, factor, residuals,
                                                 stepper.parameters.gradient)
                       : evaluate_training(run->evaluator, theta,
                                           (double *)stepper.parameters.gradient);
    } while (note_loss(&run->progress, loss, stepper.clock.step, low, high) &&
             stepper.clock.step < stop);
    stepper_store(&stepper);
}

KERNEL void fetch_early(const RowSet *set, size_t row, size_t width) {
    const char *terms = (const char *)matrix_row(&set->terms, row);
    for (size_t byte = 0; byte < width * sizeof(real) + 32; byte += 64) {
        __builtin_prefetch(terms + byte);
    }
    __builtin_prefetch(set->target + row);
}

// Rows so many that they have left the cache by the time their turn comes again.
static bool outgrows_cache(const RowSet *set) {
    return set->terms.rows * set->terms.stride > 30000;
}

KERNEL Batch next_batch(Run *run, const Plan *plan, uint64_t step, size_t width) {
    const RowSet *rows = run->rows;
    if (plan->full) {
        return batch_of_all(rows);
    }
    SamplerPlace *place = &run->progress.place;
    const Batch batch = sampler_take(&run->sampler, place, rows, sampler_size(plan, step));
    for (size_t i = 0; outgrows_cache(rows) && i < MIN(batch.count, (size_t)SAMPLER_LOOK_AHEAD);
         i++) {
        fetch_early(rows, run->sampler.order[place->position + SAMPLER_LOOK_AHEAD - i], width);
    }
    return batch;
}

// Takes the loss over all rows, as is due or as a batch's loss is alarming.
static bool check_loss(Run *run, uint64_t step, double low, double high) {
    Progress *progress = &run->progress;
    progress->next_check += step == progress->next_check ? run->plan.check_every : 0;
    const double loss = evaluate_training(run->evaluator, run_vector(run, VECTOR_THETA), NULL);
    return note_loss(progress, loss, step, low, high);
}

static void descend_by_batches(Run *run, uint64_t stop, double low, double high) {
    const size_t width = run->vectors.stride / LANES;
    const Progress *progress = &run->progress;
    const Descent descent = run_descent(run);
    Stepper stepper = stepper_of(&descent, width);
    bool within = true;
    do {
        const Batch batch = next_batch(run, &run->plan, stepper.clock.step, width);
        const double loss = stepper_evaluate(&stepper, run->evaluator, batch);
        stepper_step(&stepper, batch.count);
        if (stepper.clock.step == progress->next_check || !(loss < progress->ceiling)) {
            within = check_loss(run, stepper.clock.step, low, high);
        }
    } while (within && stepper.clock.step < stop);
    stepper_store(&stepper);
}

// One row at a time of a plain linear problem. Each step waits for the last, so a theta of one or
// two vectors stays in registers.
KERNEL void descend_by_rows(Run *run, uint64_t stop, double low, double high, size_t width) {
    const Problem *problem = run->problem;
    const Progress *progress = &run->progress;
    const Plan plan = {.batch_low = 1, .batch_high = 1, .probes = run->plan.probes};
    const LossCode code = problem->task.loss->code;
    const double factor = problem_row_weight(problem, 1) / problem->coordinates.loss_unit;
    const double option = problem->loss_option;
    const Descent descent = run_descent(run);
    Stepper stepper = stepper_of(&descent, width);
    stepper.plain = true;
    real *stored = stepper.parameters.theta, *probe = (real *)run_vector(run, VECTOR_SCRATCH);
    const bool is_held = __builtin_constant_p(width);
    real first = stored[0], last = stored[width - 1];
    bool within = true;
    do {
        real held[2] = {first, last}, held_gradient[2] = {0}, held_probe[2] = {0};
        if (is_held) {
            stepper.parameters.theta = held;
            stepper.parameters.gradient = held_gradient;
            probe = held_probe;
        }
        const Batch batch = next_batch(run, &plan, stepper.clock.step, width);
        rule_probe(plan.probes ? stepper.code : OPTIMIZER_gd, &stepper.factors, stepper.parameters,
                   probe);
        const double loss = row_cost(batch.set, batch.indices[batch.first], width, code, option,
                                     probe, factor, stepper.parameters.gradient);
        stepper_step(&stepper, 1);
        if (is_held) {
            stored[0] = first = held[0];
            stored[width - 1] = last = held[width - 1];
        }
        if (stepper.clock.step == progress->next_check || !(loss < progress->ceiling)) {
            within = check_loss(run, stepper.clock.step, low, high);
        }
    } while (within && stepper.clock.step < stop);
    stepper_store(&stepper);
}

static bool goes_by_plain_rows(const Run *run) {
    const Problem *problem = run->problem;
    return run->plan.batch_high == 1 && !run->plan.full && plan_is_plain(&run->plan) &&
           problem_is_linear(problem) && problem->task.loss->code != LOSS_TYPED &&
           !problem_is_penalised(problem);
}

// Few parameters get loops of their own, in which the number of vectors is a constant.
#define AT_WIDTH(function, run, ...)                                                               \
    switch ((run)->vectors.stride / LANES) {                                                       \
    case 1:                                                                                        \
        function(run, __VA_ARGS__, 1);                                                             \
        break;                                                                                     \
    case 2:                                                                                        \
        function(run, __VA_ARGS__, 2);                                                             \
        break;                                                                                     \
    default:                                                                                       \
        function(run, __VA_ARGS__, (run)->vectors.stride / LANES);                                 \
    }

// Flattened, since a call to a rule would take the step's factors out of their registers.
__attribute__((flatten)) static void descend_on_full_batches(Run *run, uint64_t stop, double low,
                                                             double high) {
    AT_WIDTH(descend_on_all_rows, run, stop, low, high)
}

static void descend(Run *run, uint64_t stop, double low, double high) {
    if (run->plan.full && !run->plan.probes && !run->plan.precision) {
        descend_on_full_batches(run, stop, low, high);
    } else if (goes_by_plain_rows(run)) {
        AT_WIDTH(descend_by_rows, run, stop, low, high)
    } else {
        descend_by_batches(run, stop, low, high);
    }
}

const StepKernels ISA_NAME(step_kernels) = {descend};
