#include "problem/tangent.h"

#include "base/parallel.h"
#include "problem/term_scan.h"

#include <math.h>

Tangent tangent_new(const Problem *problem) {
    const bool linear = problem->core->kind == PROBLEM_LINEAR;
    return (Tangent){evaluator_new(problem), doubles_new(problem->rows),
                     linear ? problem->core->training.terms
                            : matrix_new(problem->rows, problem->dimension)};
}

void tangent_clear(Tangent *tangent) {
    if (tangent->evaluator->model) {
        matrix_clear(&tangent->jacobian);
    }
    free(tangent->predictions);
    evaluator_free(tangent->evaluator);
}

static void store_jacobian(Tangent *tangent, Batch block) {
    const Evaluator *evaluator = tangent->evaluator;
    const ProblemCore *core = evaluator->problem->core;
    const size_t dimension = evaluator->problem->dimension;
    for (size_t i = 0; i < block.count; i++) {
        double *row = matrix_row(&tangent->jacobian, block.first + i);
        for (size_t j = 0; j < dimension; j++) {
            evaluator->scratch[j] = matrix_row(&evaluator->derivatives, j)[i];
            row[j] = 0;
        }
        matrix_add_rows(&core->to_coefficients, evaluator->scratch, row);
    }
}

void tangent_move(Tangent *tangent, const double *theta, bool with_jacobian) {
    Evaluator *evaluator = tangent->evaluator;
    const Batch all = batch_of_all(&evaluator->problem->core->training);
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        evaluator->kernels->predict(evaluator, theta, block, with_jacobian);
        vector_copy(tangent->predictions + first, evaluator->predictions, block.count);
        if (with_jacobian && evaluator->model) {
            store_jacobian(tangent, block);
        }
    }
}

void tangent_curvatures(Tangent *tangent, double *curvatures) {
    Evaluator *evaluator = tangent->evaluator;
    const Batch all = batch_of_all(&evaluator->problem->core->training);
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        vector_copy(evaluator->predictions, tangent->predictions + first, block.count);
        evaluator->kernels->bend(evaluator, block, curvatures + first);
    }
}

typedef struct {
    const Matrix *jacobian;
    const double *weights;
    const Job *job;
    size_t parts;
    Matrix factors[SCAN_PARTS];
} Factoring;

static void factor_part(size_t part, void *data) {
    Factoring *work = data;
    const Matrix *jacobian = work->jacobian;
    work->factors[part] = matrix_new(jacobian->columns, jacobian->columns);
    g_auto(Matrix) block = matrix_new(PROGRAM_BLOCK, jacobian->columns);
    const size_t end = (part + 1) * jacobian->rows / work->parts;
    for (size_t i = part * jacobian->rows / work->parts; i < end && !job_cancelled(work->job);) {
        for (block.rows = 0; i < end && block.rows < PROGRAM_BLOCK; i++) {
            if (work->weights[i] > 0 && isfinite(work->weights[i])) {
                const double root = sqrt(work->weights[i] / (double)jacobian->rows);
                double *row = matrix_row(&block, block.rows++);
                for (size_t j = 0; j < jacobian->columns; j++) {
                    row[j] = root * matrix_row(jacobian, i)[j];
                }
            }
        }
        triangle_absorb(&work->factors[part], &block);
    }
}

Matrix tangent_factor(const Tangent *tangent, const double *weights, const Job *job) {
    const size_t parts = term_scan_parts(tangent->evaluator->problem->task.design);
    Factoring work = {&tangent->jacobian, weights, job, parts, {{0}}};
    parallel_for(parts, factor_part, &work);
    for (size_t part = 1; part < parts; part++) {
        triangle_absorb(&work.factors[0], &work.factors[part]);
        matrix_clear(&work.factors[part]);
    }
    return work.factors[0];
}

double tangent_residual_size(const Tangent *tangent) {
    const RowSet *set = &tangent->evaluator->problem->core->training;
    double squares = 0;
    for (size_t i = 0; i < set->count; i++) {
        const double residual = tangent->predictions[i] - set->target[i];
        squares += residual * residual;
    }
    return sqrt(squares / (double)set->count);
}
