// The fixed parts below the panels: the rule, the prompt and the key bar. Private to src/tui.
#pragma once

#include "tui/editor.h"
#include "tui/text_pen.h"
#include "tui/worker.h"

// The line above the log. It carries a long job's progress, or else the notice, if any.
void footer_draw_rule(CellGrid *grid, int row, const Mail *standing, const char *notice);

typedef struct {
    TextPen cursor;
    int top;
} PromptPlace;

// Draws the prompt so that it ends on `last_row`, with any completions above it, in at most
// `most_rows`.
PromptPlace footer_draw_prompt(CellGrid *grid, int last_row, int most_rows,
                               const EditorState *editor);

void footer_draw_keys(CellGrid *grid, int row);
