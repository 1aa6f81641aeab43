#include "base/lanes.h"
#include "model/shapes/cloud.h"
#include "model/shapes/quadric.h"

enum { MOST_SUMS = (SHAPE_MOST_TERMS + 1) * (SHAPE_MOST_TERMS + 2) / 2 };

static inline real weights_at(const Cloud *cloud, size_t first) {
    return real_first(*(const real *)(cloud->weights + first), cloud->count - first);
}

static inline void point_at(const Cloud *cloud, int axes, const double *origin, size_t first,
                            real *point) {
    UNROLLED
    for (int i = 0; i < axes; i++) {
        point[i] = *(const real *)(cloud->at[i] + first) - origin[i];
    }
}

static inline double greatest(real x) {
    double most = x[0];
    UNROLLED
    for (size_t lane = 1; lane < LANES; lane++) {
        most = x[lane] > most ? x[lane] : most;
    }
    return most;
}

static size_t most_ties(const Cloud *cloud, int axis, double low, double high) {
    real lows = real_of(0), highs = real_of(0);
    for (size_t first = 0; first < cloud->count; first += LANES) {
        const real value = *(const real *)(cloud->at[axis] + first);
        const real counts = real_select(weights_at(cloud, first) > 0, real_of(1), real_of(0));
        lows += real_select(value == low, counts, real_of(0));
        highs += real_select(value == high, counts, real_of(0));
    }
    const double at_low = real_sum(lows), at_high = real_sum(highs);
    return (size_t)(at_low > at_high ? at_low : at_high);
}

static void extent(const Cloud *cloud, CloudExtent *found) {
    *found = (CloudExtent){0};
    for (int i = 0; i < cloud->axes; i++) {
        real sum = real_of(0), rows = sum, low = real_of(INFINITY), high = -low;
        for (size_t first = 0; first < cloud->count; first += LANES) {
            const real value = *(const real *)(cloud->at[i] + first);
            const mask counts = weights_at(cloud, first) > 0;
            rows += real_select(counts, real_of(1), real_of(0));
            sum += real_select(counts, value, real_of(0));
            low = real_min(low, real_select(counts, value, low));
            high = real_max(high, real_select(counts, value, high));
        }
        found->rows = (size_t)real_sum(rows);
        found->low[i] = -greatest(-low);
        found->high[i] = greatest(high);
        found->mean[i] = found->rows ? real_sum(sum) / (double)found->rows : 0;
        const size_t ties = most_ties(cloud, i, found->low[i], found->high[i]);
        found->most_ties = ties > found->most_ties ? ties : found->most_ties;
    }
}

KERNEL void sums_of(const Cloud *cloud, int axes, const double *origin, int count, double *sums) {
    _Alignas(sizeof(real)) real partial[MOST_SUMS];
    const int size = (count + 1) * (count + 2) / 2;
    for (int n = 0; n < size; n++) {
        partial[n] = real_of(0);
    }
    for (size_t first = 0; first < cloud->count; first += LANES) {
        const real weight = weights_at(cloud, first);
        real point[SHAPE_MOST_AXES], terms[SHAPE_MOST_TERMS + 1], *next = partial;
        point_at(cloud, axes, origin, first, point);
        UNROLLED
        for (int i = 0; i < axes; i++) {
            point[i] = real_select(weight > 0, point[i], real_of(0));
        }
        shape_terms(axes, count, point, terms);
#pragma GCC unroll 10
        for (int j = 0; j <= count; j++) {
            const real weighted = weight * terms[j];
#pragma GCC unroll 10
            for (int k = 0; k <= j; k++) {
                *next++ += weighted * terms[k];
            }
        }
    }
    for (int n = 0; n + 4 <= size; n += 4) {
        real_four_sums(partial + n, sums + n);
    }
    for (int n = size / 4 * 4; n < size; n++) {
        sums[n] = real_sum(partial[n]);
    }
}

static void sums(const Cloud *cloud, const double *origin, int terms, double *found) {
#define SUMS(axes, count) sums_of(cloud, axes, origin, count, found)
    FOR_SHAPE(cloud->axes, terms, SUMS);
}

KERNEL CloudErrors errors_of(const Cloud *cloud, int axes, const double *origin,
                             const double *offset, const double *matrix, double radius,
                             double *each) {
    real wide_offset[SHAPE_MOST_AXES], wide_matrix[SHAPE_MOST_AXES * SHAPE_MOST_AXES];
#pragma GCC unroll 10
    for (int n = 0; n < axes * axes; n++) {
        wide_offset[n / axes] = real_of(offset[n / axes]);
        wide_matrix[n] = real_of(matrix[n] * (1 / radius));
    }
    real mass = real_of(0), squares = mass, sizes = mass, largest = mass, farthest = mass;
    real residual_squares = mass, residual_sizes = mass;
    for (size_t first = 0; first < cloud->count; first += LANES) {
        real point[SHAPE_MOST_AXES], corrected[SHAPE_MOST_AXES], distance = real_of(0);
        point_at(cloud, axes, origin, first, point);
        const real error = shape_correct(axes, wide_offset, wide_matrix, point, corrected) - 1;
        if (each) {
            *(real *)(each + first) = error;
        }
        UNROLLED
        for (int i = 0; i < axes; i++) {
            distance += point[i] * point[i];
        }
        const real weight = weights_at(cloud, first);
        const real size = real_select(weight > 0, real_abs(error), real_of(0));
        const real residual = real_select(weight > 0, size * (2 + error), real_of(0));
        residual_squares += weight * residual * residual;
        residual_sizes += weight * residual;
        mass += weight;
        sizes += weight * size;
        squares += weight * size * size;
        largest = real_max(largest, size);
        farthest = real_max(farthest, real_select(weight > 0, distance, real_of(0)));
    }
    const double whole = real_sum(mass);
    return (CloudErrors){.rms = sqrt(real_sum(squares) / whole),
                         .mean_size = real_sum(sizes) / whole,
                         .largest = greatest(largest),
                         .residual_squares = real_sum(residual_squares),
                         .residual_sizes = real_sum(residual_sizes),
                         .farthest = greatest(farthest)};
}

static CloudErrors errors(const Cloud *cloud, const double *origin, const double *offset,
                          const double *matrix, double radius, double *each) {
    return cloud->axes == 2 ? errors_of(cloud, 2, origin, offset, matrix, radius, each)
                            : errors_of(cloud, 3, origin, offset, matrix, radius, each);
}

KERNEL void terms_of(const Cloud *cloud, int axes, const double *origin, int count,
                     double *const *blocks) {
    for (size_t first = 0; first < cloud->count; first += LANES) {
        real point[SHAPE_MOST_AXES], values[SHAPE_MOST_TERMS + 1];
        point_at(cloud, axes, origin, first, point);
        shape_terms(axes, count, point, values);
#pragma GCC unroll 10
        for (int j = 1; j <= count; j++) {
            *(real *)(blocks[j] + first) = values[j];
        }
    }
}

static void terms(const Cloud *cloud, const double *origin, int count, double *const *blocks) {
#define TERMS(axes, count) terms_of(cloud, axes, origin, count, blocks)
    FOR_SHAPE(cloud->axes, count, TERMS);
}

const CloudKernels ISA_NAME(cloud_kernels) = {extent, sums, errors, terms};
