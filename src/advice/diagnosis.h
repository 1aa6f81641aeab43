// The things that can be wrong with a run, each with its signs and its remedies.
// Private to src/advice.
#pragma once

#include "advice/advice.h"
#include "advice/outlook.h"
#include "problem/evaluate/curvature.h"
#include "run/plan.h"

typedef struct {
    Run *run;
    const Job *job;
    const Problem *problem;
    const Settings *settings;
    Plan plan;
    RunStatus status;
    Curvature curvature; // where it stands; after a divergence, where it began
    double limit;        // the rate above which full-batch steps diverge there, or NaN
    double good_rate;    // what `lr auto` would choose there
    Outlook outlook;     // if nothing is changed
} Evidence;

typedef struct {
    GString *explanation;
    GArray *changes; // SettingChange: those that may help, the most fitting first
    bool again;      // the run must start again
    Remedy remedy;   // one that needs no trying out; it goes before the changes
} Finding;

typedef struct {
    const char *name;
    // False, having added nothing, if the signs are not there.
    bool (*examine)(const Evidence *evidence, Finding *finding);
} Diagnosis;

// The first that fits is the one; the last always fits.
extern const Diagnosis diagnoses[];
