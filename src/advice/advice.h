// What a run is doing, and what would help.
#pragma once

#include "run/run.h"

typedef struct {
    const char *diagnosis; // one word: "slow", "bouncing", "diverging", "done", ...
    char *explanation;     // plain sentences with the numbers
    char *command;         // what to type, or NULL if nothing is needed
    double stable_rate, condition, steps_to_go; // NaN where unknown
} Advice;

Advice advice_for(Run *run, const Job *job);
// What the run is doing, without the steps to go or the trying out of remedies.
char *advice_explanation(Run *run, const Job *job);
void advice_clear(Advice *advice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Advice, advice_clear)
