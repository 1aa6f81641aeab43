// The `newton` optimizer: newton_step.h, in doubles, on a problem's rows or its surface.
#include "optim/methods/newton.h"

#include "base/scalar.h"
#include "optim/descent.h"
#include "optim/methods/newton_sums.h"

NewtonTraits newton_traits(const Problem *problem, double damping) {
    const LossShape loss = problem->loss_shape;
    if (!problem->task.loss) {
        return (NewtonTraits){0};
    }
    // Under a fixed damping a smooth loss has only its own curvature, as in the textbook.
    const bool may_be_straight = loss.degree > 0 && loss.square == 0 && isnan(damping);
    const bool reweights = may_be_straight || !loss.smooth || problem->options.l1 > 0;
    return (NewtonTraits){.quadratic = problem->quadratic && !reweights,
                          .reweights = reweights,
                          .rounds = problem->task.loss->kind || problem->convex || !loss.smooth};
}

// The state's rows hold this. `numbers` are newton_step.h's, then the working of the last step,
// then for a stream the curvature of the rows gone by.
typedef struct {
    Newton newton;
    bool had_all;  // the last step took all the rows
    double stride; // the share of the damped step that it took
    double numbers[];
} Memory;

enum { WORKING_CURVATURE, WORKING_SCALE, WORKING_COUPLING, WORKING_ROWS };

static size_t working_at(size_t size, size_t row) {
    return NEWTON_NUMBERS(size) + row * size;
}

static size_t state_rows(size_t size) {
    const size_t count =
        sizeof(Memory) / sizeof(double) + working_at(size, WORKING_ROWS) + TRIANGLE(size);
    return count / MAX(size, 1) + 1;
}

static Memory *memory_of(const Descent *descent) {
    return (Memory *)descent_vector(descent, VECTOR_STATE);
}

// Notes what the step that is about to be tried is made of, one coordinate at a time.
static void note_working(const Descent *descent) {
    Memory *memory = memory_of(descent);
    const size_t size = descent->evaluator->problem->dimension;
    const double *gradient = NEWTON_GRADIENT(memory->numbers, size);
    const double *step = NEWTON_STEP(memory->numbers, size);
    double *own = memory->numbers + working_at(size, WORKING_CURVATURE);
    double *scale = memory->numbers + working_at(size, WORKING_SCALE);
    double *coupling = memory->numbers + working_at(size, WORKING_COUPLING);
    const double damping = memory->newton.damping;
    double bend = 0, fall = 0;
    for (size_t j = 0; j < size; j++) {
        own[j] = NEWTON_CURVATURE(memory->numbers, size)[DIAGONAL(j)];
        scale[j] = newton_scale((int)size, memory->numbers, (int)j);
        const double turn = newton_slope_after((int)size, memory->numbers, (int)j) - gradient[j];
        bend += step[j] * (turn + damping * scale[j] * step[j]);
        fall -= step[j] * gradient[j];
    }
    memory->stride = bend / fall > 0 ? fmin(1, bend / fall) : 1;
    for (size_t j = 0; j < size; j++) {
        const double pull = (own[j] + damping * scale[j]) * step[j] / memory->stride;
        coupling[j] = fabs(gradient[j] + pull) > 1e-12 * fabs(pull) ? gradient[j] + pull : 0;
    }
    vector_copy(descent_vector(descent, VECTOR_GRADIENT), gradient, size);
}

static double value_of(const Descent *descent, const char *symbol, size_t coordinate) {
    const Memory *memory = memory_of(descent);
    const size_t size = descent->evaluator->problem->dimension;
    const char *const working[WORKING_ROWS] = {"H", "D", "c"};
    for (size_t row = 0; row < WORKING_ROWS; row++) {
        if (g_str_equal(symbol, working[row])) {
            return memory->numbers[working_at(size, row) + coordinate];
        }
    }
    return g_str_equal(symbol, "λ")   ? memory->newton.damping
           : g_str_equal(symbol, "t") ? memory->stride
                                      : NAN;
}

typedef struct {
    const Descent *descent;
    Batch batch;
    NewtonTraits traits;
    double *past;  // the curvature of a stream's earlier rows, summed; or NULL
    double *ahead; // the point in hand, padded for the kernels
} NewtonObjective;

// The earlier rows of a stream are a parabola about the point that they led to.
static void add_past(const NewtonObjective *objective, Expansion *at, double *gradient,
                     double *curvature) {
    const Problem *problem = objective->descent->evaluator->problem;
    const double *from = descent_vector(objective->descent, VECTOR_THETA), *to = objective->ahead;
    const double unit = newton_row_unit(problem, objective->batch);
    for (size_t j = 0, i = 0; j < problem->dimension; j++) {
        for (size_t k = 0; k <= j; k++, i++) {
            const double entry = unit * objective->past[i], once = k == j ? entry / 2 : entry;
            gradient[j] += once * (to[k] - from[k]);
            gradient[k] += once * (to[j] - from[j]);
            at->cost += once * (to[j] - from[j]) * (to[k] - from[k]);
            curvature[i] += entry;
        }
    }
    // The count of rows decides the width.
    at->blur = 0;
}

static void expand(void *data, const double *theta, Expansion *at, double *gradient,
                   double *curvature) {
    const NewtonObjective *objective = data;
    const Descent *descent = objective->descent;
    if (theta != descent_vector(descent, VECTOR_THETA)) {
        note_working(descent);
    }
    vector_copy(objective->ahead, theta, descent->evaluator->problem->dimension);
    descent->counters->rows_seen += objective->batch.count;
    newton_add_sums(descent->evaluator, objective->traits, objective->ahead, objective->batch, at,
                    gradient, curvature);
    if (objective->past) {
        add_past(objective, at, gradient, curvature);
    }
}

static double bound_of(void *data, int coordinate, int upper) {
    const Bounds *bounds = ((const NewtonObjective *)data)->descent->plan->bounds;
    return (upper ? bounds->high : bounds->low)[coordinate];
}

static void remember_rows(const NewtonObjective *objective, const Memory *memory) {
    const Problem *problem = objective->descent->evaluator->problem;
    const double *curvature = NEWTON_CURVATURE(memory->numbers, problem->dimension);
    for (size_t i = 0; i < TRIANGLE(problem->dimension); i++) {
        objective->past[i] = curvature[i] / newton_row_unit(problem, objective->batch);
    }
}

// What it knows of other rows, or of a point that has since been rounded, is of no use.
static void prepare(const Descent *descent, Batch batch, bool has_all) {
    const Problem *problem = descent->evaluator->problem;
    const Counters *counters = descent->counters;
    Memory *memory = memory_of(descent);
    if (!has_all || !memory->had_all) {
        const double rows =
            descent->plan->endless ? (counters->count + 1) * (double)batch.count : 1;
        const double spread = problem->task.loss ? problem_target_spread(problem) : 1;
        newton_begin(&memory->newton, memory->numbers, (int)problem->dimension,
                     spread / sqrt(rows));
    }
    memory->newton.expanded &= counters->has_gradient;
    memory->had_all = has_all;
}

static double iterate(const Descent *descent, Batch batch, G_GNUC_UNUSED double share) {
    const Problem *problem = descent->evaluator->problem;
    const Plan *plan = descent->plan;
    Counters *counters = descent->counters;
    Memory *memory = memory_of(descent);
    double *theta = descent_vector(descent, VECTOR_THETA);
    const bool has_all = batch_is_all(batch) && !plan->endless;
    const NewtonTraits traits = newton_traits(problem, plan->damping);
    NewtonObjective objective = {
        descent, batch, traits,
        plan->endless ? memory->numbers + working_at(problem->dimension, WORKING_ROWS) : NULL,
        descent_vector(descent, VECTOR_SCRATCH)};
    // The run decides when it has converged, so this goes on to the limit of a double.
    const NewtonProblem given = {.size = (int)problem->dimension,
                                 .expand = expand,
                                 .bound = plan->bounds ? bound_of : NULL,
                                 .quadratic = traits.quadratic && has_all,
                                 .linear = problem->task.loss && problem_is_linear(problem),
                                 .reweights = traits.reweights,
                                 .isotropic = !problem->task.loss,
                                 .damping = isnan(plan->damping) ? -1 : plan->damping,
                                 .tolerance = traits.reweights ? 1e-13 : 1e-22};
    const double loss = descent->evaluator->kernels->evaluate(
        descent->evaluator, theta, batch, descent_vector(descent, VECTOR_GRADIENT));
    if (!counters->stuck) {
        prepare(descent, batch, has_all);
        const NewtonOutcome outcome =
            newton_iterate(&given, &objective, &memory->newton, theta, memory->numbers);
        if (outcome != NEWTON_MOVED && outcome != NEWTON_NOT_FINITE) {
            note_working(descent);
        }
        if (objective.past && outcome != NEWTON_NOT_FINITE) {
            remember_rows(&objective, memory);
        }
        counters->stuck = has_all && outcome != NEWTON_MOVED;
        counters->has_gradient = has_all && !plan->precision;
        descent_round_theta(descent);
    }
    counters->step++;
    counters->count++;
    return loss;
}

const Method newton_method = {.state_rows = state_rows, .iterate = iterate, .value_of = value_of};
