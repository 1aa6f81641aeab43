// A function of x and y, or of one of them, to minimise with no data. Immutable.
#pragma once

#include "model/clauses.h"
#include "model/hypothesis.h"

typedef struct {
    const char *name, *formula, *summary;
    double start[2];
    double low[2], high[2]; // a good view
    size_t minimum_count;   // of global minima; 0 if there is none or none is known
    double minima[4][2];
    bool convex;
} SurfaceKind;

// The classic surfaces, ended by a row with no name.
extern const SurfaceKind surface_kinds[];

typedef struct Surface {
    const SurfaceKind *kind;  // for a typed surface, a row with no name, a start and a view
    char *text;               // what follows `surface` in the command: "beale", "= x^2 + y^2"
    const char *const *names; // of the axes that it has
    size_t first_axis;        // where those begin in the kind's points
    bool smooth;
    Hypothesis hypothesis;
    Bounds bounds;
} Surface;

// Of the clauses, only the bounds on its axes apply.
Surface *surface_new(const char *text, const Clauses *clauses, GError **error);
Surface *surface_ref(Surface *surface);
void surface_unref(Surface *surface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Surface, surface_unref)
