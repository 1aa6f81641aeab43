// What a shape holds. Private to src/model/shapes.
#pragma once

#include "model/derived.h"
#include "model/shapes/cloud_fit.h"
#include "model/shapes/shape.h"

typedef struct {
    Shape shape;
    Cloud cloud;  // the usable rows
    CloudFit fit; // about the shape's origin; for further rows, that of the first
} ShapeParts;

static inline const ShapeParts *shape_parts(const Shape *shape) {
    return (const ShapeParts *)shape;
}

const char *shape_name_of(int axes, int terms);

const ComputedValues *shape_values(int axes);

// Why a fit is not sound, and what to do. `names` are those of the axes.
char *shape_describe_flaw(const Cloud *cloud, const CloudFit *fit, const char *const *names);
