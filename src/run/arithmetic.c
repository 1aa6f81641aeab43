#include "run/arithmetic.h"

#include "run/plan.h"

// The prediction and its slope by each scaled parameter.
static Arithmetic of_prediction(const Problem *problem) {
    Arithmetic sum = design_row_arithmetic(problem->task.design);
    sum.multiplies += (double)problem->dimension;
    return sum;
}

// A row's share of the gradient.
static Arithmetic of_row(const Problem *problem) {
    if (problem->task.surface) {
        return program_arithmetic(problem->hypothesis->gradient);
    }
    const Loss *loss = problem->task.loss;
    Arithmetic sum = of_prediction(problem);
    arithmetic_add(&sum, 1,
                   loss->kind ? loss->kind->slope_arithmetic
                              : program_arithmetic(loss->cost_and_slope));
    arithmetic_add(&sum, (double)problem->dimension, (Arithmetic){.adds = 1, .multiplies = 1});
    return sum;
}

// A row's share of a matrix of curvatures, if the optimizer keeps one.
static Arithmetic of_curvature(const Problem *problem, const Settings *settings) {
    const double size = settings_optimizer(settings)->keeps_matrix ? (double)problem->dimension : 0;
    return (Arithmetic){.adds = size * (size + 1) / 2, .multiplies = size * (size + 1) / 2};
}

static bool whitens(const Problem *problem, const Settings *settings) {
    const Optimizer *optimizer = settings_optimizer(settings);
    return problem->task.design && !optimizer->keeps_matrix &&
           (problem->options.scale == SCALE_WHITEN || optimizer->step_kind == STEP_SEARCHED);
}

// All of a step that does not grow with the batch.
static Arithmetic of_update(const Problem *problem, const Settings *settings) {
    const Optimizer *optimizer = settings_optimizer(settings);
    const double dimension = (double)problem->dimension;
    Arithmetic each = {.adds = 1 + (double)optimizer_numbers_kept(optimizer, 0),
                       .multiplies = optimizer->cost.multiplies,
                       .divides = optimizer->cost.divides,
                       .roots = optimizer->cost.roots};
    each.divides += problem->task.design ? 2 : 0; // by the rows and by the loss's unit
    if (optimizer->keeps_matrix) {
        // Its factors, two triangular solves, and the gain that the step promises.
        const double products = dimension * dimension / 6 + 2 * dimension;
        arithmetic_add(&each, 1, (Arithmetic){products, products, .divides = dimension / 2});
    }
    if (whitens(problem, settings)) {
        // Two triangular solves: out of the optimizer's coordinates, and back.
        arithmetic_add(&each, 1, (Arithmetic){dimension - 1, dimension - 1, .divides = 2});
    }
    if (problem->options.l1 > 0 || problem->options.l2 > 0) {
        arithmetic_add(&each, 1, (Arithmetic){.adds = 3, .multiplies = 4});
    }
    Arithmetic sum = {0};
    if (settings_number(settings, SETTING_CLIP) > 0) {
        arithmetic_add(&each, 1, (Arithmetic){.adds = 1, .multiplies = 2});
        arithmetic_add(&sum, 1, (Arithmetic){.divides = 1, .roots = 1});
    }
    arithmetic_add(&sum, dimension, each);
    return sum;
}

Arithmetic arithmetic_of_setup(const Problem *problem, const Settings *settings) {
    const ScaleKind scale = problem->options.scale;
    Arithmetic sum = {0};
    if (!problem->task.design) {
        return sum;
    }
    const double rows = (double)problem->rows, dimension = (double)problem->dimension;
    // Newton's steps are the same under every scale, so it only centres.
    const bool sizes = scale_is_measured(scale) && !settings_optimizer(settings)->keeps_matrix;
    if (problem->task.design->has_intercept &&
        (sizes || settings_optimizer(settings)->keeps_matrix)) {
        // A pass for the mean of each term and of the target.
        arithmetic_add(&sum, rows, design_row_arithmetic(problem->task.design));
        arithmetic_add(&sum, rows * (dimension + 1), (Arithmetic){.adds = 2});
    }
    if (sizes) {
        // One for their ranges, and one for their spreads.
        arithmetic_add(&sum, 2 * rows, design_row_arithmetic(problem->task.design));
        arithmetic_add(&sum, rows * (dimension + 1), (Arithmetic){6, 1, .divides = 1});
        arithmetic_add(&sum, dimension + 1, (Arithmetic){1, 1, .divides = 3, .roots = 1});
    }
    if (whitens(problem, settings)) {
        // Each row is rotated into a triangular factor.
        arithmetic_add(&sum, rows, of_prediction(problem));
        arithmetic_add(&sum, rows * dimension, (Arithmetic){1, 2, .divides = 2, .roots = 1});
        arithmetic_add(&sum, rows * dimension * (dimension + 1) / 2,
                       (Arithmetic){.adds = 2, .multiplies = 4});
    }
    return sum;
}

Arithmetic arithmetic_of_step(const Problem *problem, const Settings *settings) {
    const Plan plan = plan_of(problem, settings);
    Arithmetic sum = of_update(problem, settings);
    const double rows = (double)(plan.batch_low + plan.batch_high) / 2;
    arithmetic_add(&sum, rows, of_row(problem));
    arithmetic_add(&sum, rows, of_curvature(problem, settings));
    return sum;
}

Arithmetic arithmetic_of_run(const Problem *problem, const Settings *settings, double steps,
                             double epochs) {
    Arithmetic sum = arithmetic_of_setup(problem, settings);
    arithmetic_add(&sum, steps, of_update(problem, settings));
    arithmetic_add(&sum, epochs * (double)problem->rows, of_row(problem));
    // A curvature that never changes is summed once.
    const double sums = problem->quadratic && epochs > 1 ? 1 : epochs;
    arithmetic_add(&sum, sums * (double)problem->rows, of_curvature(problem, settings));
    return sum;
}
