// `lr auto`: a rate from the problem, lowered when the run only bounces.
#pragma once

#include "run/plan.h"
#include "run/run.h"

// A rate at which the settings' optimizer converges from theta.
double auto_rate(const Problem *problem, const Settings *settings, const Plan *plan,
                 const double *theta);

// The rate above which a full-batch descent diverges along this curvature, or NaN if the
// optimizer has none.
double auto_rate_limit(const Settings *settings, double steepest);

// Begins or ends the watching, as the run's settings ask. `derived` is NaN to keep the last one.
void auto_rate_watch(Run *run, double derived);
// Call it when the watch's next look is due.
void auto_rate_look(Run *run);

// Lowers the rate of a run that has just begun, if a rehearsal goes astray at it.
void auto_rate_rehearse(Run *run);
