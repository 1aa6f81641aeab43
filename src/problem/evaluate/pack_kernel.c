// A pack of points at a time, with the points in the lanes.
#include "problem/evaluate/score_lanes.h"

enum { PACK = PACK_VECTORS * LANES, ROWS_IN_BLOCK = PROGRAM_BLOCK / PACK };

// One value for each point of the pack.
typedef struct {
    real lanes[PACK_VECTORS];
} __attribute__((may_alias)) Packed;

#define EACH_VECTOR(v)                                                                             \
    UNROLLED                                                                                       \
    for (size_t v = 0; (v) < PACK_VECTORS; (v)++)

// Two results at a time fill the registers, and share the loads of the packs.
typedef struct {
    Packed first, second;
} Pair;

// sum += numbers[k * spacing] * packs[k], for two rows of numbers.
KERNEL void add_products(Pair *sums, const double *first, const double *second, size_t spacing,
                         const Packed *packs, size_t from, size_t to) {
    for (size_t k = from; k < to; k++) {
        EACH_VECTOR(v) {
            const real shared = real_in_register(packs[k].lanes[v]);
            sums->first.lanes[v] += first[k * spacing] * shared;
            sums->second.lanes[v] += second[k * spacing] * shared;
        }
    }
}

KERNEL void fill(Packed *packed, double value) {
    EACH_VECTOR(v) {
        packed->lanes[v] = real_of(value);
    }
}

KERNEL void store(Packed *to, const Packed *from, double factor) {
    EACH_VECTOR(v) {
        to->lanes[v] = factor * from->lanes[v];
    }
}

// An odd last index is paired with itself.
KERNEL size_t partner(size_t index, size_t count) {
    return index + (index + 1 < count);
}

// Gives the sum of squares, and the gradient of half of it times `factor`. The matrix is upper
// triangular.
static void sum_quadratic(const Quadratic *quadratic, const Packed *theta, double factor,
                          Packed *residuals, Packed *total, Packed *gradient) {
    const Matrix rows = quadratic->matrix, columns = quadratic->transposed;
    for (size_t i = 0; i < rows.rows; i += 2) {
        const size_t next = partner(i, rows.rows);
        Pair sums;
        fill(&sums.first, -quadratic->target[i]);
        fill(&sums.second, -quadratic->target[next]);
        add_products(&sums, matrix_row(&rows, i), matrix_row(&rows, next), 1, theta, i, rows.rows);
        store(&residuals[i], &sums.first, 1);
        store(&residuals[next], &sums.second, 1);
    }
    for (size_t i = 0; gradient && i < rows.rows; i += 2) {
        const size_t next = partner(i, rows.rows);
        Pair sums = {0};
        add_products(&sums, matrix_row(&columns, i), matrix_row(&columns, next), 1, residuals, 0,
                     next + 1);
        store(&gradient[i], &sums.first, factor);
        store(&gradient[next], &sums.second, factor);
    }
    Packed squares = {0};
    for (size_t i = 0; i < rows.rows; i++) {
        EACH_VECTOR(v) {
            squares.lanes[v] += residuals[i].lanes[v] * residuals[i].lanes[v];
        }
    }
    store(total, &squares, 1);
}

KERNEL size_t row_at(Batch block, size_t i) {
    return block.indices ? block.indices[block.first + i] : block.first + i;
}

// The block's terms, side by side.
KERNEL const double *terms_of(Evaluator *evaluator, Batch block) {
    const Matrix *terms = &block.set->terms;
    for (size_t i = 0; block.indices && i < block.count; i++) {
        for (size_t j = 0; j < terms->stride / LANES; j++) {
            ((real *)(evaluator->scratch + i * terms->stride))[j] =
                ((const real *)matrix_row(terms, row_at(block, i)))[j];
        }
    }
    return block.indices ? evaluator->scratch : matrix_row(terms, block.first);
}

// A named loss is worked out while the predictions are still in registers.
KERNEL void score_row(LossCode loss, double option, const Packed *predictions, double target,
                      Packed *total, Packed *slopes) {
    EACH_VECTOR(v) {
        const RowScore score = score_named(loss, predictions->lanes[v], real_of(target), option);
        total->lanes[v] += score.cost;
        slopes->lanes[v] = score.slope;
    }
}

// Any loss, with any weights, from the predictions as they are stored.
static void score_stored(Evaluator *evaluator, Batch block, Packed *total) {
    const RowSet *set = block.set;
    for (size_t i = 0; i < block.count; i++) {
        fill((Packed *)evaluator->targets + i, set->target[row_at(block, i)]);
        for (size_t k = 0; k < set->columns.rows; k++) {
            double *copies = matrix_row(&evaluator->gathered, k);
            fill((Packed *)copies + i, matrix_row(&set->columns, k)[row_at(block, i)]);
            evaluator->cost_inputs[3 + k] = copies;
        }
    }
    score_values(evaluator, evaluator->targets, block.count * PACK);
    for (size_t i = 0; i < block.count; i++) {
        const double weight = rows_weight(set, row_at(block, i));
        Packed *slopes = (Packed *)evaluator->slopes + i;
        EACH_VECTOR(v) {
            total->lanes[v] += weight * ((const Packed *)evaluator->costs)[i].lanes[v];
        }
        if (set->weights) {
            store(slopes, slopes, weight);
        }
    }
}

// Adds the block's costs to the total, and leaves its slopes in the evaluator.
KERNEL void score_block(Evaluator *evaluator, LossCode loss, const Packed *theta, Batch block,
                        const double *terms, Packed *total) {
    const size_t dimension = block.set->terms.columns, stride = block.set->terms.stride;
    const double *targets = block.set->target, option = evaluator->problem->loss_option;
    Packed *predictions = (Packed *)evaluator->predictions, *slopes = (Packed *)evaluator->slopes;
    for (size_t i = 0; i < block.count; i += 2) {
        const size_t next = partner(i, block.count);
        Pair sums = {0};
        add_products(&sums, terms + i * stride, terms + next * stride, 1, theta, 0, dimension);
        if (loss == LOSS_TYPED) {
            store(&predictions[i], &sums.first, 1);
            store(&predictions[next], &sums.second, 1);
            continue;
        }
        score_row(loss, option, &sums.first, targets[row_at(block, i)], total, &slopes[i]);
        if (next > i) {
            score_row(loss, option, &sums.second, targets[row_at(block, next)], total,
                      &slopes[next]);
        }
    }
    if (loss == LOSS_TYPED) {
        score_stored(evaluator, block, total);
    }
}

// Gives the sum of the rows' costs, and of their gradients times `factor`.
static void sum_rows(Evaluator *evaluator, const Packed *theta, Batch batch, double factor,
                     Packed *total, Packed *gradient) {
    const size_t dimension = batch.set->terms.columns, stride = batch.set->terms.stride;
    // Weighted rows go the way of a typed loss, so that the named ones' loops stay as short.
    const LossCode loss = batch.set->weights ? LOSS_TYPED : evaluator->problem->task.loss->code;
    const size_t most = loss == LOSS_TYPED ? ROWS_IN_BLOCK : PACK_ROWS;
    fill(total, 0);
    for (size_t j = 0; gradient && j < dimension; j++) {
        fill(&gradient[j], 0);
    }
    for (size_t done = 0; done < batch.count; done += most) {
        const Batch block = batch_part(batch, done, most);
        const double *terms = terms_of(evaluator, block);
        switch (loss) {
#define SCORE_CASE(name, ...)                                                                      \
    case LOSS_##name:                                                                              \
        score_block(evaluator, LOSS_##name, theta, block, terms, total);                           \
        break;
            EACH_LOSS(SCORE_CASE)
            SCORE_CASE(TYPED, 0)
        }
        for (size_t j = 0; gradient && j < dimension; j += 2) {
            const size_t next = partner(j, dimension);
            Pair sums = {0};
            add_products(&sums, terms + j, terms + next, stride, (const Packed *)evaluator->slopes,
                         0, block.count);
            EACH_VECTOR(v) {
                const real second = gradient[next].lanes[v] + factor * sums.second.lanes[v];
                gradient[j].lanes[v] += factor * sums.first.lanes[v];
                gradient[next].lanes[v] = second;
            }
        }
    }
}

static void add_penalty(const Problem *problem, double share, const Packed *theta, Packed *losses,
                        Packed *gradient) {
    for (size_t j = 0; j < problem->dimension; j++) {
        const double size = problem->coordinates.penalised.diagonal[j];
        for (size_t v = 0; v < PACK_VECTORS; v++) {
            real slope;
            losses->lanes[v] += penalty_of(problem, share, size * theta[j].lanes[v], &slope);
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
    const double unit = problem->coordinates.loss_unit;
    double floor = 0, factor;
    if (quadratic->target && batch_is_all(batch)) {
        floor = weight * quadratic->floor;
        factor = weight * quadratic->weight;
        sum_quadratic(quadratic, theta, 2 * factor / unit, (Packed *)evaluator->scratch, losses,
                      gradient);
    } else {
        factor = weight / (double)batch.count;
        sum_rows(evaluator, theta, batch, factor / unit, losses, gradient);
    }
    EACH_VECTOR(v) {
        losses->lanes[v] = floor + factor * losses->lanes[v];
    }
    const double share = penalty_share(problem, batch);
    if (share > 0) {
        add_penalty(problem, share, theta, losses, gradient);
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
    const ModelKind *kind = problem->hypothesis->kind;
    if (kind->predict_points) {
        kind->predict_points(&evaluator->model, thetas, PACK, losses, gradients);
    } else if (kind->linear &&
               !(problem->coordinates.penalised.dense.values && problem_is_penalised(problem))) {
        evaluate_linear(evaluator, (const Packed *)thetas, batch, (Packed *)losses,
                        (Packed *)gradients);
    } else {
        evaluate_in_turn(evaluator, thetas, batch, losses, gradients);
    }
}
