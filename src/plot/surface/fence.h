// Shows where a plane is out of bounds. Private to src/plot.
#pragma once

#include "plot/surface/relief.h"

// Whether a point of the plane is within the bounds.
bool fence_admits(const Plane *plane, Point at);

// Bars the pixels of a relief of this box that are out of bounds, and spends its levels on the
// rest.
void fence_shade(Relief *relief, const Plane *plane, Box box);

// Draws the line of each bound, as far as it runs within the others.
void fence_draw(const Chart *chart, const Plane *plane, Box box);
