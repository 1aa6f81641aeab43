// Shares the terminal between the panels and the log, and paces the frames. Private to src/tui.
#pragma once

#include "plot/painter.h"
#include "shell/session/activity.h"
#include "tui/log.h"
#include "tui/worker.h"

typedef struct {
    Painter *painter;
    Scene *scene; // or NULL
    Log *log;
    Mail standing; // the last mail, without its messages and scene

    CellGrid *grid, *panels;
    int log_rows;   // kept for the log, which may cover the panels with more
    int said_rows;  // the most that a script's words have needed
    int rule_row;   // above the log as it was last drawn
    int rows_below; // of the log, out of view
    double printed_at, said_at, frame_due;
    bool may_shrink;
    bool panels_stale, stale;
} Window;

void window_open(Window *window);
void window_close(Window *window);

// Takes the terminal's size afresh.
void window_resize(Window *window);

// Clears the way for the answer to something that the user has done.
void window_turn_page(Window *window);

// Takes over the mail's messages and scene.
void window_receive(Window *window, Mail mail);

// Draws whatever is stale and due. Returns the seconds until there is more to draw, or INFINITY.
double window_update(Window *window);

// True if the log hides some of the panels.
bool window_is_covered(const Window *window);
