// The terminal, through ncurses: its modes, its size and what it shows. Private to src/tui.
#pragma once

#include "base/error.h"
#include "plot/canvas/cells.h"

bool terminal_open(bool ascii, GError **error);
void terminal_close(void);

// The descriptor that keys come from.
int terminal_keyboard(void);

// A blank grid of the terminal's present size and style.
CellGrid *terminal_new_grid(void);

// Sends what has changed, and leaves the cursor at the given cell.
void terminal_show(const CellGrid *grid, int column, int row);

// True while the shell has ravine in the background.
bool terminal_is_taken(void);

// Sets the modes again and has the next frame sent whole, for when something else has had the
// terminal.
void terminal_reclaim(void);

// Hands the terminal back to the shell until terminal_reclaim.
void terminal_release(void);

// Hands it back for good. Safe in a signal handler, where ncurses is not.
void terminal_rescue(void);
