// The steps of one run, with its parameters in the lanes.
#include "optim/rule_lanes.h"
#include "problem/evaluate/evaluate_lanes.h"
#include "run/state.h"

// What every step uses, copied to where stores through a `real *` cannot touch it.
typedef struct {
    Run *run;
    OptimizerCode code;
    StepFactors factors;
    Parameters parameters;
    real *gradient, *probe;
    Clock clock;
    bool rate_varies;
    bool plain; // no clipping and no rounding
} Stepper;

KERNEL Clock clock_of(const Run *run) {
    return (Clock){run->progress.step, run->progress.rows_seen, run->problem->rows};
}

static real rate_at(const Schedule *schedule, Clock clock) {
    return schedule_rate(schedule, real_of(schedule->base), real_of(schedule->decay), clock);
}

KERNEL Stepper stepper_of(Run *run, size_t width) {
    const Progress *progress = &run->progress;
    Stepper stepper = {
        .run = run,
        .code = run->plan.code,
        .factors = {.rate = real_of(progress->schedule.base),
                    .step = real_of((double)progress->step),
                    .count = real_of(progress->count),
                    .beta1_product = real_of(progress->beta1_product),
                    .beta2_product = real_of(progress->beta2_product)},
        .parameters = {(real *)run_vector(run, VECTOR_THETA),
                       (real *)run_vector(run, VECTOR_MEMORY), width, 1},
        .gradient = (real *)run_vector(run, VECTOR_GRADIENT),
        .probe = (real *)run_vector(run, run->plan.probes ? VECTOR_PROBE : VECTOR_THETA),
        .clock = clock_of(run),
        .rate_varies = schedule_decays(&progress->schedule) || progress->schedule.warmup > 0,
        .plain = run->plan.clip == 0 && !run->plan.precision};
#define LOAD_FACTOR(field, key) stepper.factors.field = real_of(run->settings.values[key].number);
    EACH_FACTOR(LOAD_FACTOR)
    return stepper;
}

KERNEL void stepper_store(const Stepper *stepper) {
    Progress *progress = &stepper->run->progress;
    progress->step = stepper->clock.step;
    progress->rows_seen = stepper->clock.rows_seen;
    progress->count = stepper->factors.count[0];
    progress->beta1_product = stepper->factors.beta1_product[0];
    progress->beta2_product = stepper->factors.beta2_product[0];
}

static void clip_and_round_gradient(Run *run) {
    const size_t dimension = run->problem->dimension;
    double *gradient = run_vector(run, VECTOR_GRADIENT);
    if (run->plan.clip > 0) {
        const real squares = real_of(vector_dot(gradient, gradient, dimension));
        const double factor = clip_factor(squares, real_of(run->plan.clip))[0];
        for (size_t k = 0; k < dimension; k++) {
            gradient[k] *= factor;
        }
    }
    if (run->plan.precision) {
        run->progress.overflows += precision_round(run->plan.precision, gradient, dimension);
        vector_copy(run_vector(run, VECTOR_EARLIER), run_vector(run, VECTOR_THETA), dimension);
    }
}

static void round_parameters(Run *run) {
    const Precision *precision = run->plan.precision;
    double *theta = run_vector(run, VECTOR_THETA);
    const double *earlier = run_vector(run, VECTOR_EARLIER);
    double *exact = run->evaluator->point;
    vector_copy(exact, theta, run->problem->dimension);
    run->progress.overflows += precision_round(precision, theta, run->problem->dimension);
    for (size_t k = 0; k < run->problem->dimension; k++) {
        run->progress.vanished_updates += exact[k] != earlier[k] && theta[k] == earlier[k];
    }
    run->progress.overflows += precision_round(precision, run_vector(run, VECTOR_MEMORY),
                                               MOST_MEMORY * run->vectors.stride);
}

KERNEL void take_step(Stepper *stepper, size_t rows) {
    if (stepper->rate_varies) {
        stepper->factors.rate = rate_at(&stepper->run->progress.schedule, stepper->clock);
    }
    if (!stepper->plain) {
        clip_and_round_gradient(stepper->run);
    }
    rule_step(stepper->code, &stepper->factors, stepper->parameters, stepper->gradient);
    if (!stepper->plain && stepper->run->plan.precision) {
        round_parameters(stepper->run);
    }
    stepper->clock.step++;
    stepper->clock.rows_seen += rows;
}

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
    const double factor = weight / problem->core->loss_unit;
    Stepper stepper = stepper_of(run, width);
    const double *theta = (const double *)stepper.parameters.theta;
    real *residuals = (real *)run->evaluator->scratch;
    if (!run->progress.has_gradient) {
        evaluate_training(run->evaluator, theta, (double *)stepper.gradient);
        run->progress.has_gradient = true;
    }
    double loss = 0;
    do {
        take_step(&stepper, problem->rows);
        loss = inlined ? weight * quadratic_cost(&quadratic, width, theta, factor, residuals,
                                                 stepper.gradient)
                       : evaluate_training(run->evaluator, theta, (double *)stepper.gradient);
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
    Stepper stepper = stepper_of(run, width);
    bool within = true;
    do {
        const Batch batch = next_batch(run, &run->plan, stepper.clock.step, width);
        if (run->plan.probes) {
            rule_probe(stepper.code, &stepper.factors, stepper.parameters, stepper.probe);
        }
        const double loss = run->evaluator->kernels->evaluate(
            run->evaluator, (double *)stepper.probe, batch, (double *)stepper.gradient);
        take_step(&stepper, batch.count);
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
    const LossCode code = problem->core->loss_code;
    const double factor = 1 / problem->core->loss_unit, option = problem->loss_option;
    Stepper stepper = stepper_of(run, width);
    stepper.plain = true;
    real *stored = stepper.parameters.theta, *probe = (real *)run_vector(run, VECTOR_PROBE);
    const bool is_held = __builtin_constant_p(width);
    real first = stored[0], last = stored[width - 1];
    bool within = true;
    do {
        real held[2] = {first, last}, held_gradient[2] = {0}, held_probe[2] = {0};
        if (is_held) {
            stepper.parameters.theta = held;
            stepper.gradient = held_gradient;
            probe = held_probe;
        }
        const Batch batch = next_batch(run, &plan, stepper.clock.step, width);
        rule_probe(plan.probes ? stepper.code : OPTIMIZER_gd, &stepper.factors, stepper.parameters,
                   probe);
        const double loss = row_cost(batch.set, batch.indices[batch.first], width, code, option,
                                     probe, factor, stepper.gradient);
        take_step(&stepper, 1);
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
    return run->plan.batch_high == 1 && !run->plan.full && run->plan.clip == 0 &&
           !run->plan.precision && problem->core->kind == PROBLEM_LINEAR &&
           problem->core->loss_code != LOSS_TYPED && !problem_is_penalised(problem);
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

static void descend(Run *run, uint64_t stop, double low, double high) {
    if (run->plan.full && !run->plan.probes && !run->plan.precision) {
        AT_WIDTH(descend_on_all_rows, run, stop, low, high)
    } else if (goes_by_plain_rows(run)) {
        AT_WIDTH(descend_by_rows, run, stop, low, high)
    } else {
        descend_by_batches(run, stop, low, high);
    }
}

static double find_gradient(Run *run, Batch batch) {
    const Stepper stepper = stepper_of(run, run->vectors.stride / LANES);
    rule_probe(stepper.code, &stepper.factors, stepper.parameters, stepper.probe);
    return run->evaluator->kernels->evaluate(run->evaluator, (double *)stepper.probe, batch,
                                             (double *)stepper.gradient);
}

static void update(Run *run, size_t rows) {
    Stepper stepper = stepper_of(run, run->vectors.stride / LANES);
    take_step(&stepper, rows);
    stepper_store(&stepper);
}

static double rate(const Run *run, bool with_warmup) {
    Schedule schedule = run->progress.schedule;
    schedule.warmup = with_warmup ? schedule.warmup : 0;
    return rate_at(&schedule, clock_of(run))[0];
}

const StepKernels ISA_NAME(step_kernels) = {descend, find_gradient, update, rate};
