// Plain least squares on a small, well-conditioned set, by Gauss-Newton steps on the normal
// equations. It takes microseconds, since it builds no Problem, and gives up at the first doubt.
// Private to src/sets.
#pragma once

#include "run/settings.h"
#include "sets/fit.h"

// One thread's working memory, for any number of sets under one model.
typedef struct QuickFitter QuickFitter;

// NULL unless the cost is a plain sum of squares over all the rows, with no bounds.
QuickFitter *quick_fitter_new(const Task *task, const Settings *settings, const FitExtras *extras);
void quick_fitter_free(QuickFitter *fitter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuickFitter, quick_fitter_free)

// Finds the minimum below `start`, which is NULL for a linear model. False if it gave up.
bool quick_fit(QuickFitter *fitter, const Design *design, const double *start, Fit *fit);
