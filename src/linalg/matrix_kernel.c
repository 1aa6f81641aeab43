#include "linalg/matrix_lanes.h"

enum { ABSORBED_AT_ONCE = 64 };

static void times(const Matrix *matrix, const double *vector, double *products) {
    span_times(span_of(matrix), vector, products);
}

static void add_rows(const Matrix *matrix, const double *weights, double *sum) {
    span_add(span_of(matrix), weights, 0, sum);
}

static void dots(const double *const *vectors, size_t how_many, const double *weights, size_t count,
                 double *sums) {
    for (size_t k = 0; k < how_many; k++) {
        sums[k] = block_sum(vectors[k], weights, count);
    }
}

// One Householder reflection, which moves column k of the rows into row k of the triangle.
static void reflect(Matrix *triangle, RowSpan span, size_t k, double *sums) {
    const size_t from = k / LANES, width = triangle->stride / LANES;
    double column[ABSORBED_AT_ONCE];
    for (size_t i = 0; i < span.count; i++) {
        column[i] = matrix_row(span.matrix, span.first + i)[k];
    }
    real *sum = (real *)sums;
    for (size_t j = from; j < width; j++) {
        sum[j] = real_of(0);
    }
    span_add(span, column, from, sums);
    double *top = matrix_row(triangle, k);
    const double squares = sums[k];
    if (!(squares > 0x1p-960)) {
        return;
    }
    const double diagonal = -copysign(sqrt(top[k] * top[k] + squares), top[k]);
    const double head = top[k] - diagonal, factor = 1 / (diagonal * head);
    for (size_t j = from; j < width; j++) {
        sum[j] = (sum[j] + head * ((real *)top)[j]) * factor;
        ((real *)top)[j] += head * sum[j];
    }
    for (size_t i = 0; i < span.count; i++) {
        real *row = (real *)matrix_row(span.matrix, span.first + i);
        for (size_t j = from; j < width; j++) {
            row[j] += column[i] * sum[j];
        }
    }
    vector_zero(top + from * LANES, k - from * LANES);
    top[k] = diagonal;
}

static void absorb(Matrix *triangle, Matrix *rows) {
    g_auto(Doubles) sums = doubles_new(triangle->stride);
    for (size_t first = 0; first < rows->rows; first += ABSORBED_AT_ONCE) {
        const RowSpan span = {rows, NULL, first, MIN(rows->rows - first, (size_t)ABSORBED_AT_ONCE)};
        for (size_t k = 0; k < triangle->columns; k++) {
            reflect(triangle, span, k, sums);
        }
    }
}

const MatrixKernels ISA_NAME(matrix_kernels) = {times, add_rows, absorb, dots};
