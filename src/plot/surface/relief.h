// The cost at each pixel of a box, and the scale that turns it into levels.
#pragma once

#include "plot/surface/terrain.h"

typedef struct {
    int width, height;
    double *losses; // by rows from the top, at the middle of each pixel
    Pixel *pixels;  // the same as levels, by the logarithm of the height above the floor
    double floor, median, top;
} Relief;

// Fills in between the grid's points with cubics, which are exact for a squared loss.
Relief relief_new(LossGrid grid, int width, int height);
// Sets the levels anew, by the pixels that are not barred.
void relief_find_levels(Relief *relief);
void relief_clear(Relief *relief);

// Draws the edges between bands, stretched over `area`.
void relief_draw_contours(const Relief *relief, Canvas *canvas, Rect area);
