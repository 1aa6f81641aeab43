// Private to src/plot.
#pragma once

#include "plot/canvas/canvas.h"

// Marching squares: joins the places where a level crosses the sides of one square, whose corners
// are given in order around it.
void contour_square(Pen *pen, const Point corners[4], const double values[4], double level);
