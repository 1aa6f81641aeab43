#include "plot/surface/landscape.h"

enum { FINEST = 256, JOB_CHECK_MICROSECONDS = 50000 };

static bool same_span(Span a, Span b) {
    return a.low == b.low && a.high == b.high;
}

// A squared loss is a quadratic, which the coarsest soundings give exactly.
static int finest_useful(const Problem *problem, int width, int height) {
    int gaps = 4;
    while (!problem->quadratic && gaps < FINEST && gaps < MAX(width, height)) {
        gaps *= 2;
    }
    return gaps;
}

static void take_soundings(Landscape *landscape, Patience patience) {
    do {
        const gint64 deadline =
            patience.deadline ? patience.deadline : g_get_monotonic_time() + JOB_CHECK_MICROSECONDS;
        const Soundings finer = terrain_take(landscape->terrain, deadline, &landscape->whole);
        if (finer.losses) {
            g_free(landscape->soundings.losses);
            landscape->soundings = finer;
            relief_clear(&landscape->relief);
        }
    } while (!landscape->whole && !patience.deadline && !job_cancelled(patience.job));
}

void landscape_update(Landscape *landscape, const Scene *scene, double aspect, int width,
                      int height, Patience patience) {
    const bool moved = plane_follow(&landscape->plane, scene);
    if (moved) {
        landscape->framing = (Framing){0};
    }
    const Box box = framing_follow(&landscape->framing, &landscape->plane, scene, aspect);
    const int finest = finest_useful(scene->problem, width, height);
    if (moved || !same_span(box.x, landscape->box.x) || !same_span(box.y, landscape->box.y) ||
        finest > landscape->finest) {
        landscape->terrain = landscape->terrain ? landscape->terrain : terrain_new();
        landscape->box = box;
        landscape->finest = finest;
        landscape->whole = false;
        terrain_measure(landscape->terrain, &landscape->plane, box, finest);
    } else if (patience.deadline) {
        // Work that outlasted one frame is costly, and is not waited for again.
        patience.deadline = 1;
    }
    if (!landscape->whole) {
        take_soundings(landscape, patience);
    }
    Relief *relief = &landscape->relief;
    if (landscape->soundings.losses &&
        (!relief->losses || relief->width != width || relief->height != height)) {
        relief_clear(relief);
        *relief = relief_new(landscape->soundings, width, height);
    }
}

void landscape_forget(Landscape *landscape) {
    if (landscape->terrain) {
        terrain_abandon(landscape->terrain);
    }
    plane_clear(&landscape->plane);
    g_clear_pointer(&landscape->soundings.losses, g_free);
    relief_clear(&landscape->relief);
}

void landscape_clear(Landscape *landscape) {
    landscape_forget(landscape);
    g_clear_pointer(&landscape->terrain, terrain_free);
}
