// The inside of a scene, for the panels. Private to src/plot.
#pragma once

#include "plot/scene/track.h"
#include "run/preview.h"

enum { MOST_GHOSTS = 8 };

struct Scene {
    Scene *whole; // the scene that this is an earlier moment of, and borrows from; or NULL
    View view;
    Table *table;
    Problem *problem; // the first run's; NULL with no run
    bool running, race;
    Track tracks[MOST_RUNS], ghosts[MOST_GHOSTS]; // the newest ghost is first
    size_t track_count, ghost_count;
    StepPreview *preview; // of the leader, while the step is being explained
    HeatMap *heat_map;
    Listing *listing;
    Fits *fits;
    char *group;
};

// The same scene with its runs taken back to an earlier step, for playing them back.
Scene *scene_at_step(Scene *scene, uint64_t step);

// The step of the run that has come furthest.
uint64_t scene_last_step(const Scene *scene);

// The only run, or the one that is ahead of all others.
const Track *scene_leader(const Scene *scene);

// The cell under the cursor, in a map that has cells.
size_t heat_map_cursor(const HeatMap *map, const View *view);

// The rows (size_t) in the order shown, and the cursor's place among them if there are any.
GArray *listing_order(const Listing *listing, const View *view);
size_t listing_cursor(const Listing *listing, const View *view);
