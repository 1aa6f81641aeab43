// The runs' paths over the surface, however it is drawn. Private to src/plot.
#pragma once

#include "plot/surface/plane.h"

typedef struct PathStyle PathStyle;

struct PathStyle {
    Canvas *canvas;
    // Where a point of the plane, with this loss, is on the canvas.
    Point (*place)(const PathStyle *style, Point on_plane, double loss);
    // Draws from one point of the plane to the next; NULL for a straight line.
    void (*join)(const PathStyle *style, Pen *pen, Point from, Point to);
    const void *data;
};

// Draws the ghosts, the paths, the start, the minima, and where each run is now.
void paths_draw(const PathStyle *style, const Plane *plane, const Scene *scene);
