// A race's clock is the step of the racer that has come furthest. One that has ended early takes a
// change at a lower step of its own, so rewinding by steps alone would not undo that change.
// The session's race_log holds such changes with their time on the clock. Private to src/shell.
#pragma once

#include "shell/session/racers.h"

GArray *race_log_new(void);

// Call it before a change to the addressed racers takes effect.
void race_clock_record(Session *session);

// Undoes the logged changes that were made after this time. A racer may be left without its run.
void race_clock_rewind(Session *session, uint64_t time);
