// What a run would do next, found by letting a twin of it go on.
// Private to src/advice.
#pragma once

#include "run/run.h"

typedef struct {
    bool diverges;
    double steps_to_go; // until it converges: counted, or at the pace that it ends on; else NaN
    bool arrives;       // they were counted
    double excess;      // the mean over the last stretch
    double noise;       // the share of that which is bouncing about a better point
    double turns;       // the share of the first steps that turn back, or go uphill
} Outlook;

// How many steps ahead it is cheap to look; 0 where even a few would keep the user waiting.
uint64_t outlook_horizon(const Run *run);

// `change` is applied first, unless it is NULL; with `again`, it starts from the beginning.
Outlook outlook_of(const Run *run, const SettingChange *change, bool again, const Job *job);

bool outlook_is_better(const Outlook *changed, const Outlook *unchanged);
