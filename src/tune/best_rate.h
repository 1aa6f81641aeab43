#pragma once

#include "run/run.h"

// Sets lr to the best that a default search of the rate alone finds, as `race tuned` needs.
bool tune_best_rate(Problem *problem, Settings *settings, const double *start, const Job *job,
                    GError **error);
