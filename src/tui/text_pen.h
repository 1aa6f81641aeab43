// Writes text into the rows below the panels. Private to src/tui.
#pragma once

#include "plot/canvas/cells.h"

typedef enum { TONE_PLAIN, TONE_FAINT, TONE_ACCENT, TONE_ERROR, TONE_BAR, TONE_BAR_KEY } Tone;

// Writes at a place that moves on, and drops whatever falls outside the grid.
typedef struct {
    CellGrid *grid;
    int column, row;
} TextPen;

// Blanks a row and gives a pen at its left margin.
TextPen text_pen_new_row(CellGrid *grid, int row, Tone tone);

void text_pen_letter(TextPen *pen, Tone tone, gunichar letter);
void text_pen_text(TextPen *pen, Tone tone, const char *text);

// One of two glyphs, as the grid's style allows, up to the column `end`.
void text_pen_repeat(TextPen *pen, Tone tone, gunichar glyph, char ascii, int end);

// A copy of any text that a terminal of this style can show.
char *text_for_style(const char *text, TerminalStyle style);
