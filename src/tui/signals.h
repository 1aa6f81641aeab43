// Signals while the screen is up. Each wakes the event loop, or rescues the terminal and kills.
// Private to src/tui.
#pragma once

#include <stdbool.h>

// Comes before terminal_open, so that ncurses installs no handlers of its own.
void signals_catch(void);

// Puts the earlier handlers back, and obeys any signal that asked the program to end.
void signals_release(void);

// True once for each arrival of SIGINT, SIGWINCH, SIGTSTP or SIGCONT.
bool signals_take(int number);

// True after SIGHUP or SIGTERM. The process is killed a few seconds later if it has not ended.
bool signals_ask_to_end(void);

// Stops the process as Ctrl-Z does, and returns when it is continued.
void signals_suspend(void);
