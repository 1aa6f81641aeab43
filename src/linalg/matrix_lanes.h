// Products of a matrix and a vector, inlined into the kernels that spend their time in them.
#pragma once

#include "base/lanes.h"
#include "linalg/matrix.h"

#include <stdint.h>

// Some rows of a matrix: `count` from `first` on, or those that `indices` lists from there on.
typedef struct {
    const Matrix *matrix;
    const uint32_t *indices;
    size_t first, count;
} RowSpan;

KERNEL RowSpan span_of(const Matrix *matrix) {
    return (RowSpan){.matrix = matrix, .count = matrix->rows};
}

KERNEL const real *span_row(RowSpan span, size_t i) {
    const size_t place = span.first + i;
    return (const real *)matrix_row(span.matrix, span.indices ? span.indices[place] : place);
}

// Four rows at a time share the loads of the vector and the adding across lanes.
KERNEL void span_times(RowSpan span, const double *vector, double *products) {
    const size_t width = vectors_for(span.matrix->columns);
    const real *factors = (const real *)vector;
    size_t i = 0;
    for (; i + 4 <= span.count; i += 4) {
        const real *rows[4];
        real sums[4];
        UNROLLED
        for (size_t k = 0; k < 4; k++) {
            rows[k] = span_row(span, i + k);
            sums[k] = rows[k][0] * factors[0];
        }
        for (size_t j = 1; j < width; j++) {
            UNROLLED
            for (size_t k = 0; k < 4; k++) {
                sums[k] += rows[k][j] * factors[j];
            }
        }
        real_four_sums(sums, products + i);
    }
    for (; i < span.count; i++) {
        const real *row = span_row(span, i);
        real sum = row[0] * factors[0];
        for (size_t j = 1; j < width; j++) {
            sum += row[j] * factors[j];
        }
        products[i] = real_sum(sum);
    }
}

// Adds `width` vectors of each row from vector `from` on. Even and odd rows sum apart, so that
// one addition need not wait for the last.
KERNEL void span_add_strip(RowSpan span, const double *weights, size_t from, size_t width,
                           real *sum) {
    real even[4] = {0}, odd[4] = {0};
    size_t i = 0;
    for (; i + 2 <= span.count; i += 2) {
        const real *first = span_row(span, i) + from, *second = span_row(span, i + 1) + from;
        UNROLLED
        for (size_t j = 0; j < width; j++) {
            even[j] += weights[i] * first[j];
            odd[j] += weights[i + 1] * second[j];
        }
    }
    UNROLLED
    for (size_t j = 0; j < width; j++) {
        if (i < span.count) {
            even[j] += weights[i] * span_row(span, i)[from + j];
        }
        sum[from + j] += even[j] + odd[j];
    }
}

// sum += the rows times their weights, from vector `from` of each on.
KERNEL void span_add(RowSpan span, const double *weights, size_t from, double *sum) {
    const size_t width = vectors_for(span.matrix->columns);
    for (; from + 4 <= width; from += 4) {
        span_add_strip(span, weights, from, 4, (real *)sum);
    }
    if (from + 2 <= width) {
        span_add_strip(span, weights, from, 2, (real *)sum);
        from += 2;
    }
    if (from < width) {
        span_add_strip(span, weights, from, 1, (real *)sum);
    }
}

KERNEL real weighted(const double *values, const double *weights, size_t vector) {
    real value = ((const real *)values)[vector];
    if (weights) {
        value *= ((const real *)weights)[vector];
    }
    return value;
}

// The sum of `count` values, each times its weight if there are any. Lanes past them may hold NaN.
KERNEL double block_sum(const double *values, const double *weights, size_t count) {
    const size_t last = vectors_for(count) - 1;
    real even = real_first(weighted(values, weights, last), count - last * LANES);
    real odd = real_of(0);
    for (size_t i = 0; i < last; i++) {
        const real sum = odd + weighted(values, weights, i);
        odd = even;
        even = sum;
    }
    return real_sum(even + odd);
}
