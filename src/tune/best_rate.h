#pragma once

#include "run/run.h"

// Sets lr to the best that a default search of the rate alone finds, as `race tuned` needs. If no
// rate lasts, that is the one that comes nearest.
bool tune_best_rate(Problem *problem, Settings *settings, const double *start, bool *lasts,
                    const Job *job, GError **error);
