// SPDX-License-Identifier: 0BSD
// From a shape's coefficients to a sensor's calibration, and whether the points fix it.
//
// Matrices are `axes` square, by rows. `sums` is ldl_add_outer of each point's shape_terms.
#pragma once

#include "linalg/ldl.h"
#include "model/shapes/quadric.h"

// A shape is degenerate unless shape_doubt is below this.
#define SHAPE_MOST_DOUBT real_of(0.1)

enum { SHAPE_MATRIX = SHAPE_MOST_AXES * SHAPE_MOST_AXES };
enum { SHAPE_SUMS = TRIANGLE(SHAPE_MOST_TERMS + 1) };

typedef struct {
    real offset[SHAPE_MOST_AXES]; // from the points' origin
    real matrix[SHAPE_MATRIX];    // symmetric, with determinant 1
    real radius;
    // The shape is where the sum of steepness[k] * (directions[k] . (point - offset))² is `level`.
    real directions[SHAPE_MATRIX], steepness[SHAPE_MOST_AXES], level;
} Calibration;

static inline void shape_rotate(real *a, real *b, real cosine, real sine) {
    const real first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

// Jacobi's method. It leaves a symmetric matrix's eigenvalues on its diagonal, and the eigenvectors
// in the rows of `vectors`.
static inline void shape_diagonalise(int axes, real *matrix, real *vectors) {
    for (int i = 0; i < axes * axes; i++) {
        vectors[i] = real_of(i % (axes + 1) == 0);
    }
    for (int turn = 0, p = 0; turn < 18; turn++) {
        const int q = p + 1 < axes ? p + 1 : 0;
        const real low = matrix[p * axes + p], high = matrix[q * axes + q];
        const real off = matrix[p * axes + q], half = (high - low) / 2;
        if (real_abs(off) > 4 * REAL_EPSILON * real_abs(low + high)) {
            const real reach = real_sqrt(half * half + off * off);
            const real tangent = off / (half < 0 ? half - reach : half + reach);
            const real cosine = 1 / real_sqrt(1 + tangent * tangent), sine = tangent * cosine;
            for (int k = 0; k < axes; k++) {
                shape_rotate(&matrix[p * axes + k], &matrix[q * axes + k], cosine, sine);
                shape_rotate(&vectors[p * axes + k], &vectors[q * axes + k], cosine, sine);
                matrix[k * axes + p] =
                    k == p || k == q ? matrix[k * axes + p] : matrix[p * axes + k];
                matrix[k * axes + q] =
                    k == p || k == q ? matrix[k * axes + q] : matrix[q * axes + k];
            }
            matrix[p * axes + p] = low - tangent * off;
            matrix[q * axes + q] = high + tangent * off;
            matrix[p * axes + q] = matrix[q * axes + p] = 0;
        }
        p = q;
    }
}

// Adds the matrix of the terms of second degree, each times minus its coefficient.
static inline void shape_take_squares(int axes, int count, const real *coefficients, real *matrix) {
    for (int j = axes + 1; j < count; j++) {
        const int a = shape_factor(axes, j, 0) - 1, b = shape_factor(axes, j, 1) - 1;
        matrix[a * axes + b] -= coefficients[j] / 2;
        matrix[b * axes + a] -= coefficients[j] / 2;
        matrix[axes * axes - 1] += a == b ? coefficients[j] : 0;
    }
}

// Returns 0 if the coefficients are not those of an ellipse or an ellipsoid.
static inline int shape_calibrate(int axes, int count, const real *coefficients, Calibration *c) {
    real squares[SHAPE_MATRIX], product = 1;
    for (int i = 0; i < axes * axes; i++) {
        squares[i] = real_of(i % (axes + 1) == 0);
        c->offset[i / axes] = c->matrix[i] = 0;
    }
    shape_take_squares(axes, count, coefficients, squares);
    shape_diagonalise(axes, squares, c->directions);
    c->level = coefficients[0];
    for (int k = 0; k < axes; k++) {
        c->steepness[k] = squares[k * axes + k];
        product *= c->steepness[k] > 0 ? c->steepness[k] : 0;
    }
    const real middle = real_pow(product, 1 / real_of(axes));
    const real *direction = c->directions;
    for (int k = 0; k < axes; k++, direction += axes) {
        const real gain = real_sqrt(c->steepness[k] / middle);
        real pull = 0;
        for (int i = 0; i < axes; i++) {
            pull += direction[i] * coefficients[i + 1] / 2;
        }
        const real along = pull / c->steepness[k];
        c->level += pull * along;
        for (int i = 0; i < axes; i++) {
            c->offset[i] += along * direction[i];
            for (int j = 0; j < axes; j++) {
                c->matrix[i * axes + j] += gain * (direction[i] * direction[j]);
            }
        }
    }
    c->radius = real_sqrt(c->level / middle);
    return product > 0 && c->radius > 0 && real_is_finite(c->radius);
}

// The sum over the points of a product of two of (1, x, y, z).
static inline real shape_moment(const real *sums, int a, int b) {
    return a < b ? sums[TRIANGLE(b) + a] : sums[TRIANGLE(a) + b];
}

// How thick the corrected points lie in their thinnest direction, against a whole sphere. For an
// even cap or belt, that is its share of the sphere.
static inline real shape_coverage(int axes, const Calibration *c, const real *sums) {
    real covariance[SHAPE_MATRIX], vectors[SHAPE_MATRIX], least = 1;
    for (int n = 0; n < axes * axes; n++) {
        const int left = n / axes * axes - 1, right = n % axes * axes - 1;
        real sum = 0;
        for (int a = 1; a <= axes; a++) {
            for (int b = 1; b <= axes; b++) {
                const real means = sums[TRIANGLE(a)] / sums[0] * sums[TRIANGLE(b)];
                sum +=
                    c->matrix[left + a] * c->matrix[right + b] * (shape_moment(sums, a, b) - means);
            }
        }
        covariance[n] = real_of(axes) * sum / (sums[0] * c->radius * c->radius);
    }
    shape_diagonalise(axes, covariance, vectors);
    for (int k = 0; k < axes; k++) {
        least = real_min(least, covariance[k * axes + k]);
    }
    return least > 0 ? real_sqrt(least) : 0;
}

// The slope of term j along the axis at a place in (1, x, y, z) is a multiple of one of those four.
// Returns the multiple, and gives the place of that one.
static inline int shape_slope(int axes, int count, int j, int axis, int *place) {
    const int a = j < count ? shape_factor(axes, j, 0) : axis;
    const int b = j < count ? shape_factor(axes, j, 1) : axis;
    *place = a == b ? axis : a + b - axis;
    return a == axis || b == axis ? 1 + (a == b) : a == b && a > 0 && axis == axes ? -2 : 0;
}

// Noise in the points makes every term vary, so that it seems to be measured when it is not. This
// factors the sums less what noise adds to them, for noise that gives residuals of this mean
// square. Returns 0 if some mix of the terms then has nothing left.
static inline int shape_factor_less_noise(int axes, int count, const real *coefficients,
                                          const real *sums, real mean_square, real *factor) {
    real steepness = 0;
    for (int n = 0; n < TRIANGLE(count + 1); n++) {
        factor[n] = 0;
    }
    for (int axis = 1; axis <= axes; axis++) {
        int places[SHAPE_MOST_TERMS + 1], sloped[SHAPE_MOST_TERMS + 1], found = 0;
        real slopes[SHAPE_MOST_TERMS + 1], shares[SHAPE_MOST_TERMS + 1];
        for (int j = 1; j <= count; j++) {
            const int slope = shape_slope(axes, count, j, axis, &places[found]);
            if (slope != 0) {
                sloped[found] = j;
                slopes[found] = real_of(slope);
                shares[found] = j < count ? coefficients[j] : -1;
                for (int k = 0; k <= found; k++) {
                    const real added =
                        slopes[found] * slopes[k] * shape_moment(sums, places[found], places[k]);
                    factor[TRIANGLE(j) + sloped[k]] += added;
                    steepness += shares[found] * shares[k] * (k < found ? 2 * added : added);
                }
                found++;
            }
        }
    }
    const real variance = mean_square * (sums[0] / steepness);
    for (int n = 0; n < TRIANGLE(count + 1); n++) {
        factor[n] = sums[n] - variance * factor[n];
    }
    int firm = 1;
    for (int j = 0; j <= count; j++) {
        firm = (ldl_factor_row(factor, j) > 0 || j == count) && firm;
    }
    return firm;
}

// How far the true shape may lie from the fitted one, as a share of the radius: the RMS, over all
// directions whether seen or not, of the bias that noise causes and twice the standard error.
// It is 1 where the points leave some direction to the noise alone. `factor` is room for as
// many numbers as `sums` has.
static inline real shape_doubt(int axes, int count, const real *coefficients, const Calibration *c,
                               const real *sums, real rows, real spread, real *factor) {
    // The noise is overstated by this much, since one axis may be noisier than the others.
    const real margin = 3;
    // The few residuals of a few points may be small by luck.
    const real spare = rows - real_of(count), unseen = real_of(0.02) / ((1 + spare) * (1 + spare));
    const real noise =
        spread * spread * rows / real_max(spare, 1) + unseen * unseen + 16 * REAL_EPSILON;
    const real unit = 2 * c->level; // the residual of a point one radius off
    if (spare < 0 || !shape_factor_less_noise(axes, count, coefficients, sums,
                                              margin * noise * unit * unit, factor)) {
        return 1;
    }
    // The mean over a decagon's or an icosahedron's corners is exactly that over all directions.
    const int corners = axes == 2 ? 10 : 12;
    real corner[SHAPE_MOST_AXES] = {1, 0, 0}, sum = 0;
    if (axes == 3) {
        corner[0] = real_of(0.8944271909999159);
        corner[2] = corner[0] / 2;
    }
    for (int n = 0; n < corners; n++) {
        if (n == 10) {
            corner[0] = corner[1] = 0;
            corner[2] = 1;
        }
        real point[SHAPE_MOST_AXES], terms[SHAPE_MOST_TERMS + 1], leverage = 0;
        for (int k = 0; k < axes; k++) {
            const real along = corner[k] * real_sqrt(c->level / c->steepness[k]);
            for (int i = 0; i < axes; i++) {
                point[i] = (k == 0 ? c->offset[i] : point[i]) + along * c->directions[k * axes + i];
            }
        }
        shape_terms(axes, count, point, terms);
        ldl_forward(factor, count + 1, terms);
        for (int j = 0; j < count; j++) {
            leverage += terms[j] * (terms[j] / factor[DIAGONAL(j)]);
        }
        const real bias = terms[count] / (margin * unit);
        sum += bias * bias + 4 * noise * leverage * (sums[0] / rows);
        shape_rotate(&corner[0], &corner[1], real_of(0.8090169943749475),
                     real_of(0.5877852522924731));
        corner[2] = -corner[2];
    }
    return real_sqrt(sum / real_of(corners));
}
