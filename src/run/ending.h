// When a run has converged, stalled, diverged or turned out degenerate.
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
// Call it when the next stall check is due. It is also true of a run that can end only so.
bool ending_has_stalled(Run *run);
// The end that the loss which was just taken brings the run to, or RUN_PAUSED.
RunState ending_find(Run *run);

// The excess under which the run is on target.
double ending_target(const Run *run);
