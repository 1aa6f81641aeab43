#include "plot/surface/landscape.h"

#include "plot/surface/fence.h"

enum { FINEST = 256, JOB_CHECK_MICROSECONDS = 50000 };

static bool same_range(Range a, Range b) {
    return a.low == b.low && a.high == b.high;
}

// A squared loss is a quadratic, which the coarsest grid gives exactly.
static int finest_useful(const Problem *problem, int width, int height) {
    int gaps = 4;
    while (!problem->quadratic && gaps < FINEST && gaps < MAX(width, height)) {
        gaps *= 2;
    }
    return gaps;
}

static void take_grid(Landscape *landscape, Deadline deadline) {
    do {
        const gint64 until =
            deadline.time ? deadline.time : g_get_monotonic_time() + JOB_CHECK_MICROSECONDS;
        const LossGrid finer = terrain_take(landscape->terrain, until, &landscape->whole);
        if (finer.losses) {
            g_free(landscape->grid.losses);
            landscape->grid = finer;
            relief_clear(&landscape->relief);
        }
    } while (!landscape->whole && !deadline.time && !job_cancelled(deadline.job));
}

void landscape_update(Landscape *landscape, const Scene *scene, double aspect, int width,
                      int height, Deadline deadline) {
    const bool moved = plane_follow(&landscape->plane, scene);
    if (moved) {
        landscape->framing = (Framing){0};
    }
    const Box box = framing_follow(&landscape->framing, &landscape->plane, scene, aspect);
    const int finest = finest_useful(scene->problem, width, height);
    if (moved || !same_range(box.x, landscape->box.x) || !same_range(box.y, landscape->box.y) ||
        finest > landscape->finest) {
        landscape->terrain = landscape->terrain ? landscape->terrain : terrain_new();
        landscape->box = box;
        landscape->finest = finest;
        landscape->whole = false;
        terrain_measure(landscape->terrain, &landscape->plane, box, finest);
    } else if (deadline.time) {
        // Work that outlasted one frame is costly, and is not waited for again.
        deadline.time = 1;
    }
    if (!landscape->whole) {
        take_grid(landscape, deadline);
    }
    Relief *relief = &landscape->relief;
    if (landscape->grid.losses &&
        (!relief->losses || relief->width != width || relief->height != height)) {
        relief_clear(relief);
        *relief = relief_new(landscape->grid, width, height);
        fence_shade(relief, &landscape->plane, landscape->box);
    }
}

void landscape_forget(Landscape *landscape) {
    if (landscape->terrain) {
        terrain_abandon(landscape->terrain);
    }
    plane_clear(&landscape->plane);
    g_clear_pointer(&landscape->grid.losses, g_free);
    relief_clear(&landscape->relief);
}

void landscape_clear(Landscape *landscape) {
    landscape_forget(landscape);
    g_clear_pointer(&landscape->terrain, terrain_free);
}
