// SPDX-License-Identifier: 0BSD
// A shape as a linear model, and the correction of one point.
//
// A shape has 2 or 3 `axes` and the first `count` of these terms. Its target is the sum of squares.
//
//     1  x  y     x²-y²          xy            a circle has 3, an aligned ellipse 4, an ellipse 5
//     1  x  y  z  x²-z²  y²-z²   xy  xz  yz    a sphere has 4, an aligned ellipsoid 6, any other 9
//
// The residuals are the same wherever the origin lies. To keep their digits, points are measured
// from an origin among them.
#pragma once

enum { SHAPE_MOST_AXES = 3, SHAPE_MOST_TERMS = 9 };

// Term j is a product of two of (1, x, y, z). This is the place of its first or second factor.
static inline int shape_factor(int axes, int j, int second) {
    if (j <= axes) {
        return second ? j : 0;
    }
    return j < 2 * axes ? j - axes : 1 + second + (j - 2 * axes + second) / 2;
}

// Fills in the terms, and after them the target.
static inline void shape_terms(int axes, int count, const real *point, real *terms) {
    real squares = real_of(0);
    terms[0] = real_of(1);
    UNROLLED
    for (int i = 0; i < axes; i++) {
        terms[i + 1] = point[i];
        squares += point[i] * point[i];
    }
    UNROLLED
    for (int j = axes + 1; j < count; j++) {
        const int a = shape_factor(axes, j, 0), b = shape_factor(axes, j, 1);
        terms[j] = terms[a] * terms[b];
        if (a == b) {
            terms[j] -= terms[axes] * terms[axes];
        }
    }
    terms[count] = squares;
}

// corrected = matrix * (point - offset), with the matrix by rows. Returns its length.
static inline real shape_correct(int axes, const real *offset, const real *matrix,
                                 const real *point, real *corrected) {
    real squares = real_of(0);
    UNROLLED
    for (int i = 0; i < axes; i++) {
        real sum = real_of(0);
        UNROLLED
        for (int k = 0; k < axes; k++) {
            sum += *matrix++ * (point[k] - offset[k]);
        }
        corrected[i] = sum;
        squares += sum * sum;
    }
    return real_sqrt(squares);
}
