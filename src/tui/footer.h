// The fixed parts below the panels: the rule, the prompt and the key bar.
#pragma once

#include "tui/editor.h"
#include "tui/pen.h"
#include "tui/worker.h"

// The line above the log. It carries a long job's progress, and tells of rows that are hidden.
void footer_draw_rule(CellGrid *grid, int row, const Mail *standing, int rows_below);

// Draws the prompt so that it ends on `last_row`, with any completions above it, in at most
// `most_rows`. Returns where the cursor is.
Pen footer_draw_prompt(CellGrid *grid, int last_row, int most_rows, const EditorState *editor);

// `notice`, if there is one, comes first: a key and what it does.
void footer_draw_keys(CellGrid *grid, int row, const char *notice);
