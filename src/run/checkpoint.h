// Whole states of a run, from which any later step can be had again by stepping.
// Private to src/run.
#pragma once

#include "run/state.h"

// Begins a run's checkpoints anew, with one of the present.
void checkpoint_begin(Run *run);

// The first step after this one at which a checkpoint is due.
uint64_t checkpoint_step_after(const Run *run, uint64_t step);

// One taken after a change is kept for good; the others are thinned out as the run grows.
void checkpoint_take(Run *run, bool after_change);
