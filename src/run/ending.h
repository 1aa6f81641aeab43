// When a run has converged, stalled or diverged.
// Private to src/run.
#pragma once

#include "run/state.h"

// Takes the present loss as the first: at the start, and when the problem changes.
void ending_take_first_loss(Run *run);
// Begins the watch for a stall anew, as after any change by the user.
void ending_restart(Run *run);

// The losses between which nothing happens: no end, and no crossing of the target.
typedef struct {
    double low, high;
} LossBand;

LossBand ending_quiet_band(const Run *run, RunUntil until);

bool ending_has_diverged(const Run *run, double loss);
bool ending_has_converged(Run *run, double loss);
// Notes the loss that was just taken, for the target and the watch for a stall.
void ending_note_loss(Run *run);
// Call it when the next stall check is due.
bool ending_has_stalled(Run *run);

// The problem's best, or the run's own lowest where that is lower and there may be many minima.
double ending_best(const Run *run, double loss);

// The excess under which the run is on target.
double ending_target(const Run *run);
