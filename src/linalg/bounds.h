// A range for each coordinate, and least squares within those.
#pragma once

#include "linalg/matrix.h"

// An open end is infinite, and so is the padding. With no arrays, nothing is bounded.
typedef struct {
    double *low, *high;
    size_t size;
} Bounds;

// Open at every end.
Bounds bounds_new(size_t size);
void bounds_clear(Bounds *bounds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bounds, bounds_clear)

// Some successive coordinates, sharing the arrays.
static inline Bounds bounds_part(const Bounds *bounds, size_t first, size_t count) {
    return bounds->low ? (Bounds){bounds->low + first, bounds->high + first, count} : *bounds;
}

static inline bool bounds_fix(const Bounds *bounds, size_t k) {
    return bounds->low && bounds->low[k] == bounds->high[k];
}

// Whether a coordinate is at an end which keeps it from moving this way.
static inline bool bounds_block(const Bounds *bounds, size_t k, double value, double way) {
    return bounds->low &&
           ((way <= 0 && value <= bounds->low[k]) || (way >= 0 && value >= bounds->high[k]));
}

bool bounds_contain(const Bounds *bounds, const double *point);

// Moves a point to the nearest one inside. NaN stays NaN.
void bounds_project(const Bounds *bounds, double *point);

// How many times a point inside can move by `direction` before it meets an end.
double bounds_room(const Bounds *bounds, const double *point, const double *direction);

// point += distance * direction, but a coordinate that meets an end stops exactly there.
void bounds_move(const Bounds *bounds, double *point, double distance, const double *direction,
                 size_t size);

// Makes an upper triangle that of the same columns, with those that are held all zero. `held` is
// for the first `count` columns.
void triangle_drop_columns(Matrix *triangle, const bool *held, size_t count);
// The same, but with 1 on their diagonal, so that a solve passes those coordinates through.
void triangle_hold_columns(Matrix *triangle, const bool *held, size_t count);

// Like triangle_solve: replaces b with the step that minimises |R step - b|, but among those that
// keep `point` inside.
void bounds_solve(const Bounds *bounds, const double *point, const Matrix *triangle, size_t size,
                  double *vector);
