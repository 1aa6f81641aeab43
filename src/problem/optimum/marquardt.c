#include "problem/optimum/marquardt.h"

#include "problem/scale/term_summary.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

// Sums of anything larger could overflow.
static const double TOO_LARGE = 1e300;
// Shares of the residuals that a full step would remove: near enough to take it untested, and done.
static const double NEAR = 1e-4, ARRIVED = 1e-9;
// A share of each column that keeps the factor from being singular.
static const double LEAST_RIDGE = 1e-14;
// A column of which the linear ones leave less than this share is held still, or it would drift.
static const double OWN_SHARE = 1e-12;
enum { MOST_RETRIES = 12, MOST_FULL_STEPS = 12, REWEIGHTINGS = 3 };

static Linearisation linearisation_new(size_t count) {
    return (Linearisation){count,
                           matrix_new(count + 1, count + 1),
                           matrix_new(PROGRAM_BLOCK, count + 1),
                           matrix_new(count + 1, count + 1),
                           matrix_new(count, count + 1),
                           doubles_new(count)};
}

static void linearisation_clear(Linearisation *columns) {
    matrix_clear(&columns->triangle);
    matrix_clear(&columns->block);
    matrix_clear(&columns->damped);
    matrix_clear(&columns->ridge);
    free(columns->point);
}

static Bounds bounds_by_column(const Problem *problem, const size_t *order) {
    const Bounds bounds =
        problem_is_bounded(problem) ? bounds_new(problem->coefficient_count) : (Bounds){0};
    for (size_t k = 0; k < bounds.size; k++) {
        bounds.low[k] = problem->bounds.low[order[k]];
        bounds.high[k] = problem->bounds.high[order[k]];
    }
    return bounds;
}

Marquardt marquardt_new(const Problem *problem) {
    const size_t count = problem->coefficient_count;
    const bool *is_linear = problem->hypothesis->is_linear;
    size_t *order = g_new0(size_t, count), linear_count = 0;
    for (size_t j = 0; j < count; j++) {
        order[linear_count] = j;
        linear_count += is_linear[j];
    }
    for (size_t j = 0, place = linear_count; j < count; j++) {
        if (!is_linear[j]) {
            order[place++] = j;
        }
    }
    const TermSummary *terms = problem->terms;
    const bool predicts_target = problem->loss_shape.degree > 0;
    return (Marquardt){.problem = problem,
                       .evaluator = evaluator_new(problem),
                       .order = order,
                       .linear = linearisation_new(linear_count),
                       .all = linearisation_new(count),
                       .bounds = bounds_by_column(problem, order),
                       .is_held = g_new0(bool, count),
                       .step = doubles_new(count),
                       .trial = doubles_new(count),
                       .sizes = doubles_new(count),
                       .magnitude =
                           predicts_target ? hypot(terms->target_mean, terms->target_spread) : 1};
}

void marquardt_clear(Marquardt *fit) {
    evaluator_free(fit->evaluator);
    g_free(fit->order);
    linearisation_clear(&fit->linear);
    linearisation_clear(&fit->all);
    bounds_clear(&fit->bounds);
    g_free(fit->is_held);
    free(fit->step);
    free(fit->trial);
    free(fit->sizes);
}

// Returns the block's total cost, and leaves its predictions and slopes in the evaluator.
static double score_block(Marquardt *fit, const double *coefficients, Batch block,
                          bool differentiate) {
    Evaluator *evaluator = fit->evaluator;
    for (size_t k = 0; k < fit->problem->hypothesis->input_count; k++) {
        evaluator->model_inputs[k] = matrix_row(&block.set->columns, k) + block.first;
    }
    model_predict(&evaluator->model, coefficients, evaluator->model_inputs, block.count,
                  evaluator->predictions, differentiate);
    evaluator->kernels->score(evaluator, block);
    for (size_t i = 0; fit->rounding > 0 && i < block.count; i++) {
        const double residual = evaluator->predictions[i] - block.set->target[block.first + i];
        const double clipped = CLAMP(residual, -fit->rounding, fit->rounding);
        evaluator->slopes[i] = rows_weight(block.set, block.first + i) * clipped;
        evaluator->costs[i] = evaluator->slopes[i] * (residual - clipped / 2);
    }
    double total = 0;
    vectors_dot((const double *[]){evaluator->costs}, 1, NULL, block.count, &total);
    return total;
}

// Each row's cost is stood in for by a parabola with its slope. That bends as the loss does, but at
// least enough to be lowest no farther off than the target.
static void weigh_rows(Marquardt *fit, Batch block, Weighing weighing, double *roots) {
    Evaluator *evaluator = fit->evaluator;
    const LossShape *shape = &fit->problem->loss_shape;
    const double *target = block.set->target + block.first, least = 1e-12 * fit->magnitude + 1e-290;
    double *slopes = evaluator->slopes;
    evaluator->kernels->second_derivative(evaluator, block, roots);
    for (size_t i = 0; i < block.count; i++) {
        const double residual = evaluator->predictions[i] - target[i];
        const double reach = shape->degree > 0 ? MAX(fabs(residual), least)
                                               : MAX(fabs(evaluator->predictions[i]), 4);
        if (weighing != WEIGH_BY_LOSS) {
            roots[i] =
                rows_weight(block.set, block.first + i) / (weighing == WEIGH_EVENLY ? 1 : reach);
            slopes[i] = roots[i] * residual;
        } else if (fit->rounding > 0) {
            roots[i] = rows_weight(block.set, block.first + i) * fmin(1, fit->rounding / reach);
        } else if (shape->square == 0) {
            roots[i] = fmax(roots[i], fabs(slopes[i]) / reach);
        }
        roots[i] = sqrt(roots[i]);
        slopes[i] = roots[i] > 0 ? slopes[i] / roots[i] : 0;
    }
}

// False if a value is out of range.
static bool absorb_block(Marquardt *fit, Batch block, Linearisation *columns, Weighing weighing) {
    double roots[PROGRAM_BLOCK];
    weigh_rows(fit, block, weighing, roots);
    Matrix *rows = &columns->block;
    rows->rows = block.count;
    bool in_range = true;
    for (size_t k = 0; k < columns->count; k++) {
        const double *slopes = fit->evaluator->model.derivatives[fit->order[k]];
        for (size_t i = 0; i < block.count; i++) {
            // A slope may be infinite in one row, as that of sqrt(x - a) is.
            const double value = roots[i] * slopes[i];
            matrix_row(rows, i)[k] = fabs(value) < TOO_LARGE ? value : 0;
        }
    }
    for (size_t i = 0; i < block.count; i++) {
        matrix_row(rows, i)[columns->count] = fit->evaluator->slopes[i];
        in_range &= fabs(fit->evaluator->slopes[i]) < TOO_LARGE;
    }
    if (in_range) {
        triangle_absorb_any_size(&columns->triangle, rows);
    }
    return in_range;
}

// Only the loss itself can press a coefficient against its bound.
static void hold_at_bounds(Marquardt *fit, Weighing weighing) {
    const Linearisation *all = &fit->all;
    for (size_t k = 0; k < all->count; k++) {
        double slope = 0;
        for (size_t i = 0; i <= k; i++) {
            slope += matrix_row(&all->triangle, i)[k] * matrix_row(&all->triangle, i)[all->count];
        }
        fit->is_held[k] =
            bounds_fix(&fit->bounds, k) || (weighing == WEIGH_BY_LOSS && slope != 0 &&
                                            bounds_block(&fit->bounds, k, all->point[k], -slope));
    }
    triangle_drop_columns(&fit->all.triangle, fit->is_held, all->count);
}

double marquardt_linearise(Marquardt *fit, const double *coefficients, Linearisation *columns,
                           Weighing weighing) {
    const Batch all = batch_of_all(&fit->problem->training);
    double total = 0;
    fit->passes++;
    if (columns) {
        vector_zero(columns->triangle.values, columns->triangle.rows * columns->triangle.stride);
    }
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        total += score_block(fit, coefficients, block, columns != NULL);
        if (job_cancelled(fit->job) || (columns && !absorb_block(fit, block, columns, weighing))) {
            return INFINITY;
        }
    }
    for (size_t k = 0; columns && k < columns->count; k++) {
        columns->point[k] = coefficients[fit->order[k]];
    }
    if (columns == &fit->all && fit->bounds.low) {
        hold_at_bounds(fit, weighing);
    }
    return isfinite(total) ? total / (double)all.count : INFINITY;
}

double marquardt_cost(Marquardt *fit, const double *coefficients) {
    return marquardt_linearise(fit, coefficients, NULL, WEIGH_BY_LOSS);
}

void marquardt_rows(Marquardt *fit, const double *coefficients, double *residuals, double *slopes) {
    const Batch all = batch_of_all(&fit->problem->training);
    fit->passes++;
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        score_block(fit, coefficients, block, false);
        vector_copy(residuals + first, fit->evaluator->predictions, block.count);
        vector_add(residuals + first, -1, all.set->target + first, block.count);
        vector_copy(slopes + first, fit->evaluator->slopes, block.count);
    }
}

// Of a column's rows from `first` up to `end`.
static double part_length(const Linearisation *columns, size_t column, size_t first, size_t end) {
    const Matrix *triangle = &columns->triangle;
    return cblas_dnrm2((int)(end - first), matrix_row(triangle, first) + column,
                       (int)triangle->stride);
}

double linearisation_length(const Linearisation *columns, size_t column) {
    return part_length(columns, column, 0, column + 1);
}

// Finds the step, with each column held back by `damping` times its size.
static void find_step(Marquardt *fit, Linearisation *columns, double damping) {
    const size_t count = columns->count;
    vector_copy(columns->damped.values, columns->triangle.values,
                (count + 1) * columns->damped.stride);
    vector_zero(columns->ridge.values, count * columns->ridge.stride);
    for (size_t k = 0; k < count; k++) {
        const double ridge =
            fmax(damping * fit->sizes[k], LEAST_RIDGE * linearisation_length(columns, k));
        matrix_row(&columns->ridge, k)[k] = ridge > 0 ? ridge : 1;
    }
    triangle_absorb_any_size(&columns->damped, &columns->ridge);
    for (size_t k = 0; k < count; k++) {
        fit->step[k] = -matrix_row(&columns->damped, k)[count];
    }
    bounds_solve(&fit->bounds, columns->point, &columns->damped, count, fit->step);
}

void marquardt_full_step(Marquardt *fit) {
    find_step(fit, &fit->all, 0);
}

static void take_step(const Marquardt *fit, const Linearisation *columns, double *coefficients) {
    for (size_t k = 0; k < columns->count; k++) {
        const Bounds own = bounds_part(&fit->bounds, k, 1);
        bounds_move(&own, &coefficients[fit->order[k]], 1, &fit->step[k], 1);
    }
}

static void step_linear(Marquardt *fit, double *coefficients, Weighing weighing) {
    if (fit->linear.count > 0 &&
        (isfinite(marquardt_linearise(fit, coefficients, &fit->linear, weighing)) ||
         weighing != WEIGH_BY_LOSS)) {
        find_step(fit, &fit->linear, 0);
        take_step(fit, &fit->linear, coefficients);
    }
}

double marquardt_solve_linear(Marquardt *fit, double *coefficients) {
    const LossShape *shape = &fit->problem->loss_shape;
    for (size_t k = 0; k < fit->linear.count; k++) {
        coefficients[fit->order[k]] = 0;
    }
    bounds_project(&fit->problem->bounds, coefficients);
    const bool is_robust = shape->degree > 0 && shape->square == 0;
    // A loss such as h - y*log(h) has no value at zero, but has one near the targets.
    if (shape->degree > 0 ? is_robust : isinf(marquardt_cost(fit, coefficients))) {
        step_linear(fit, coefficients, WEIGH_EVENLY);
    }
    for (int i = 0; i < (shape->square > 0 ? 1 : REWEIGHTINGS); i++) {
        vector_copy(fit->trial, coefficients, fit->all.count);
        step_linear(fit, coefficients, is_robust ? WEIGH_FOR_MEDIAN : WEIGH_BY_LOSS);
        if (shape->degree == 0 && isinf(marquardt_cost(fit, coefficients))) {
            vector_copy(coefficients, fit->trial, fit->all.count);
        }
    }
    return marquardt_cost(fit, coefficients);
}

// The share of the weighted residuals that a full step would remove.
static double removable_share(const Marquardt *fit) {
    const size_t last = fit->all.count;
    return part_length(&fit->all, last, 0, last) / linearisation_length(&fit->all, last);
}

// Near the minimum the cost falls by less than its rounding, but the gradient still tells.
static bool take_full_steps(Marquardt *fit, double *coefficients, double *cost) {
    double share = removable_share(fit);
    for (int i = 0; i < MOST_FULL_STEPS && share > ARRIVED; i++) {
        vector_copy(fit->trial, coefficients, fit->all.count);
        marquardt_full_step(fit);
        take_step(fit, &fit->all, fit->trial);
        const double next = marquardt_linearise(fit, fit->trial, &fit->all, WEIGH_BY_LOSS);
        if (!(next <= *cost + 1e-6 * fabs(*cost) && removable_share(fit) < share)) {
            break;
        }
        vector_copy(coefficients, fit->trial, fit->all.count);
        *cost = next;
        share = removable_share(fit);
    }
    return !(share > ARRIVED);
}

// Raises the damping until a step lowers the cost. False if none does.
static bool step_down(Marquardt *fit, double *coefficients, double cost, double *damping) {
    const bool is_square = fit->problem->loss_shape.square > 0;
    for (size_t k = is_square ? fit->linear.count : 0; k < fit->all.count; k++) {
        // What the linear coefficients can make up for does not hold a step back.
        const size_t first = k < fit->linear.count ? k : fit->linear.count;
        const double own = part_length(&fit->all, k, first, k + 1),
                     whole = linearisation_length(&fit->all, k);
        fit->sizes[k] = fmax(0.5 * fit->sizes[k], own > OWN_SHARE * whole ? own : whole);
    }
    for (int retry = 0; retry < MOST_RETRIES; retry++) {
        vector_copy(fit->trial, coefficients, fit->all.count);
        find_step(fit, &fit->all, *damping);
        take_step(fit, &fit->all, fit->trial);
        if (is_square || retry % 2 == 0) {
            step_linear(fit, fit->trial, WEIGH_BY_LOSS);
        }
        if (marquardt_cost(fit, fit->trial) < cost) {
            vector_copy(coefficients, fit->trial, fit->all.count);
            *damping /= retry == 0 ? 3 : 1;
            return true;
        }
        *damping = fmax(*damping, 1e-8) * (2 + 2 * retry);
    }
    return false;
}

double marquardt_descend(Marquardt *fit, double *coefficients, int iterations, bool *is_at_rest) {
    bounds_project(&fit->problem->bounds, coefficients);
    vector_zero(fit->sizes, fit->all.count);
    double damping = 0.03, near = NEAR;
    *is_at_rest = true;
    for (int i = 0; i < iterations; i++) {
        double cost = marquardt_linearise(fit, coefficients, &fit->all, WEIGH_BY_LOSS);
        if (isinf(cost)) {
            return cost;
        }
        if (!(removable_share(fit) > near)) {
            if (take_full_steps(fit, coefficients, &cost)) {
                return cost;
            }
            near /= 100;
        } else if (!step_down(fit, coefficients, cost, &damping)) {
            take_full_steps(fit, coefficients, &cost);
            return cost;
        }
    }
    *is_at_rest = false;
    return marquardt_cost(fit, coefficients);
}
