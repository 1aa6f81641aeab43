// Private to src/run.
#pragma once

#include "run/state.h"

// Adds the present step to the history, and decides when the next sample is due.
void sampling_record(Run *run);
