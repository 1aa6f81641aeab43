#include "problem/evaluate/slice.h"

#include "problem/evaluate/evaluate.h"
#include "problem/evaluate/row_set.h"

enum { ORIGIN, ACROSS, UP, AXES };

struct Slice {
    Problem *problem;
    Matrix axes; // of the problem that is evaluated
    // A linear model with many terms becomes one with three, at theta = (1, x, y).
    Problem reduced;
    Evaluator *evaluator;
    double *pack;
};

// Each row's products with the axes.
static Matrix project(const Matrix *rows, const Matrix *axes, size_t columns) {
    Matrix projected = matrix_new(rows->rows, columns);
    for (size_t i = 0; i < rows->rows; i++) {
        matrix_times(axes, matrix_row(rows, i), matrix_row(&projected, i));
    }
    return projected;
}

static void reduce(Slice *slice) {
    const Problem *whole = slice->problem;
    Problem *reduced = &slice->reduced;
    *reduced = *whole;
    reduced->dimension = AXES;
    reduced->coordinates.penalised = (ScaleMap){.rows = whole->dimension};
    if (problem_is_penalised(whole)) {
        g_auto(Matrix) penalised = scale_map_matrix(&whole->coordinates.penalised);
        reduced->coordinates.penalised.dense = project(&penalised, &slice->axes, AXES);
    }
    reduced->training.by_term = (Matrix){0};
    const Quadratic *quadratic = &whole->training.quadratic;
    reduced->training.terms =
        quadratic->target ? (Matrix){0} : project(&whole->training.terms, &slice->axes, AXES);
    if (quadratic->target) {
        g_auto(Matrix) rows = project(&quadratic->matrix, &slice->axes, AXES + 1);
        g_auto(Matrix) triangle = matrix_new(AXES + 1, AXES + 1);
        for (size_t i = 0; i < rows.rows; i++) {
            matrix_row(&rows, i)[AXES] = quadratic->target[i];
        }
        triangle_absorb(&triangle, &rows);
        reduced->training.quadratic = quadratic_new(&triangle, quadratic->weight);
        reduced->training.quadratic.floor += quadratic->floor;
    }
    matrix_clear(&slice->axes);
    slice->axes = matrix_identity(AXES);
}

Slice *slice_new(Problem *problem, const double *origin, const double *across, const double *up) {
    Slice *slice = g_new0(Slice, 1);
    slice->problem = problem_ref(problem);
    slice->axes = matrix_new(AXES, problem->dimension);
    vector_copy(matrix_row(&slice->axes, ORIGIN), origin, problem->dimension);
    vector_copy(matrix_row(&slice->axes, ACROSS), across, problem->dimension);
    vector_copy(matrix_row(&slice->axes, UP), up, problem->dimension);
    if (problem_is_linear(problem) && problem->dimension > AXES) {
        reduce(slice);
    }
    slice->evaluator = evaluator_new(slice->reduced.dimension ? &slice->reduced : problem);
    slice->pack = doubles_new(slice->axes.columns * pack_size());
    return slice;
}

void slice_free(Slice *slice) {
    evaluator_free(slice->evaluator);
    if (slice->reduced.dimension) {
        scale_map_clear(&slice->reduced.coordinates.penalised);
        matrix_clear(&slice->reduced.training.terms);
        quadratic_clear(&slice->reduced.training.quadratic);
    }
    matrix_clear(&slice->axes);
    free(slice->pack);
    problem_unref(slice->problem);
    g_free(slice);
}

double slice_work(const Slice *slice) {
    return evaluate_work(slice->evaluator->problem, 0);
}

static double coordinate(const Slice *slice, size_t k, double x, double y) {
    return matrix_row(&slice->axes, ORIGIN)[k] + x * matrix_row(&slice->axes, ACROSS)[k] +
           y * matrix_row(&slice->axes, UP)[k];
}

void slice_losses(Slice *slice, const double *x, const double *y, size_t count, double *losses) {
    Evaluator *evaluator = slice->evaluator;
    const Batch all = batch_of_all(&evaluator->problem->training);
    const size_t size = pack_size(), dimension = slice->axes.columns;
    size_t done = 0;
    for (; done + size <= count; done += size) {
        for (size_t k = 0; k < dimension; k++) {
            for (size_t p = 0; p < size; p++) {
                slice->pack[k * size + p] = coordinate(slice, k, x[done + p], y[done + p]);
            }
        }
        evaluator->kernels->evaluate_pack(evaluator, slice->pack, all, losses + done, NULL);
    }
    vector_zero(slice->pack, round_up(dimension, MOST_LANES));
    for (; done < count; done++) {
        for (size_t k = 0; k < dimension; k++) {
            slice->pack[k] = coordinate(slice, k, x[done], y[done]);
        }
        losses[done] = evaluate_training(evaluator, slice->pack, NULL);
    }
}
