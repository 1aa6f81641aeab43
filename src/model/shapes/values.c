// A shape's calibration: as a correction, and as derived values with their slopes by the
// coefficients.
#ifndef __clang__
#pragma GCC optimize("peel-loops") // as in cloud_fit.c
#endif

#include "model/shapes/shape_parts.h"

#include <stdlib.h>
#include <string.h>

// The values after the offsets and the matrix.
enum { RADIUS, SPREAD, COVERAGE, STRAYS, LAST_VALUES };

bool shape_correction(const Shape *shape, const double *coefficients, Correction *correction) {
    Calibration found = {0};
#define CALIBRATE(axes, terms) shape_calibrate(axes, terms, coefficients, &found)
    const bool is_closed = FOR_SHAPE(shape->axes, shape->terms, CALIBRATE);
    *correction = (Correction){.axes = shape->axes, .radius = found.radius};
    memcpy(correction->matrix, found.matrix, (size_t)(shape->axes * shape->axes) * sizeof(double));
    const double *direction = found.directions;
    for (int k = 0; k < shape->axes; k++, direction += shape->axes) {
        correction->offset[k] = shape->origin[k] + found.offset[k];
        const double length = sqrt(found.level / found.steepness[k]);
        for (int n = 0; n < shape->axes * shape->axes; n++) {
            const div_t place = div(n, shape->axes);
            correction->semiaxes[place.quot][place.rem] +=
                length * direction[place.quot] * direction[place.rem];
        }
    }
    return is_closed;
}

bool shape_least_squares(const Shape *shape, Correction *correction) {
    return !shape->flaw &&
           shape_correction(shape, shape_parts(shape)->fit.coefficients, correction);
}

double shape_points_coverage(const Shape *shape) {
    const CloudFit *fit = &shape_parts(shape)->fit;
    return shape->flaw        ? 0
           : shape->axes == 2 ? shape_coverage(2, &fit->calibration, fit->sums)
                              : shape_coverage(3, &fit->calibration, fit->sums);
}

double correction_apply(const Correction *correction, const double *point, double *corrected) {
    return shape_correct(correction->axes, correction->offset, correction->matrix, point,
                         corrected);
}

// left * middle * left', or with `is_back` left' * middle * left.
static inline void sandwich(int axes, const double *left, const double *middle, bool is_back,
                            double *product) {
    const int down = is_back ? 1 : axes, along = is_back ? axes : 1;
    double half[SHAPE_MATRIX] = {0};
    for (int n = 0; n < axes * axes; n++) {
        for (int k = 0; k < axes; k++) {
            half[n] += left[n / axes * down + k * along] * middle[k * axes + n % axes];
        }
    }
    for (int n = 0; n < axes * axes; n++) {
        product[n] = 0;
        for (int k = 0; k < axes; k++) {
            product[n] += half[n / axes * axes + k] * left[n % axes * down + k * along];
        }
    }
}

// How the calibration moves with each coefficient. In the frame of the shape's own directions, the
// root of a matrix moves by the matrix's change over the sum of the two roots concerned.
static inline void find_slopes(int axes, int terms, const Calibration *c, double *slopes) {
    const int squares = axes * axes;
    double at_offset[SHAPE_MOST_TERMS + 1] = {0}, gains[SHAPE_MOST_AXES] = {0},
                                        over_roots[SHAPE_MATRIX];
    double inverse[SHAPE_MATRIX], flatness[SHAPE_MATRIX] = {0};
    shape_terms(axes, terms, c->offset, at_offset);
    const double middle = c->level / (c->radius * c->radius);
    for (int k = 0; k < axes; k++) {
        gains[k] = sqrt(c->steepness[k] / middle);
        flatness[k * axes + k] = 1 / c->steepness[k];
    }
    for (int n = 0; n < squares; n++) {
        over_roots[n] = 1 / (middle * (gains[n / axes] + gains[n % axes]));
    }
    sandwich(axes, c->directions, flatness, true, inverse);
    for (int j = 0; j < terms; j++) {
        double unit[SHAPE_MOST_TERMS] = {0}, change[SHAPE_MATRIX] = {0}, moved[SHAPE_MATRIX] = {0};
        double pull[SHAPE_MOST_AXES] = {0}, growth = 0; // of the logarithm of `middle`
        unit[j] = 1;
        if (j > axes) {
            shape_take_squares(axes, terms, unit, change);
            for (int n = 0; n < squares; n++) {
                growth += inverse[n] * change[n] / axes;
                pull[n / axes] -= change[n] * c->offset[n % axes];
            }
            sandwich(axes, c->directions, change, false, change);
            for (int n = 0; n < squares; n++) {
                change[n] *= over_roots[n];
            }
            sandwich(axes, c->directions, change, true, moved);
        }
        for (int i = 0; i < axes; i++) {
            double slope = 0;
            for (int k = 0; k < axes; k++) {
                slope += inverse[i * axes + k] * (pull[k] + unit[k + 1] / 2);
            }
            slopes[i * terms + j] = slope;
        }
        for (int n = 0; n < squares; n++) {
            slopes[(axes + n) * terms + j] = moved[n] - c->matrix[n] * growth / 2;
        }
        slopes[(axes + squares + RADIUS) * terms + j] =
            c->radius / 2 * (at_offset[j] / c->level - growth);
    }
}

static inline void compute_for(int axes, int terms, const ShapeParts *parts,
                               const double *coefficients, double *values, double *slopes) {
    const CloudFit *fit = &parts->fit;
    const bool is_known =
        memcmp(coefficients, fit->coefficients, (size_t)terms * sizeof(double)) == 0;
    Calibration found = fit->calibration;
    if (!is_known && !shape_calibrate(axes, terms, coefficients, &found)) {
        return;
    }
    for (int i = 0; i < axes; i++) {
        *values++ = parts->shape.origin[i] + found.offset[i];
    }
    for (int n = 0; n < axes * axes; n++) {
        *values++ = found.matrix[n];
    }
    values[RADIUS] = found.radius;
    values[SPREAD] = is_known ? fit->errors.rms
                              : ISA_PICK(cloud_kernels)
                                    ->errors(&parts->cloud, parts->shape.origin, found.offset,
                                             found.matrix, found.radius, NULL)
                                    .rms;
    values[COVERAGE] = shape_coverage(axes, &found, fit->sums);
    if (slopes) {
        find_slopes(axes, terms, &found, slopes);
    }
}

FLATTENED static void compute(const Design *design, const double *coefficients, double *values,
                              double *slopes) {
    const Shape *shape = design->shape;
    const size_t strays = design->computed->count - LAST_VALUES + STRAYS;
    for (size_t k = 0; k < strays; k++) {
        values[k] = NAN;
    }
    values[strays] = (double)shape->stray_count;
    if (!shape->flaw) {
#define COMPUTE(axes, terms)                                                                       \
    compute_for(axes, terms, shape_parts(shape), coefficients, values, slopes)
        FOR_SHAPE(shape->axes, shape->terms, COMPUTE);
    }
}

const ComputedValues *shape_values(int axes) {
    static const char *const flat[] = {"offset1",  "offset2",  "matrix11", "matrix12",
                                       "matrix21", "matrix22", "radius",   "spread",
                                       "coverage", "strays",   NULL};
    static const char *const solid[] = {"offset1",  "offset2",  "offset3",  "matrix11", "matrix12",
                                        "matrix13", "matrix21", "matrix22", "matrix23", "matrix31",
                                        "matrix32", "matrix33", "radius",   "spread",   "coverage",
                                        "strays",   NULL};
    static const ComputedValues values[] = {{2 + 4 + LAST_VALUES, flat, compute},
                                            {3 + 9 + LAST_VALUES, solid, compute}};
    return &values[axes - 2];
}
