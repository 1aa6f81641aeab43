// One point at a time, with rows in the lanes.
#include "base/parallel.h"
#include "problem/evaluate/evaluate_lanes.h"
#include "problem/evaluate/score_lanes.h"

static const double *column_values(const double *column, Batch block, double *copy) {
    if (!block.indices) {
        return column + block.first;
    }
    for (size_t i = 0; i < block.count; i++) {
        copy[i] = column[block.indices[block.first + i]];
    }
    return copy;
}

static void point_at_columns(Evaluator *evaluator, Batch block, size_t first, size_t count,
                             const double **inputs) {
    for (size_t k = 0; k < count; k++) {
        inputs[k] = column_values(matrix_row(&block.set->columns, first + k), block,
                                  matrix_row(&evaluator->gathered, first + k));
    }
}

// Returns the block's targets, having pointed a typed loss at its columns.
static const double *loss_inputs(Evaluator *evaluator, Batch block) {
    const size_t extras = evaluator->problem->task.design->extra_count;
    if (extras) {
        point_at_columns(evaluator, block, evaluator->gathered.rows - extras, extras,
                         evaluator->cost_inputs + 3);
    }
    return column_values(block.set->target, block, evaluator->targets);
}

KERNEL RowSpan terms_of(Batch block) {
    return (RowSpan){&block.set->terms, block.indices, block.first, block.count};
}

KERNEL bool goes_by_term(Batch block) {
    return !block.indices && block.set->by_term.values;
}

KERNEL Matrix by_term_of(Batch block) {
    const Matrix *all = &block.set->by_term;
    return (Matrix){all->rows, block.count, all->stride, all->values + block.first};
}

KERNEL void predict_linear(Batch block, const double *theta, double *predictions) {
    if (!goes_by_term(block)) {
        span_times(terms_of(block), theta, predictions);
        return;
    }
    const Matrix terms = by_term_of(block);
    for (size_t i = 0; i < vectors_for(block.count); i++) {
        ((real *)predictions)[i] = real_of(0);
    }
    span_add(span_of(&terms), theta, 0, predictions);
}

KERNEL void add_linear_gradient(Evaluator *evaluator, Batch block, double *gradient) {
    if (!goes_by_term(block)) {
        span_add(terms_of(block), evaluator->slopes, 0, gradient);
        return;
    }
    const Matrix terms = by_term_of(block);
    real *last = (real *)evaluator->slopes + (block.count - 1) / LANES;
    *last = real_first(*last, (block.count - 1) % LANES + 1);
    span_times(span_of(&terms), evaluator->slopes, evaluator->scratch);
    for (size_t k = 0; k < terms.rows; k++) {
        gradient[k] += evaluator->scratch[k];
    }
}

KERNEL void predict_block(Evaluator *evaluator, const double *theta, Batch block,
                          bool derivatives) {
    const Problem *problem = evaluator->problem;
    if (problem_is_linear(problem)) {
        predict_linear(block, theta, evaluator->predictions);
        return;
    }
    scale_map_apply(&problem->coordinates.to_user, theta, evaluator->coefficients);
    point_at_columns(evaluator, block, 0, problem->hypothesis->input_count,
                     evaluator->model_inputs);
    model_predict(&evaluator->model, evaluator->coefficients, evaluator->model_inputs, block.count,
                  evaluator->predictions, derivatives);
}

static void predict(Evaluator *evaluator, const double *theta, Batch block, bool derivatives) {
    predict_block(evaluator, theta, block, derivatives);
}

static void weigh(Evaluator *evaluator, Batch block, double *values) {
    const real *weights =
        (const real *)column_values(block.set->weights, block, evaluator->weights);
    for (size_t i = 0; i < vectors_for(block.count); i++) {
        ((real *)values)[i] *= weights[i];
    }
}

static void score(Evaluator *evaluator, Batch block) {
    score_values(evaluator, loss_inputs(evaluator, block), block.count);
    if (block.set->weights) {
        weigh(evaluator, block, evaluator->costs);
        weigh(evaluator, block, evaluator->slopes);
    }
}

static void second_derivative(Evaluator *evaluator, Batch block, double *curvatures) {
    const double *targets = loss_inputs(evaluator, block);
    const real *h = (const real *)evaluator->predictions, *y = (const real *)targets;
    const real option = real_of(evaluator->problem->loss_option);
    switch (evaluator->problem->task.loss->code) {
#define CURVATURE_BLOCK(name, ...)                                                                 \
    case LOSS_##name:                                                                              \
        for (size_t i = 0; i < vectors_for(block.count); i++) {                                    \
            ((real *)curvatures)[i] = name##_curvature(h[i], y[i], option);                        \
        }                                                                                          \
        break;
        EACH_LOSS(CURVATURE_BLOCK)
    case LOSS_TYPED:
        prepare_typed_inputs(evaluator, targets, block.count);
        machine_run(evaluator->curvature, evaluator->cost_inputs, &curvatures, block.count);
        break;
    }
    if (block.set->weights) {
        weigh(evaluator, block, curvatures);
    }
}

static void add_model_gradient(Evaluator *evaluator, double *gradient) {
    const Problem *problem = evaluator->problem;
    problem->hypothesis->kind->backward(&evaluator->model, evaluator->slopes, evaluator->scratch);
    scale_map_backward(&problem->coordinates.to_user, evaluator->scratch, gradient);
}

KERNEL double sum_blocks(Evaluator *evaluator, const double *theta, Batch batch, double *gradient) {
    double total = 0;
    for (size_t done = 0; done < batch.count; done += PROGRAM_BLOCK) {
        const Batch block = batch_part(batch, done, PROGRAM_BLOCK);
        predict_block(evaluator, theta, block, gradient != NULL);
        score(evaluator, block);
        total += block_sum(evaluator->costs, NULL, block.count);
        if (gradient && !problem_is_linear(evaluator->problem)) {
            add_model_gradient(evaluator, gradient);
        } else if (gradient) {
            add_linear_gradient(evaluator, block, gradient);
        }
    }
    return total;
}

// The sums of the rows' costs and gradients.
static double sum_rows(Evaluator *evaluator, const double *theta, Batch batch, double *gradient) {
    for (size_t j = 0; gradient && j < vectors_for(evaluator->problem->dimension); j++) {
        ((real *)gradient)[j] = real_of(0);
    }
    // Two copies, so that neither tests for indices in its inner loops.
    if (batch.indices) {
        return sum_blocks(evaluator, theta, batch, gradient);
    }
    return sum_blocks(evaluator, theta, (Batch){batch.set, NULL, batch.first, batch.count},
                      gradient);
}

typedef struct {
    Evaluator *evaluator;
    const double *theta;
    Batch batch;
    bool wants_gradient;
    double totals[EVALUATOR_PARTS];
} SharedSum;

static void sum_part(size_t index, void *data) {
    SharedSum *sum = data;
    Evaluator *part = sum->evaluator->parts[index];
    const size_t size = round_up(sum->batch.count / EVALUATOR_PARTS + 1, MOST_LANES);
    const Batch rows = batch_part(sum->batch, MIN(index * size, sum->batch.count), size);
    sum->totals[index] =
        sum_rows(part, sum->theta, rows, sum->wants_gradient ? part->point_gradient : NULL);
}

static double sum_rows_in_parts(Evaluator *evaluator, const double *theta, Batch batch,
                                double *gradient) {
    SharedSum sum = {evaluator, theta, batch, gradient != NULL, {0}};
    parallel_for(EVALUATOR_PARTS, sum_part, &sum);
    const size_t dimension = evaluator->problem->dimension;
    double total = 0;
    if (gradient) {
        vector_zero(gradient, dimension);
    }
    for (size_t i = 0; i < EVALUATOR_PARTS; i++) {
        total += sum.totals[i];
        if (gradient) {
            vector_add(gradient, 1, evaluator->parts[i]->point_gradient, dimension);
        }
    }
    return total;
}

static double add_penalty(Evaluator *evaluator, double share, const double *theta,
                          double *gradient) {
    const Problem *problem = evaluator->problem;
    const ScaleMap *penalised = &problem->coordinates.penalised;
    const real *diagonal = penalised->dense.values ? NULL : (const real *)penalised->diagonal;
    real *values = (real *)evaluator->scratch;
    const size_t width = vectors_for(penalised->rows);
    if (!diagonal) {
        values[width - 1] = real_of(0);
        matrix_times(&penalised->dense, theta, evaluator->scratch);
    }
    real total = real_of(0);
    for (size_t j = 0; j < width; j++) {
        if (diagonal) {
            values[j] = diagonal[j] * ((const real *)theta)[j];
        }
        total += penalty_of(problem, share, values[j], &values[j]);
        if (gradient && diagonal) {
            ((real *)gradient)[j] += diagonal[j] * values[j];
        }
    }
    if (gradient && !diagonal) {
        matrix_add_rows(&penalised->dense, evaluator->scratch, gradient);
    }
    return real_sum(total);
}

// With no rows and no loss, the prediction is itself the cost.
static double evaluate_height(Evaluator *evaluator, const double *theta, double *gradient) {
    vector_copy(evaluator->coefficients, theta, evaluator->problem->dimension);
    model_predict(&evaluator->model, evaluator->coefficients, NULL, 1, evaluator->predictions,
                  gradient != NULL);
    for (size_t k = 0; gradient && k < evaluator->problem->dimension; k++) {
        gradient[k] = evaluator->model.derivatives[k][0];
    }
    return evaluator->predictions[0];
}

static double evaluate(Evaluator *evaluator, const double *theta, Batch batch, double *gradient) {
    const Problem *problem = evaluator->problem;
    if (!problem->task.loss) {
        return evaluate_height(evaluator, theta, gradient);
    }
    const size_t width = vectors_for(problem->dimension);
    const double weight = problem_row_weight(problem, batch.count);
    const double factor = weight / problem->coordinates.loss_unit;
    double mean = 0;
    if (batch.set->quadratic.target && batch_is_all(batch)) {
        mean = quadratic_cost(&batch.set->quadratic, width, theta, factor,
                              (real *)evaluator->scratch, (real *)gradient);
    } else {
        const bool shared = evaluator->parts[0] && 4 * batch.count >= problem->rows;
        mean = (shared ? sum_rows_in_parts : sum_rows)(evaluator, theta, batch, gradient) /
               (double)batch.count;
        for (size_t j = 0; gradient && j < width; j++) {
            ((real *)gradient)[j] *= factor / (double)batch.count;
        }
    }
    const double share = penalty_share(problem, batch);
    return weight * mean + (share > 0 ? add_penalty(evaluator, share, theta, gradient) : 0);
}

const EvaluateKernels ISA_NAME(evaluate_kernels) = {evaluate, ISA_NAME(evaluate_pack), predict,
                                                    score, second_derivative};
