// Work that outlasts its command, such as `run` or `wait`. It is done a slice at a time, and the
// script that began it goes on when it is over. Typed lines are carried out between slices.
#pragma once

#include "shell/session/session.h"

#define ACTIVITY_OVER (-1.0)

// The most seconds that a slice should take on the screen.
// Under a sixtieth, since every sleep overruns a little.
#define FRAME_SECONDS (1.0 / 66)

typedef struct {
    // Does a slice. Returns the seconds until the next is due, or ACTIVITY_OVER, with an error if
    // it failed.
    double (*work)(Session *session, void *data, GError **error);
    // Reports where it stands when Ctrl-C ends it; may be NULL.
    void (*interrupt)(Session *session, void *data);
    GDestroyNotify free;
    bool moves;   // the run counts as running, and `pause` holds it; else Enter ends it
    bool lasting; // it could not be begun again, so `pause` never drops it
} ActivityKind;

typedef struct {
    const ActivityKind *kind;
    void *data;
    bool paused;
} Activity;

// For a command's handler, as the last thing that it does. One that moves pauses all others.
void activity_begin(Session *session, const ActivityKind *kind, void *data);

bool activity_is_moving(const Session *session);
void activity_pause(Session *session);

// Goes on with what was paused last. False if there is nothing.
bool activity_resume(Session *session);

// The script that is held up by a `wait`, or the lesson that is paused; else NULL.
struct Script *activity_waiting_script(const Session *session);

void activity_end_lasting(Session *session);

// A steady clock.
double seconds_now(void);
