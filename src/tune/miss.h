// Why no trial of a sweep reached the target, and what would.
#pragma once

#include "tune/sweep.h"

// `closest` is the trial that came nearest; `excess` gets where an ordinary run of it ends.
char *miss_explain(const Sweep *sweep, size_t closest, double *excess, const Job *job);
