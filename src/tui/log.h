// What commands have printed, wrapped to the screen. The newest part, which answers the user's
// last action, is the page: the log makes room for all of it, or shows it from its top.
// Private to src/tui.
#pragma once

#include "plot/canvas/cells.h"

typedef enum { LOG_TYPED, LOG_RESULT, LOG_NOTE, LOG_ERROR, LOG_SAY } LogKind;

typedef struct Log Log;

Log *log_new(void);
void log_free(Log *log);

// Wraps everything again for this grid. Comes before anything is added.
void log_fit(Log *log, const CellGrid *grid);

void log_add(Log *log, LogKind kind, const char *text);

// Begins an empty page, and returns to the end of the log.
void log_turn_page(Log *log);

int log_page_rows(const Log *log);

// True if the page holds something that a script said.
bool log_page_is_said(const Log *log);

// Scrolls by rows from what was last drawn; negative is back.
void log_scroll(Log *log, int rows);

// True if the user has scrolled back beyond the page.
bool log_is_scrolled(const Log *log);

// Draws `height` rows from `top`, and returns how many more follow them.
int log_draw(Log *log, CellGrid *grid, int top, int height);
