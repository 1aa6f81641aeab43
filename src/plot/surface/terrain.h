// The true cost over part of a plane, measured on another thread from coarse to fine.
// Private to src/plot/surface.
#pragma once

#include "plot/surface/plane.h"

// Losses at side by side evenly spaced points, corners included, by rows from the top.
typedef struct {
    int side;
    double *losses;
} LossGrid;

typedef struct Terrain Terrain;

Terrain *terrain_new(void);
void terrain_free(Terrain *terrain);

void terrain_abandon(Terrain *terrain);

// Abandons any work under way and begins on this box. `finest` is a power of two.
void terrain_measure(Terrain *terrain, const Plane *plane, Box box, int finest);

// Waits until the work is done or g_get_monotonic_time reaches `deadline`. If there is a finer
// grid than the last one taken, hands it over; else its losses are NULL.
LossGrid terrain_take(Terrain *terrain, gint64 deadline, bool *done);
