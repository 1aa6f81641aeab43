// Solves many data sets side by side. The results do not depend on the number of threads.
#pragma once

#include "run/settings.h"
#include "sets/data_sets.h"
#include "sets/fits.h"

typedef struct {
    const Model *model; // or NULL
    Loss *loss;
    const Settings *settings;
    bool keeps_covariance;
} SolveRequest;

// A set that cannot be fitted has its state and its reason. This fails only if it is cancelled
// or memory is short.
// The caller gives the fits their `load_options` and `setup`.
Fits *solve_each(const DataSets *sets, const SolveRequest *request, const Job *job, GError **error);
