// Resolves settings for one problem.
#pragma once

#include "optim/descent.h"
#include "run/settings.h"

Plan plan_of(const Problem *problem, const Settings *settings);

// For rows without end: `batch auto` is one row, and `full` as many as the problem was made from.
Plan plan_of_stream(const Problem *problem, const Settings *settings);

// Roughly the arithmetic operations in one step.
double plan_step_work(const Plan *plan, const Problem *problem);

// The settings' schedule from step 0, beginning at this rate.
Schedule plan_schedule(const Settings *settings, double rate);

// The loss past which a run that began at `first_loss` has diverged.
double plan_ceiling(const Plan *plan, const Problem *problem, double first_loss);
