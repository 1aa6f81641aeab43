// The plane of the optimizer's coordinates that the surface shows, and the part that is in view.
// Private to src/plot.
#pragma once

#include "plot/canvas/chart.h"
#include "plot/scene/scene_parts.h"

// origin + x * across + y * up. The two directions are at right angles and of length 1, but that
// `up` is zero when there is one parameter.
typedef struct {
    Problem *problem;
    double *origin, *across, *up;
    int axes[2]; // the coordinates that the directions are, or VIEW_UNSET if they follow the path
} Plane;

typedef struct {
    Range x, y;
} Box;

Plane plane_copy(const Plane *plane);
void plane_clear(Plane *plane);

// Moves a zeroed or earlier plane to suit the scene, as seldom as it can. True if it moved.
bool plane_follow(Plane *plane, const Scene *scene);

Point plane_project(const Plane *plane, const double *theta);
Point plane_project_direction(const Plane *plane, const double *change);
void plane_theta(const Plane *plane, Point at, double *theta);

// Whether the optimizer's coordinates differ from the user's units.
bool plane_is_scaled(const Problem *problem);

// Which way each parameter runs, for the panel's title.
char *plane_description(const Plane *plane);

// Where the known minima are. Returns how many.
enum { MOST_MINIMA = 4 };
size_t plane_minima(const Plane *plane, Point minima[MOST_MINIMA]);

// The command that begins again from a point of the plane.
char *plane_start_command(const Plane *plane, Point on_plane);
