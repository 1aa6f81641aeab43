// A run as the panels see it: a copy of bounded size, in the scene's coordinates.
// Private to src/plot.
#pragma once

#include "plot/canvas/ink.h"
#include "plot/scene/scene.h"

// A change of settings. The first is the beginning.
typedef struct {
    uint64_t step;
    Settings settings;
    Ink ink;        // of the path from here on
    char label[64]; // may be empty
} Mark;

typedef struct {
    Problem *problem; // the run's own, which need not be the scene's
    char *label;
    Settings settings;
    RunStatus status;
    uint64_t rows_seen; // in use, or so far in a stream
    bool streams;

    Sample *samples; // at least one; the last is the newest finite point
    double *thetas;  // [sample][dimension]
    size_t dimension;
    size_t count;       // samples to draw
    size_t whole_count; // samples to frame: more than `count` while a run is played back

    Mark *marks;
    size_t mark_count;
} Track;

// `frame` has the same coefficients as the run's problem.
Track track_of_run(const Run *run, RunStatus status, const Problem *frame, const char *label);

// False if the ghost's coefficients are not those of `frame`.
bool track_of_ghost(const Ghost *ghost, const Problem *frame, Track *track);

void track_clear(Track *track);

// Gives the whole track one ink.
void track_set_ink(Track *track, Ink ink);
Ink track_ink_at(const Track *track, uint64_t step);

// The last sample at or before a step.
size_t track_sample_at(const Track *track, double step);

// Whether a sample is so far uphill that a diverging run should leave the picture to reach it.
bool sample_is_astray(const Track *track, size_t sample);

// The newest theta or, once the run has diverged, the best that it had.
const double *track_last_good(const Track *track);

static inline const double *track_theta(const Track *track, size_t sample) {
    return track->thetas + sample * track->dimension;
}

static inline const double *track_head(const Track *track) {
    return track_theta(track, track->count - 1);
}

static inline Ink track_ink(const Track *track) {
    return track_ink_at(track, track->status.step + 1);
}
