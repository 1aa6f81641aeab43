// A shape's calibration as derived values, with their slopes by the coefficients.
#include "model/shapes/shape_parts.h"

#include <stdlib.h>
#include <string.h>

// The values after the offsets and the matrix.
enum { RADIUS, SPREAD, COVERAGE, STRAYS, LAST_VALUES };

static Correction correction_of(const Shape *shape, const Calibration *found) {
    Correction correction = {.axes = shape->axes, .radius = found->radius};
    for (int i = 0; i < shape->axes; i++) {
        correction.offset[i] = shape->origin[i] + found->offset[i];
    }
    memcpy(correction.matrix, found->matrix, (size_t)(shape->axes * shape->axes) * sizeof(double));
    return correction;
}

bool shape_correction(const Shape *shape, const double *coefficients, Correction *correction) {
    Calibration found;
    const bool is_closed = shape_calibrate(shape->axes, shape->terms, coefficients, &found);
    *correction = correction_of(shape, &found);
    for (int k = 0; k < shape->axes; k++) {
        const double *direction = &found.directions[k * shape->axes];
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
    double at_offset[SHAPE_MOST_TERMS + 1], gains[SHAPE_MOST_AXES], over_roots[SHAPE_MATRIX];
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

static void compute(const Design *design, const double *coefficients, double *values,
                    double *slopes) {
    const Shape *shape = design->shape;
    const ShapeParts *parts = shape_parts(shape);
    const int axes = shape->axes;
    double *last = values + axes + axes * axes;
    for (double *value = values; value < last + STRAYS; value++) {
        *value = NAN;
    }
    last[STRAYS] = (double)shape->stray_count;
    Calibration found;
    if (shape->flaw || !shape_calibrate(axes, shape->terms, coefficients, &found)) {
        return;
    }
    const Correction correction = correction_of(shape, &found);
    memcpy(values, correction.offset, (size_t)axes * sizeof *values);
    memcpy(values + axes, correction.matrix, (size_t)(axes * axes) * sizeof *values);
    last[RADIUS] = found.radius;
    last[SPREAD] =
        ISA_PICK(cloud_kernels)
            ->errors(&parts->cloud, shape->origin, found.offset, found.matrix, found.radius, NULL)
            .rms;
    last[COVERAGE] = shape_coverage(axes, &found, parts->fit.sums);
    if (slopes && axes == 2) {
        find_slopes(2, shape->terms, &found, slopes);
    } else if (slopes) {
        find_slopes(3, shape->terms, &found, slopes);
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
