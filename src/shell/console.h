// The front end with no screen: results to stdout, and all else to stderr.
#pragma once

#include "shell/session/session.h"

// There is one console in a process.
Frontend console_frontend(bool json, bool keep_going, bool interactive);

// Carries out the opening to its end, and returns the exit status. A fatal signal first stops the
// work cleanly, and is then raised again.
int console_run(const Opening *opening, const Frontend *frontend);
