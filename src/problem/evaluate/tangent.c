#include "problem/evaluate/tangent.h"

#include "base/parallel.h"
#include "problem/scale/term_scan.h"

#include <math.h>

// A residual or a slope that is not under this is as bad as one that is not finite.
static const double FAR_OFF = 1e100;

Tangent tangent_new(const Problem *problem) {
    const bool linear = problem_is_linear(problem);
    return (Tangent){evaluator_new(problem), doubles_new(problem->rows),
                     linear ? problem->training.terms
                            : matrix_new(problem->rows, problem->dimension)};
}

void tangent_clear(Tangent *tangent) {
    if (!problem_is_linear(tangent->evaluator->problem)) {
        matrix_clear(&tangent->jacobian);
    }
    free(tangent->predictions);
    evaluator_free(tangent->evaluator);
}

static void store_jacobian(Tangent *tangent, Batch block) {
    const Evaluator *evaluator = tangent->evaluator;
    const size_t dimension = evaluator->problem->dimension;
    for (size_t i = 0; i < block.count; i++) {
        double *row = matrix_row(&tangent->jacobian, block.first + i);
        for (size_t j = 0; j < dimension; j++) {
            const double slope = evaluator->model.derivatives[j][i];
            evaluator->scratch[j] = isfinite(slope) ? slope : 0;
            row[j] = 0;
        }
        scale_map_backward(&evaluator->problem->coordinates.to_user, evaluator->scratch, row);
        for (size_t j = 0; j < dimension; j++) {
            row[j] = fabs(row[j]) < FAR_OFF ? row[j] : 0;
        }
    }
}

void tangent_move(Tangent *tangent, const double *theta, bool with_jacobian) {
    Evaluator *evaluator = tangent->evaluator;
    const Batch all = batch_of_all(&evaluator->problem->training);
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        evaluator->kernels->predict(evaluator, theta, block, with_jacobian);
        vector_copy(tangent->predictions + first, evaluator->predictions, block.count);
        if (with_jacobian && !problem_is_linear(evaluator->problem)) {
            store_jacobian(tangent, block);
        }
    }
}

void tangent_slopes(Tangent *tangent, double *slopes) {
    Evaluator *evaluator = tangent->evaluator;
    const Batch all = batch_of_all(&evaluator->problem->training);
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        vector_copy(evaluator->predictions, tangent->predictions + first, block.count);
        evaluator->kernels->score(evaluator, block);
        vector_copy(slopes + first, evaluator->slopes, block.count);
    }
}

void tangent_curvatures(Tangent *tangent, double *curvatures) {
    Evaluator *evaluator = tangent->evaluator;
    const Batch all = batch_of_all(&evaluator->problem->training);
    for (size_t first = 0; first < all.count; first += PROGRAM_BLOCK) {
        const Batch block = batch_part(all, first, PROGRAM_BLOCK);
        vector_copy(evaluator->predictions, tangent->predictions + first, block.count);
        evaluator->kernels->second_derivative(evaluator, block, curvatures + first);
    }
}

typedef struct {
    const Tangent *tangent;
    const double *weights; // or NULL, for a column of residuals
    const Job *job;
    size_t parts;
    Matrix factors[SCAN_PARTS];
} Factoring;

static void add_row(const Factoring *work, size_t i, Matrix *block) {
    const Matrix *jacobian = &work->tangent->jacobian;
    const RowSet *set = &work->tangent->evaluator->problem->training;
    const double weight = work->weights ? work->weights[i] : rows_weight(set, i);
    if (!(weight > 0 && isfinite(weight))) {
        return;
    }
    const double root = sqrt(weight);
    double *row = matrix_row(block, block->rows++);
    for (size_t j = 0; j < jacobian->columns; j++) {
        row[j] = root * matrix_row(jacobian, i)[j];
    }
    if (!work->weights) {
        const double residual = work->tangent->predictions[i] - set->target[i];
        row[jacobian->columns] = root * (fabs(residual) < FAR_OFF ? residual : FAR_OFF);
    }
}

static void factor_part(size_t part, void *data) {
    Factoring *work = data;
    const size_t rows = work->tangent->jacobian.rows;
    const size_t columns = work->tangent->jacobian.columns + !work->weights;
    work->factors[part] = matrix_new(columns, columns);
    g_auto(Matrix) block = matrix_new(PROGRAM_BLOCK, columns);
    const size_t end = (part + 1) * rows / work->parts;
    for (size_t i = part * rows / work->parts; i < end && !job_cancelled(work->job);) {
        for (block.rows = 0; i < end && block.rows < PROGRAM_BLOCK; i++) {
            add_row(work, i, &block);
        }
        triangle_absorb(&work->factors[part], &block);
    }
}

Matrix tangent_factor(const Tangent *tangent, const double *weights, const Job *job) {
    const size_t parts = term_scan_parts(tangent->evaluator->problem->task.design);
    Factoring work = {tangent, weights, job, parts, {{0}}};
    parallel_for(parts, factor_part, &work);
    Matrix factor = triangles_join(work.factors, parts);
    matrix_scale(&factor, 1 / sqrt((double)tangent->jacobian.rows));
    return factor;
}

Matrix tangent_least_squares(const Tangent *tangent, const Job *job) {
    return tangent_factor(tangent, NULL, job);
}

double tangent_residual_size(const Tangent *tangent) {
    const RowSet *set = &tangent->evaluator->problem->training;
    double squares = 0;
    for (size_t i = 0; i < set->count; i++) {
        const double residual = tangent->predictions[i] - set->target[i];
        squares += rows_weight(set, i) * residual * residual;
    }
    return sqrt(squares / (double)set->count);
}
