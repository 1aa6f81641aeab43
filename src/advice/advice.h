// What a run is doing, and what would help.
#pragma once

#include "run/run.h"

typedef enum {
    REMEDY_NONE,
    REMEDY_GO_ON,
    REMEDY_CHANGE,
    REMEDY_CHANGE_AND_RESTART,
    REMEDY_USUAL_START,
    REMEDY_BEST_START,
} RemedyKind;

typedef struct {
    RemedyKind kind;
    SettingChange change;
} Remedy;

// What to type for it, or NULL if nothing is needed.
char *remedy_command(const Remedy *remedy);

typedef struct {
    const char *diagnosis; // one word: "slow", "bouncing", "diverging", "done", ...
    char *explanation;     // plain sentences with the numbers
    Remedy remedy;
    double stable_rate, condition, steps_to_go; // NaN where unknown
} Advice;

Advice advice_for(Run *run, const Job *job);
// What the run is doing, without the steps to go or the trying out of remedies.
Advice advice_diagnosis(Run *run, const Job *job);
void advice_clear(Advice *advice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Advice, advice_clear)
