// The arithmetic that a fit takes on a device, which goes over the rows as exported C does.
#pragma once

#include "base/arithmetic.h"
#include "run/settings.h"

// Measuring the rows and choosing the coordinates, before the first step.
Arithmetic arithmetic_of_setup(const Problem *problem, const Settings *settings);

// One step on a batch of the mean size: the gradient and the update.
Arithmetic arithmetic_of_step(const Problem *problem, const Settings *settings);

// The set-up, and so many steps that made so many passes over the rows. NaN gives NaN.
Arithmetic arithmetic_of_run(const Problem *problem, const Settings *settings, double steps,
                             double epochs);
