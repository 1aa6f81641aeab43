// A relief as a lit solid, seen from any side. Private to src/plot.
#pragma once

#include "plot/surface/relief.h"

// A place over the relief: u and v run from -1 to 1 across and up the plane, and z from 0 to 1.
typedef struct {
    double u, v, z;
} Place;

typedef struct {
    double turn_cos, turn_sin, tilt_cos, tilt_sin;
    Point centre;
    double scale_across, scale_up; // columns and rows to a unit
} Camera;

Point camera_project(const Camera *camera, Place place, double *depth);

typedef struct {
    Camera camera;
    Rect area;
    int side; // of the mesh
    float *heights;
    int width, height; // in pixels
    Pixel *pixels;
    float *depths;
} Solid;

// The relief is square. The solid fits `area` at every turn. The angles are in degrees.
Solid solid_new(const Relief *relief, const Canvas *canvas, Rect area, double turn, double tilt);
void solid_clear(Solid *solid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Solid, solid_clear)

// Where a point of the surface is on the canvas, or NaN if it is off the surface.
// `hidden` may be NULL.
Point solid_place(const Solid *solid, double u, double v, bool *hidden);

// The nearest point of the surface that is drawn in a cell. False if there is none.
bool solid_pick(const Relief *relief, const Camera *camera, Point at, Place *picked);
