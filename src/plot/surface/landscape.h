// What a surface panel remembers from frame to frame: its plane, its framing and its heights.
// Private to src/plot.
#pragma once

#include "plot/surface/framing.h"
#include "plot/surface/relief.h"

// How long a frame may wait for heights.
typedef struct {
    gint64 time; // of g_get_monotonic_time; 0 waits until they are whole
    const Job *job;
} Deadline;

// Zeroed at first.
typedef struct {
    Plane plane;
    Framing framing;
    Box box; // in view
    Terrain *terrain;
    LossGrid grid;
    Relief relief; // with no losses until the first grid arrives
    int finest;
    bool whole;
} Landscape;

// Follows the scene, and brings the relief as far as the deadline allows.
void landscape_update(Landscape *landscape, const Scene *scene, double aspect, int width,
                      int height, Deadline deadline);

// Drops the plane and its heights, without waiting for work under way.
void landscape_forget(Landscape *landscape);
void landscape_clear(Landscape *landscape);
