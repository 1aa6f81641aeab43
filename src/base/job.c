#include "base/job.h"

#include "base/parallel.h"

bool job_continues(const Job *job, GError **error) {
    if (job_cancelled(job)) {
        g_set_error_literal(error, RAVINE_ERROR, ERROR_CANCELLED, "interrupted");
        return false;
    }
    return true;
}

void job_progress(const Job *job, const char *activity, double share) {
    if (job && job->on_progress && !parallel_is_assistant()) {
        job->on_progress(job->listener, activity, share);
    }
}
