// How long work is cancelled and shows its progress. Every function takes a NULL job.
#pragma once

#include "base/error.h"

#include <stdatomic.h>

typedef struct {
    atomic_bool cancelled; // may be set from another thread or a signal handler
    // Called only on the thread that began the work, perhaps very often. `share` is 0 to 1.
    void (*on_progress)(void *listener, const char *activity, double share);
    void *listener;
} Job;

static inline bool job_cancelled(const Job *job) {
    return job && atomic_load_explicit(&job->cancelled, memory_order_relaxed);
}

// False, with ERROR_CANCELLED, once the job is cancelled.
bool job_continues(const Job *job, GError **error);

void job_progress(const Job *job, const char *activity, double share);
