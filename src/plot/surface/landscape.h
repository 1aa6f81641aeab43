// What a surface panel remembers from frame to frame: its plane, its framing and its heights.
#pragma once

#include "plot/surface/framing.h"
#include "plot/surface/relief.h"

// How long a frame may wait for heights. Without a deadline it waits until they are whole.
typedef struct {
    gint64 deadline; // of g_get_monotonic_time, or 0
    const Job *job;
} Patience;

// Zeroed at first.
typedef struct {
    Plane plane;
    Framing framing;
    Box box; // in view
    Terrain *terrain;
    Soundings soundings;
    Relief relief; // with no losses until the first soundings arrive
    int finest;
    bool whole;
} Landscape;

// Follows the scene, and brings the relief as far as patience allows.
void landscape_update(Landscape *landscape, const Scene *scene, double aspect, int width,
                      int height, Patience patience);

// Drops the plane and its heights, without waiting for work under way.
void landscape_forget(Landscape *landscape);
void landscape_clear(Landscape *landscape);
