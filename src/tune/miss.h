// Why no trial of a sweep reached the target, and what would.
#pragma once

#include "tune/sweep.h"

// The caller frees the texts.
typedef struct {
    char *reason;
    char *advice;  // a command that gets there within the budget, or NULL
    double excess; // where an ordinary run of the closest trial ends
} Miss;

Miss miss_explain(const Sweep *sweep, size_t closest, const Job *job);
