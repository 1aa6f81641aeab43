// Many small sets spend their time here, in loops of three to ten turns. Each shape gets a copy of
// them with no loop left.
#ifndef __clang__
#pragma GCC optimize("peel-loops")
#endif

#include "model/shapes/cloud_fit.h"

#include <string.h>

static inline bool solve(int axes, int terms, CloudFit *fit) {
    memcpy(fit->factor, fit->sums, sizeof fit->factor);
    bool is_firm = true;
#pragma GCC unroll 10
    for (int j = 0; j <= terms; j++) {
        const double pivot = ldl_factor_row(fit->factor, j);
        is_firm = is_firm && (j == terms || pivot > 64 * DBL_EPSILON * fit->sums[DIAGONAL(j)]);
    }
    memcpy(fit->coefficients, fit->factor + TRIANGLE(terms), (size_t)terms * sizeof(double));
    ldl_backward(fit->factor, terms, fit->coefficients);
    return is_firm && shape_calibrate(axes, terms, fit->coefficients, &fit->calibration);
}

FLATTENED void cloud_fit(const Cloud *cloud, int terms, CloudFit *fit, double *each) {
    const CloudKernels *kernels = ISA_PICK(cloud_kernels);
    fit->axes = cloud->axes;
    fit->terms = terms;
    kernels->extent(cloud, &fit->extent);
    kernels->sums(cloud, fit->extent.mean, terms, fit->sums);
#define SOLVE(axes, count) solve(axes, count, fit)
    fit->is_closed = FOR_SHAPE(cloud->axes, terms, SOLVE);
    if (fit->is_closed) {
        const Calibration *found = &fit->calibration;
        fit->errors = kernels->errors(cloud, fit->extent.mean, found->offset, found->matrix,
                                      found->radius, each);
    }
}

FLATTENED double cloud_fit_doubt(const CloudFit *fit) {
    double factor[SHAPE_SUMS] = {0};
#define DOUBT(axes, count)                                                                         \
    shape_doubt(axes, count, fit->coefficients, &fit->calibration, fit->sums,                      \
                (double)fit->extent.rows, fit->errors.rms, factor)
    return fit->is_closed ? FOR_SHAPE(fit->axes, fit->terms, DOUBT) : 1;
}

static inline void find_root(int terms, const double *factor, double *root) {
#pragma GCC unroll 10
    for (int k = 0; k < terms; k++) {
        double column[SHAPE_MOST_TERMS] = {0};
        column[k] = 1 / sqrt(factor[DIAGONAL(k)]);
        ldl_backward(factor, k + 1, column);
        for (int j = 0; j < terms; j++) {
            root[j * terms + k] = column[j];
        }
    }
}

FLATTENED void cloud_fit_root(const CloudFit *fit, double *root) {
#define ROOT(axes, count) find_root(count, fit->factor, root)
    FOR_SHAPE(fit->axes, fit->terms, ROOT);
}

double cloud_fit_correct(const CloudFit *fit, const Cloud *cloud, size_t row, double *corrected) {
    const Calibration *found = &fit->calibration;
    double point[SHAPE_MOST_AXES] = {0};
    for (int i = 0; i < fit->axes; i++) {
        point[i] = cloud->at[i][row] - fit->extent.mean[i];
    }
    const double length = shape_correct(fit->axes, found->offset, found->matrix, point, corrected);
    for (int i = 0; i < fit->axes; i++) {
        corrected[i] /= found->radius;
    }
    return length / found->radius;
}
