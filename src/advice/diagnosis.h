// The things that can be wrong with a run, each with its signs and its remedies.
// Private to src/advice.
#pragma once

#include "advice/advice.h"
#include "advice/outlook.h"
#include "base/number.h"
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

#define BRIEF(number) number_brief(number, 3).text
#define say(finding, ...) g_string_append_printf((finding)->explanation, __VA_ARGS__)
#define suggest(finding, ...) g_array_append_val((finding)->changes, SETTING_CHANGE(__VA_ARGS__))
// With few digits, so that the advice is short to type.
#define TO_RATE(rate) TO_NUMBER(SETTING_LR, number_rounded(CLAMP(rate, 1e-300, 1e300), 3))

typedef struct {
    const char *name;
    // False, having added nothing, if the signs are not there.
    bool (*examine)(const Evidence *evidence, Finding *finding);
} Diagnosis;

// The first that fits is the one; the last always fits.
extern const Diagnosis diagnoses[];
