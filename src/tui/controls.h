// What keys, pastes and the mouse do: give a command, move the log, or go on to Readline.
// Private to src/tui.
#pragma once

#include "tui/input.h"
#include "tui/window.h"

typedef struct {
    Window window;
    Worker *worker;
} Screen;

// False if the input is Readline's, which must have its turn before the next is handled.
bool controls_handle(Screen *screen, const TerminalInput *input);

// Shows a command in the log and gives it to the worker.
void controls_submit(Screen *screen, const char *line);

// Stops the work in hand and drops the line being typed.
void controls_interrupt(Screen *screen);
