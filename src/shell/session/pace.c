#include "shell/session/pace.h"

#include <math.h>

// `speed auto` reaches step 100 after four seconds, 1,000 after six and 1,000,000 after ten.
static const double FIRST_SPEED = 12, GROWTH = 0.12, FASTEST = 1e12;
static const double WATCHED_AFTER_CHANGE = 3;

// A longer gap between slices was a pause, which owes no steps.
static const double LONGEST_GAP = 0.25;

double pace_speed(const Pace *pace) {
    const double automatic = FIRST_SPEED * exp(GROWTH * pace->watched * pace->watched);
    return fmin(pace->speed.word < 0 ? pace->speed.number : automatic, FASTEST);
}

void pace_begin(Pace *pace, double now) {
    pace->owed = 1;
    pace->last = now;
}

uint64_t pace_take(Pace *pace, double now) {
    const double seconds = fmin(now - pace->last, LONGEST_GAP);
    pace->last = now;
    pace->watched += seconds;
    pace->owed += seconds * pace_speed(pace);
    const double steps = floor(pace->owed);
    pace->owed -= steps;
    return (uint64_t)steps;
}

double pace_seconds_to_next(const Pace *pace) {
    return fmin((1 - pace->owed) / pace_speed(pace), LONGEST_GAP / 2);
}

void pace_slow_down(Pace *pace) {
    pace->watched = fmin(pace->watched, WATCHED_AFTER_CHANGE);
}
