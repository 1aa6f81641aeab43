// Everything that the panels show at one moment. Immutable once made, so the worker thread can
// hand it to the screen.
#pragma once

#include "plot/view/view.h"
#include "run/run.h"
#include "sets/fits.h"

enum { MOST_RUNS = 8 };

// The leader of a race, for commands and panels alike, is the racer nearest its own optimum.
bool racer_is_ahead(RunStatus racer, RunStatus other);

// Scores over two searched settings; lower is better.
typedef struct {
    char *title, *across_name, *up_name;
    size_t across_count, up_count;
    char **across_labels, **up_labels;
    // Each [up][across]. A cell not yet tried is NaN in both; one that missed the target has NaN
    // steps; one that diverged has an infinite excess too.
    double *steps, *excess;
    size_t *trials; // the best in each cell, counted from 0; SIZE_MAX if there is none yet
    size_t winner;  // a cell, or SIZE_MAX while there is none
} HeatMap;

// A table that can be scrolled and sorted, and whose rows open.
typedef struct {
    char *title, *summary;
    size_t row_count, column_count;
    char **headings;
    char **cells;      // [row][column]
    double *sort_keys; // [row][column]; NaN sorts by the text
    char **commands;   // what opening each row does
} Listing;

// Both are reference-counted, are made zeroed with room for their arrays, and own their strings.
HeatMap *heat_map_new(size_t across_count, size_t up_count);
void heat_map_unref(HeatMap *map);
Listing *listing_new(size_t row_count, size_t column_count);
void listing_unref(Listing *listing);
HeatMap *heat_map_ref(HeatMap *map);
Listing *listing_ref(Listing *listing);

// A path that was abandoned by `back` or by starting again. Reference-counted.
typedef struct Ghost Ghost;
Ghost *ghost_new(const Run *run);
void ghost_unref(Ghost *ghost);

// What a scene is made from. The scene copies or references what it keeps.
typedef struct {
    Table *table; // or NULL
    Run *const *runs;
    const char *const *run_labels; // in a race, each run's name; else NULL
    size_t run_count;              // 0 if there is nothing to minimise
    bool running;
    const GPtrArray *ghosts;
    const View *view;
    HeatMap *heat_map; // or NULL
    Listing *listing;  // or NULL
    Fits *fits;        // or NULL
    const char *group; // of which the table is the rows; or NULL
} SceneSource;

typedef struct Scene Scene;

Scene *scene_new(const SceneSource *source);
Scene *scene_ref(Scene *scene);
void scene_unref(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_unref)

// For completion and keys. The first two may be NULL.
const Table *scene_table(const Scene *scene);
const Problem *scene_problem(const Scene *scene);
const View *scene_view(const Scene *scene);
