// The least-squares shape through a cloud. Private to src/model/shapes.
#pragma once

#include "base/scalar.h"
#include "model/shapes/calibration.h"
#include "model/shapes/cloud.h"

#include <stdbool.h>

typedef struct CloudFit {
    int axes, terms;
    CloudExtent extent; // its mean is the origin
    double sums[SHAPE_SUMS], factor[SHAPE_SUMS];
    double coefficients[SHAPE_MOST_TERMS];
    bool is_closed; // it is an ellipse or an ellipsoid, and has what follows
    Calibration calibration;
    CloudErrors errors;
} CloudFit;

// `each` is as in CloudKernels.errors, and is filled only if the fit is closed.
void cloud_fit(const Cloud *cloud, int terms, CloudFit *fit, double *each);

// By shape_doubt; 1 if it is not closed.
double cloud_fit_doubt(const CloudFit *fit);

static inline bool cloud_fit_is_sound(const CloudFit *fit) {
    return cloud_fit_doubt(fit) < SHAPE_MOST_DOUBT;
}

// The root of the inverse of the terms' sums: `terms` square, by rows.
void cloud_fit_root(const CloudFit *fit, double *root);

// Where a closed fit puts a point, in radii. Returns its length.
double cloud_fit_correct(const CloudFit *fit, const Cloud *cloud, size_t row, double *corrected);
