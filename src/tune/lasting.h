// Whether a trial that reached the target lasts: it stays there from the budget to twice the
// budget, whatever the seed, and in the floats of exported C.
//
// Batches and rounding are both noise. A trial is run again under fresh draws of them, and the
// spread of its peaks must show that one more draw would stay on target too.
#pragma once

#include "tune/sweep.h"

#include <math.h>

// Settles `lasting` for these trials of a sweep that has run. One that lasts has in `own_seed` the
// score of an ordinary run; one that lapses has the peak there that told against it.
void lasting_confirm(Sweep *sweep, const size_t *trials, size_t count, const Job *job);
void lasting_confirm_all(Sweep *sweep, const Job *job);

// It reached the target, and was found not to last.
static inline bool lasting_has_lapsed(const Sweep *sweep, size_t trial) {
    return sweep->lasting[trial] == LASTING_NO && !isnan(sweep->scores[trial].steps);
}

// Of trials that do not last, whether the first comes nearer to it.
bool lasting_is_nearer(const Sweep *sweep, size_t trial, size_t other);

// A note that the trial could be exported but was checked in doubles, and why; else NULL.
const char *lasting_doubt(const Sweep *sweep, size_t trial);
