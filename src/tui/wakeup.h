// A pipe that ends the screen's wait, for the worker thread and for signal handlers.
// Private to src/tui.
#pragma once

#include "base/error.h"

// It stays open for the life of the process.
bool wakeup_open(GError **error);
int wakeup_descriptor(void);

void wakeup_send(void);
void wakeup_clear(void);
