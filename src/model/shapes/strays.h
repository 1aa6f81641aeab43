// Finds the points that are no part of a shape. Private to src/model/shapes.
#pragma once

#include "model/shapes/cloud_fit.h"

// Whether a sound fit of all the points could be hiding some.
bool strays_are_possible(const CloudFit *fit);

// Takes the weight from the points that lie far off the shape which the others fix.
void strays_unweight(Cloud *cloud, int terms);
