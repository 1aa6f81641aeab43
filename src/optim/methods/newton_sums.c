#include "optim/methods/newton_sums.h"

#include "optim/methods/reweight.h"

typedef struct {
    Evaluator *evaluator;
    NewtonTraits traits;
    Expansion *at;
    Matrix jacobian; // of a block: [row][dimension]
    Matrix totals;   // the whole curvature, and a last row for the gradient
} Sums;

static void fill_jacobian(Sums *sums, Batch block) {
    const Evaluator *evaluator = sums->evaluator;
    const Problem *problem = evaluator->problem;
    sums->jacobian.rows = block.count;
    for (size_t i = 0; i < block.count; i++) {
        double *row = matrix_row(&sums->jacobian, i);
        if (problem_is_linear(problem)) {
            const size_t place = block.indices ? block.indices[block.first + i] : block.first + i;
            vector_copy(row, matrix_row(&block.set->terms, place), problem->dimension);
            continue;
        }
        for (size_t j = 0; j < problem->dimension; j++) {
            // One row on a cusp must not hide the way from all the others.
            const double slope = evaluator->model.derivatives[j][i];
            evaluator->scratch[j] = isfinite(slope) ? slope : 0;
            row[j] = 0;
        }
        scale_map_backward(&problem->coordinates.to_user, evaluator->scratch, row);
    }
}

static void score_shifted(Evaluator *evaluator, Batch block, const double *predictions,
                          double shift, RowCost *rows) {
    for (size_t i = 0; i < block.count; i++) {
        evaluator->predictions[i] = predictions[i] + shift;
    }
    evaluator->kernels->score(evaluator, block);
    for (size_t i = 0; i < block.count; i++) {
        rows[i] = (RowCost){evaluator->costs[i], evaluator->slopes[i], 0};
    }
}

static void score_block(Sums *sums, Batch block, double unit, RowCost *rows) {
    Evaluator *evaluator = sums->evaluator;
    double predictions[PROGRAM_BLOCK], curvatures[PROGRAM_BLOCK];
    RowCost below[PROGRAM_BLOCK], above[PROGRAM_BLOCK];
    const bool rounds = sums->traits.reweights && sums->traits.rounds;
    vector_copy(predictions, evaluator->predictions, block.count);
    evaluator->kernels->second_derivative(evaluator, block, curvatures);
    score_shifted(evaluator, block, predictions, 0, rows);
    if (rounds) {
        score_shifted(evaluator, block, predictions, -sums->at->width, below);
        score_shifted(evaluator, block, predictions, sums->at->width, above);
    }
    for (size_t i = 0; i < block.count; i++) {
        const size_t place = block.indices ? block.indices[block.first + i] : block.first + i;
        rows[i].curvature = isfinite(curvatures[i]) ? fmax(0, curvatures[i]) : 0;
        if (sums->traits.reweights) {
            rows[i] = reweight(sums->at, unit, predictions[i] - block.set->target[place], rows[i],
                               rounds ? below[i] : rows[i], rounds ? above[i] : rows[i]);
        }
    }
}

// Adds the costs of the Jacobian's rows, each times `unit`.
static void add_rows(Sums *sums, const RowCost *rows, double unit) {
    const Matrix *jacobian = &sums->jacobian;
    double weights[PROGRAM_BLOCK];
    for (size_t j = 0; j <= jacobian->columns; j++) {
        for (size_t i = 0; i < jacobian->rows; i++) {
            weights[i] = j < jacobian->columns
                             ? unit * rows[i].curvature * matrix_row(jacobian, i)[j]
                             : unit * rows[i].slope;
        }
        matrix_add_rows(jacobian, weights, matrix_row(&sums->totals, j));
    }
    for (size_t i = 0; i < jacobian->rows; i++) {
        sums->at->cost += unit * rows[i].cost;
    }
}

static void add_batch(Sums *sums, const double *theta, Batch batch) {
    const double unit = newton_row_unit(sums->evaluator->problem, batch);
    RowCost rows[PROGRAM_BLOCK];
    for (size_t done = 0; done < batch.count; done += PROGRAM_BLOCK) {
        const Batch block = batch_part(batch, done, PROGRAM_BLOCK);
        sums->evaluator->kernels->predict(sums->evaluator, theta, block, true);
        fill_jacobian(sums, block);
        score_block(sums, block, unit, rows);
        add_rows(sums, rows, unit);
    }
}

// A sum of squares over all the rows is one over a few.
static void add_quadratic(Sums *sums, const double *theta, Batch batch) {
    const Quadratic *quadratic = &batch.set->quadratic;
    const double unit = newton_row_unit(sums->evaluator->problem, batch) * (double)batch.count;
    const size_t size = sums->jacobian.columns;
    sums->jacobian.rows = 1;
    sums->at->cost += unit * quadratic->floor;
    for (size_t i = 0; i < quadratic->matrix.rows; i++) {
        vector_copy(sums->jacobian.values, matrix_row(&quadratic->matrix, i), size);
        const double r = vector_dot(sums->jacobian.values, theta, size) - quadratic->target[i];
        add_rows(sums, &(RowCost){r * r, 2 * r, 2}, unit * quadratic->weight);
    }
}

static void add_penalties(Sums *sums, const double *theta, Batch batch) {
    const Problem *problem = sums->evaluator->problem;
    const double unit = newton_row_unit(problem, batch) * (double)batch.count /
                        problem_row_weight(problem, problem->rows);
    g_auto(Matrix) penalised = scale_map_matrix(&problem->coordinates.penalised);
    sums->jacobian.rows = 1;
    for (size_t j = problem->task.design->has_intercept; j < problem->dimension; j++) {
        vector_copy(sums->jacobian.values, matrix_row(&penalised, j), problem->dimension);
        const RowCost cost = penalty_of(
            sums->traits.reweights ? sums->at : NULL, unit, problem->options.l1,
            problem->options.l2, vector_dot(sums->jacobian.values, theta, problem->dimension));
        add_rows(sums, &cost, unit);
    }
}

static void expand_surface(Evaluator *evaluator, const double *theta, Batch batch, Expansion *at,
                           double *gradient, double *curvature) {
    const size_t size = evaluator->problem->dimension;
    at->cost = evaluator->kernels->evaluate(evaluator, theta, batch, evaluator->point_gradient);
    vector_copy(gradient, evaluator->point_gradient, size);
    g_auto(Doubles) upper = doubles_new(TRIANGLE(size));
    evaluator->problem->hypothesis->kind->hessian(&evaluator->model, theta, upper);
    for (size_t k = 0, i = 0; k < size; k++) {
        for (size_t j = k; j < size; j++, i++) {
            curvature[TRIANGLE(j) + k] = isfinite(upper[i]) ? upper[i] : 0;
        }
    }
}

void newton_add_sums(Evaluator *evaluator, NewtonTraits traits, const double *theta, Batch batch,
                     Expansion *at, double *gradient, double *curvature) {
    const Problem *problem = evaluator->problem;
    const size_t size = problem->dimension;
    if (!problem->task.loss) {
        expand_surface(evaluator, theta, batch, at, gradient, curvature);
        return;
    }
    Sums sums = {evaluator, traits, at, matrix_new(MIN(batch.count, PROGRAM_BLOCK), size),
                 matrix_new(size + 1, size)};
    const bool is_quadratic = batch.set->quadratic.target && batch_is_all(batch);
    (is_quadratic && !traits.reweights ? add_quadratic : add_batch)(&sums, theta, batch);
    if (problem_is_penalised(problem)) {
        add_penalties(&sums, theta, batch);
    }
    reweight_finish(at, newton_row_unit(problem, batch) * (double)batch.count);
    vector_copy(gradient, matrix_row(&sums.totals, size), size);
    for (size_t j = 0; curvature && j < size; j++) {
        vector_copy(curvature + TRIANGLE(j), matrix_row(&sums.totals, j), j + 1);
    }
    matrix_clear(&sums.jacobian);
    matrix_clear(&sums.totals);
}
