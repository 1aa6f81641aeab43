// Where the runs stand: the result of `run`, `step`, `status` and `stream`.
#pragma once

#include "shell/report/result.h"

// For the addressed racers, which must have runs. In a race its own keys are the leader's.
json_t *standing_new(Session *session, const char *command, bool running);

// Prints that, and what to try if a run has ended badly.
void standing_report(Session *session, const char *command, bool running);
// The same for what standing_new gave, which it takes over.
void standing_report_result(Session *session, json_t *result);

// The delta or tau in force, and the figures of a fit, where they apply.
void standing_add_loss_option(json_t *result, const Problem *problem);
void standing_add_quality(json_t *result, const Problem *problem, const double *coefficients);

// Adds `derived`, under the session's lets.
void standing_add_derived(json_t *result, const Session *session, const Problem *problem,
                          const double *coefficients);

// The coefficients and derived values of a result, with their standard errors if it has any.
void standing_describe_params(GString *text, json_t *result);

// For a shape, the point that its terms measure from.
void standing_add_origin(json_t *result, const Design *design);
