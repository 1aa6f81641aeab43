// How fast a run moves on the screen. Private to src/shell/session.
#pragma once

#include "run/settings.h"

typedef struct {
    SettingValue speed; // the setting; only this copy counts, since it is no change to a run
    double watched;     // seconds for which the run has been moving
    double owed;        // steps that are due and not yet taken
    double last;        // when the clock was read
} Pace;

// Steps a second.
double pace_speed(const Pace *pace);

// Makes one step due at once.
void pace_begin(Pace *pace, double now);

// The steps that are due. Those that the caller has no time for are forgotten.
uint64_t pace_take(Pace *pace, double now);

double pace_seconds_to_next(const Pace *pace);

// Lets the eye follow what a change does.
void pace_slow_down(Pace *pace);
