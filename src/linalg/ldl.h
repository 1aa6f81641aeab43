// SPDX-License-Identifier: 0BSD
// Small symmetric matrices, kept as their lower triangles row after row, and their factors L D L'.
// A factor has the same layout, with the pivots D in place of L's diagonal of ones.
#pragma once

// The numbers in a triangle, which is also where the row of that index begins.
#define TRIANGLE(size) ((size) * ((size) + 1) / 2)
#define DIAGONAL(j) (TRIANGLE((j) + 1) - 1)

#ifndef real_multiply_add
#define real_multiply_add(a, b, c) ((a) * (b) + (c))
#endif

// matrix += weight * row * row'
static inline void ldl_add_outer(real *matrix, int size, real weight, const real *row) {
    UNROLLED
    for (int j = 0; j < size; j++) {
        const real weighted = weight * row[j];
        UNROLLED
        for (int k = 0; k <= j; k++, matrix++) {
            *matrix = real_multiply_add(weighted, row[k], *matrix);
        }
    }
}

// Solves L x = vector in place.
static inline void ldl_forward(const real *factor, int size, real *vector) {
    for (int j = 0; j < size; j++, factor++) {
        real rest = vector[j];
        for (int k = 0; k < j; k++) {
            rest -= *factor++ * vector[k];
        }
        vector[j] = rest;
    }
}

// Solves L'x = vector in place.
static inline void ldl_backward(const real *factor, int size, real *vector) {
    for (int j = size - 1; j > 0; j--) {
        for (int k = 0; k < j; k++) {
            vector[k] -= factor[TRIANGLE(j) + k] * vector[j];
        }
    }
}

// Turns row j of a matrix into that of its factor, as the rows above it are. Returns its pivot.
static inline real ldl_factor_row(real *factor, int j) {
    real *row = factor + TRIANGLE(j);
    ldl_forward(factor, j, row);
    for (int k = 0; k < j; k++) {
        const real multiplier = row[k] / factor[DIAGONAL(k)];
        row[j] -= multiplier * row[k];
        row[k] = multiplier;
    }
    return row[j];
}

// As ldl_add_outer, but on the factor, by Givens rotations without roots (Gentleman, 1973). It
// loses half as many digits as factoring the sum would. It spoils the row.
static inline void ldl_absorb(real *factor, int size, real weight, real *row) {
    for (int j = 0; j < size; j++) {
        const real before = factor[DIAGONAL(j)], pivot = before + weight * row[j] * row[j];
        if (pivot != 0) {
            const real pull = weight * row[j] / pivot, kept = before / pivot;
            factor[DIAGONAL(j)] = pivot;
            weight *= kept;
            for (int k = j + 1; k < size; k++) {
                real *multiplier = factor + TRIANGLE(k) + j;
                const real rest = row[k] - row[j] * *multiplier;
                // Equal but for rounding, which each form keeps small where it is used.
                *multiplier =
                    2 * kept > 1 ? *multiplier + pull * rest : kept * *multiplier + pull * row[k];
                row[k] = rest;
            }
        }
    }
}
