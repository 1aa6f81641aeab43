// The two interactive front ends. Both return the exit status.
#pragma once

#include "shell/session/session.h"

// Panels above a live prompt.
int tui_screen(const Opening *opening, bool ascii);

// A Readline prompt with no panels. `frontend` prints as a script does.
int tui_plain(const Opening *opening, const Frontend *frontend);
