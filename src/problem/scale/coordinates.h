// The map between the user's coefficients and the optimizer's coordinates, theta.
#pragma once

#include "linalg/bounds.h"

typedef enum { SCALE_STANDARD, SCALE_RANGE, SCALE_WHITEN, SCALE_NONE, SCALE_DIVISOR } ScaleKind;

// Whether the scale comes from the data.
static inline bool scale_is_measured(ScaleKind scale) {
    return scale != SCALE_NONE && scale != SCALE_DIVISOR;
}

// How values are seen: as (value - centre) / size. There is one of each for every coefficient's
// term, and a last one for the target.
typedef struct {
    double *centres, *sizes;
} Frame;

Frame frame_new(size_t coefficient_count);
void frame_clear(Frame *frame);

// A matrix that is diagonal but for its first row, where an intercept takes up the terms' centres.
// Only whitening makes it dense.
typedef struct {
    size_t rows;
    double *diagonal;
    double *first_row; // or NULL, if that too has only its diagonal entry
    Matrix dense;      // if this has values, it stands for the whole map
} ScaleMap;

// values = map * vector. Neither needs padding.
void scale_map_apply(const ScaleMap *map, const double *vector, double *values);
// gradient += map' * slopes
void scale_map_backward(const ScaleMap *map, const double *slopes, double *gradient);
Matrix scale_map_matrix(const ScaleMap *map);
void scale_map_clear(ScaleMap *map);

typedef struct {
    // The optimizer sees terms and target in `frame`, then times `mixing` if that has values, and
    // sees the cost as J / loss_unit.
    Frame frame;
    Matrix mixing;
    double ridge; // what whitening added to the diagonal of the terms' factor
    double target_centre, target_size, loss_unit;

    // Between theta and the coefficients in use, with the target's centre taken off the intercept.
    ScaleMap to_user, from_user;

    // Of theta. A bounded coefficient depends on its own coordinate alone, under every scale.
    Bounds bounds;

    Frame standard;       // the terms' own means and spreads; it belongs to the problem
    ScaleMap to_standard; // from theta to the coefficients of standardised terms
    ScaleMap penalised;   // the same with no intercept: what l1 and l2 act on
} Coordinates;

void coordinates_clear(Coordinates *coordinates);
