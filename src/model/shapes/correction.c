// A shape's coefficients as the map that corrects a point.
#include "model/shapes/shape_parts.h"

#include <stdlib.h>
#include <string.h>

bool shape_correction(const Shape *shape, const double *coefficients, Correction *correction) {
    Calibration found;
    const bool is_closed = shape_calibrate(shape->axes, shape->terms, coefficients, &found);
    *correction = (Correction){.axes = shape->axes, .radius = found.radius};
    memcpy(correction->matrix, found.matrix, (size_t)(shape->axes * shape->axes) * sizeof(double));
    for (int k = 0; k < shape->axes; k++) {
        correction->offset[k] = shape->origin[k] + found.offset[k];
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
