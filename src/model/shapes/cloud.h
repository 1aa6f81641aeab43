// A shape's points, and the passes over them. Private to src/model/shapes.
#pragma once

#include "base/isa.h"

// CALL(axes, terms) with those as constants, so that each shape's short loops are unrolled.
#define FOR_SHAPE(axes, terms, CALL)                                                               \
    ((axes) == 2 ? ((terms) == 3   ? CALL(2, 3)                                                    \
                    : (terms) == 4 ? CALL(2, 4)                                                    \
                                   : CALL(2, 5))                                                   \
                 : ((terms) == 4   ? CALL(3, 4)                                                    \
                    : (terms) == 6 ? CALL(3, 6)                                                    \
                                   : CALL(3, 9)))

#define FLATTENED __attribute__((flatten))

// Each array is padded to whole vectors, with anything.
typedef struct Cloud {
    int axes;
    size_t count;
    double *at[3];
    double *weights; // a point of weight 0 counts for nothing
} Cloud;

typedef struct {
    size_t rows; // that have weight
    double mean[3], low[3], high[3];
    size_t most_ties; // the most rows that share an axis's lowest or highest value
} CloudExtent;

// A point's error is its corrected length over the radius, less 1.
typedef struct {
    double rms, mean_size, largest;
    // The sums of the fit's own residuals, over its `level`, as squares and as sizes.
    double residual_squares, residual_sizes;
    double farthest; // the greatest squared distance from the origin
} CloudErrors;

typedef struct {
    void (*extent)(const Cloud *cloud, CloudExtent *extent);
    // As calibration.h has them, for the first `terms` terms.
    void (*sums)(const Cloud *cloud, const double *origin, int terms, double *sums);
    // `each` may be NULL. It gets the error of every point, whatever its weight.
    CloudErrors (*errors)(const Cloud *cloud, const double *origin, const double *offset,
                          const double *matrix, double radius, double *each);
    // Fills blocks[1] to blocks[terms], the last with the target. They may be the cloud's own.
    void (*terms)(const Cloud *cloud, const double *origin, int terms, double *const *blocks);
} CloudKernels;
ISA_DECLARE(CloudKernels, cloud_kernels);
