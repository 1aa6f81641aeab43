// Writes text into the rows below the panels.
#pragma once

#include "plot/canvas/cells.h"

typedef enum { TONE_PLAIN, TONE_FAINT, TONE_ACCENT, TONE_ERROR, TONE_BAR, TONE_BAR_KEY } Tone;

// Writes at a place that moves on, and drops whatever falls outside the grid.
typedef struct {
    CellGrid *grid;
    int column, row;
} Pen;

// Blanks a row and gives a pen at its left margin.
Pen pen_new_row(CellGrid *grid, int row, Tone tone);

void pen_letter(Pen *pen, Tone tone, gunichar letter);
void pen_text(Pen *pen, Tone tone, const char *text);

// One of two glyphs, as the grid's style allows, up to the column `end`.
void pen_repeat(Pen *pen, Tone tone, gunichar glyph, char ascii, int end);

// A copy of any text that a terminal of this style can show.
char *text_for_style(const char *text, CellStyle style);
