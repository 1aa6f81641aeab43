// A run as one C file for a microcontroller.
#pragma once

#include "run/run.h"

// The text of the file at `path`, which is not opened. `budget` is the steps that the settings were
// tuned for, or NaN. It adds sentences to `notes`, such as what the fit will cost.
char *firmware_text(const Run *run, const Clauses *clauses, const char *path, double budget,
                    GPtrArray *notes, const Job *job, GError **error);
