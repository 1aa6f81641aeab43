// A circle, ellipse, sphere or ellipsoid through a design's rows: a linear model whose terms are
// those of quadric.h, and whose derived values are a sensor's calibration.
#pragma once

#include "model/design/design.h"

// A row that was left out, as no part of the shape.
typedef struct {
    size_t line;
    double point[3];
} Stray;

// The rows of one design, seen as points. Immutable.
typedef struct Shape {
    int axes, terms;
    double origin[3]; // the terms measure a point from here
    size_t stray_count;
    Stray *strays;
    char *flaw; // why the points fix no such shape, and what to do; or NULL
} Shape;

// The kinds, as they are typed, NULL-terminated.
extern const char *const shape_names[];

// "circle", "sphere", ...
const char *shape_name(const Shape *shape);

// Gives a design its shape. It leaves out the strays, with a note, and takes the mean of the other
// points for the origin.
bool shape_bind(Design *design, GError **error);

// The same for further rows of the sensor that `first` was made from, so with its origin.
// With `is_fitted`, it leaves out those that are wildly far from it.
void shape_bind_further(Design *design, const Shape *first, bool is_fitted);

void shape_free(Shape *shape);

// Why these coefficients are no calibration of the design's points; NULL if they are, or if its
// model is no shape. With NULL coefficients it judges the points alone.
const char *shape_flaw(const Design *design, const double *coefficients);

// Their `coverage` under the least squares; 0 if they have a flaw.
double shape_points_coverage(const Shape *shape);

// The least squares of a shape's terms, which binding it has found already.
typedef struct {
    const double *coefficients;
    double squares, sizes; // sums over the residuals
    double target_spread;  // the sum of the target's squared distances from its mean
} ShapeSolution;

// Also gives the root of the inverse of the terms' Gram matrix, as problem/covariance.h lays that
// out. False if the points have a flaw, or if it would lack digits.
bool shape_solution(const Shape *shape, ShapeSolution *solution, double *root);

enum { MOST_SHAPE_VALUES = 10 }; // the terms and the target

// Fills blocks[1] to blocks[terms], the last with the target, from a block of points.
void shape_fill_terms(const Shape *shape, const double *const *points, size_t count,
                      double *const *blocks);

// A point on the shape has |matrix * (point - offset)| = radius.
typedef struct {
    int axes;
    double offset[3], matrix[9], radius;
    double semiaxes[3][3]; // what the matrix turns into a radius along each axis
} Correction;

// False if the coefficients are not those of a closed shape.
bool shape_correction(const Shape *shape, const double *coefficients, Correction *correction);

// That of the least squares. False if the points fix none.
bool shape_least_squares(const Shape *shape, Correction *correction);

// A usable row's point.
void shape_point(const Shape *shape, size_t row, double *point);

// Returns the corrected point's length.
double correction_apply(const Correction *correction, const double *point, double *corrected);
