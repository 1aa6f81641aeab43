// How much of the plane is in view. It frames the paths by itself, and moves only when it must.
// Private to src/plot/surface.
#pragma once

#include "plot/surface/plane.h"

// In place of an aspect, for the square ground of a solid.
#define SOLID_ASPECT (-1.0)

// Zeroed, it frames afresh.
typedef struct {
    Box box;

    double aspect;  // the panel's width over its height, as the eye sees them
    bool stretched; // the two axes have different scales
} Framing;

// Returns the part of the plane to show, with the view's zoom and pan.
Box framing_follow(Framing *framing, const Plane *plane, const Scene *scene, double aspect);

// The point that zooming closes in on.
Point framing_focus(const Framing *framing, const Plane *plane);
