// A pack of points at a time, with the points in the lanes.
#include "problem/score_lanes.h"

enum { PACK = PACK_VECTORS * LANES, ROWS_IN_BLOCK = PROGRAM_BLOCK / PACK };

// One value for each point of the pack.
typedef struct {
    real lanes[PACK_VECTORS];
} __attribute__((may_alias)) Packed;

// Adds to each of `count` results its own numbers times the packs. Number k of result i is
// numbers[i][k * spacing].
KERNEL void add_products(const double *const *numbers, size_t spacing, size_t count,
                         const Packed *packs, size_t from, size_t to, Packed *results) {
    Packed sums[2];
    UNROLLED for (size_t i = 0; i < count; i++) {
        UNROLLED for (size_t v = 0; v < PACK_VECTORS; v++) {
            sums[i].lanes[v] = results[i].lanes[v];
        }
    }
    for (size_t k = from; k < to; k++) {
        UNROLLED for (size_t i = 0; i < count; i++) {
            UNROLLED for (size_t v = 0; v < PACK_VECTORS; v++) {
                sums[i].lanes[v] += numbers[i][k * spacing] * packs[k].lanes[v];
            }
        }
    }
    UNROLLED for (size_t i = 0; i < count; i++) {
        UNROLLED for (size_t v = 0; v < PACK_VECTORS; v++) {
            results[i].lanes[v] = sums[i].lanes[v];
        }
    }
}

KERNEL void fill(Packed *packed, double value) {
    UNROLLED for (size_t v = 0; v < PACK_VECTORS; v++) {
        packed->lanes[v] = real_of(value);
    }
}

// Uses that the matrix is upper triangular. Leaves the gradient of half the sum of squares.
static void sum_quadratic(const Quadratic *quadratic, const Packed *theta, Packed *residuals,
                          Packed *total, Packed *gradient) {
    const size_t size = quadratic->matrix.rows;
    fill(total, 0);
    for (size_t i = 0; i < size; i++) {
        fill(&residuals[i], -quadratic->target[i]);
        const double *row = matrix_row(&quadratic->matrix, i);
        add_products(&row, 1, 1, theta, i, size, &residuals[i]);
        UNROLLED for (size_t v = 0; v < PACK_VECTORS; v++) {
            total->lanes[v] += residuals[i].lanes[v] * residuals[i].lanes[v];
        }
        if (gradient) {
            fill(&gradient[i], 0);
            const double *column = matrix_row(&quadratic->transposed, i);
            add_products(&column, 1, 1, residuals, 0, i + 1, &gradient[i]);
        }
    }
}

// Predicts and scores a few rows for every point. Returns their terms, side by side.
KERNEL const double *score_rows(Evaluator *evaluator, const Packed *theta, Batch block) {
    const RowSet *set = block.set;
    const size_t dimension = set->terms.columns, stride = set->terms.stride;
    Packed *predictions = (Packed *)evaluator->predictions;
    for (size_t i = 0; i < block.count; i++) {
        const size_t row = block.indices ? block.indices[block.first + i] : block.first + i;
        fill((Packed *)evaluator->targets + i, set->target[row]);
        for (size_t k = 0; k < set->columns.rows; k++) {
            double *copies = matrix_row(&evaluator->gathered, k);
            fill((Packed *)copies + i, matrix_row(&set->columns, k)[row]);
            evaluator->cost_inputs[3 + k] = copies;
        }
        for (size_t j = 0; block.indices && j < stride / LANES; j++) {
            ((real *)(evaluator->scratch + i * stride))[j] =
                ((const real *)matrix_row(&set->terms, row))[j];
        }
    }
    const double *terms = block.indices ? evaluator->scratch : matrix_row(&set->terms, block.first);
    for (size_t i = 0; i < block.count; i += 2) {
        // An odd last row is paired with itself.
        const double *pair[] = {terms + i * stride, terms + MIN(i + 1, block.count - 1) * stride};
        fill(&predictions[i], 0);
        fill(&predictions[i + 1], 0);
        add_products(pair, 1, 2, theta, 0, dimension, &predictions[i]);
    }
    score_values(evaluator, evaluator->targets, block.count * PACK);
    return terms;
}

static void sum_rows(Evaluator *evaluator, const Packed *theta, Batch batch, Packed *total,
                     Packed *gradient) {
    const size_t dimension = batch.set->terms.columns, stride = batch.set->terms.stride;
    const Packed *costs = (const Packed *)evaluator->costs;
    const Packed *slopes = (const Packed *)evaluator->slopes;
    fill(total, 0);
    for (size_t j = 0; gradient && j < dimension; j++) {
        fill(&gradient[j], 0);
    }
    for (size_t done = 0; done < batch.count; done += ROWS_IN_BLOCK) {
        const Batch block = batch_part(batch, done, ROWS_IN_BLOCK);
        const double *terms = score_rows(evaluator, theta, block);
        add_products((const double *[]){&(const double){1}}, 0, 1, costs, 0, block.count, total);
        size_t j = 0;
        for (; gradient && j + 2 <= dimension; j += 2) {
            const double *pair[] = {terms + j, terms + j + 1};
            add_products(pair, stride, 2, slopes, 0, block.count, &gradient[j]);
        }
        if (gradient && j < dimension) {
            add_products((const double *[]){terms + j}, stride, 1, slopes, 0, block.count,
                         &gradient[j]);
        }
    }
}

static void add_penalty(const Problem *problem, const Packed *theta, Packed *losses,
                        Packed *gradient) {
    for (size_t j = 0; j < problem->dimension; j++) {
        const double size = problem->core->penalised_diagonal[j];
        for (size_t v = 0; v < PACK_VECTORS; v++) {
            real slope;
            losses->lanes[v] += penalty_of(problem, size * theta[j].lanes[v], &slope);
            if (gradient) {
                gradient[j].lanes[v] += size * slope;
            }
        }
    }
}

static void evaluate_linear(Evaluator *evaluator, const Packed *theta, Batch batch, Packed *losses,
                            Packed *gradient) {
    const Problem *problem = evaluator->problem;
    const Quadratic *quadratic = &batch.set->quadratic;
    const double weight = problem_row_weight(problem, batch.count);
    double floor = 0, loss_factor = weight / (double)batch.count, gradient_factor = loss_factor;
    if (quadratic->target && batch_is_all(batch)) {
        sum_quadratic(quadratic, theta, (Packed *)evaluator->scratch, losses, gradient);
        floor = weight * quadratic->floor;
        loss_factor = weight * quadratic->weight;
        gradient_factor = 2 * loss_factor;
    } else {
        sum_rows(evaluator, theta, batch, losses, gradient);
    }
    gradient_factor /= problem->core->loss_unit;
    for (size_t v = 0; v < PACK_VECTORS; v++) {
        losses->lanes[v] = floor + loss_factor * losses->lanes[v];
    }
    for (size_t j = 0; gradient && j < problem->dimension; j++) {
        UNROLLED for (size_t v = 0; v < PACK_VECTORS; v++) {
            gradient[j].lanes[v] *= gradient_factor;
        }
    }
    if (batch_is_penalised(problem, batch)) {
        add_penalty(problem, theta, losses, gradient);
    }
}

// A formula already fills the lanes with rows, so its points gain nothing from going together.
static void evaluate_in_turn(Evaluator *evaluator, const double *thetas, Batch batch,
                             double *losses, double *gradients) {
    const size_t dimension = evaluator->problem->dimension;
    double *gradient = gradients ? evaluator->point_gradient : NULL;
    for (size_t p = 0; p < PACK; p++) {
        for (size_t j = 0; j < dimension; j++) {
            evaluator->point[j] = thetas[j * PACK + p];
        }
        losses[p] =
            isnan(evaluator->point[0])
                ? NAN
                : evaluator->kernels->evaluate(evaluator, evaluator->point, batch, gradient);
        for (size_t j = 0; gradient && j < dimension; j++) {
            gradients[j * PACK + p] = gradient[j];
        }
    }
}

void ISA_NAME(evaluate_pack)(Evaluator *evaluator, const double *thetas, Batch batch,
                             double *losses, double *gradients) {
    const Problem *problem = evaluator->problem;
    const ProblemCore *core = problem->core;
    if (core->kind == PROBLEM_SURFACE) {
        machine_run(gradients ? evaluator->model_gradient : evaluator->model,
                    (const double *[]){thetas, thetas + PACK},
                    (double *[]){losses, gradients, gradients ? gradients + PACK : NULL}, PACK);
    } else if (core->kind == PROBLEM_LINEAR &&
               (core->penalised_diagonal || !problem_is_penalised(problem))) {
        evaluate_linear(evaluator, (const Packed *)thetas, batch, (Packed *)losses,
                        (Packed *)gradients);
    } else {
        evaluate_in_turn(evaluator, thetas, batch, losses, gradients);
    }
}
