// The two evaluations that are so short that a call would double them, for the stepping kernel.
#pragma once

#include "linalg/matrix_lanes.h"
#include "problem/evaluate/evaluate.h"
#include "problem/evaluate/score_lanes.h"

// result = base + the matrix's rows times their weights, for a matrix `width` vectors wide.
KERNEL void combine_rows(const Matrix *matrix, size_t width, const double *weights, real *result) {
    if (width <= 4) {
        span_add_strip(span_of(matrix), weights, 0, width, result);
    } else {
        span_add(span_of(matrix), weights, 0, (double *)result);
    }
}

// The mean cost. `gradient`, unless NULL, is its gradient times `factor`.
KERNEL double quadratic_cost(const Quadratic *quadratic, size_t width, const double *theta,
                             double factor, real *residuals, real *gradient) {
    UNROLL_TWICE for (size_t j = 0; j < width; j++) {
        residuals[j] = -((const real *)quadratic->target)[j];
    }
    combine_rows(&quadratic->transposed, width, theta, residuals);
    real squares = real_of(0);
    UNROLL_TWICE for (size_t j = 0; j < width; j++) {
        squares += residuals[j] * residuals[j];
    }
    if (gradient) {
        for (size_t j = 0; j < width; j++) {
            gradient[j] = real_of(-0.0);
        }
        combine_rows(&quadratic->matrix, width, (const double *)residuals, gradient);
        for (size_t j = 0; j < width; j++) {
            gradient[j] *= 2 * quadratic->weight * factor;
        }
    }
    return quadratic->floor + quadratic->weight * real_sum(squares);
}

// The cost of one row of a linear model under a named loss, and its gradient times `factor`.
KERNEL double row_cost(const RowSet *set, size_t row, size_t width, LossCode loss, double option,
                       const real *theta, double factor, real *gradient) {
    const real *terms = (const real *)matrix_row(&set->terms, row);
    real products = terms[0] * theta[0];
    for (size_t j = 1; j < width; j++) {
        products += terms[j] * theta[j];
    }
    const RowScore score =
        score_named(loss, real_sum_in_all(products), real_of(set->target[row]), option);
    factor *= rows_weight(set, row);
    UNROLL_TWICE for (size_t j = 0; j < width; j++) {
        gradient[j] = score.slope * (factor * terms[j]);
    }
    return rows_weight(set, row) * score.cost[0];
}
