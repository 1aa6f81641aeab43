// A grid of terminal cells, with no terminal behind it.
#pragma once

#include <glib.h>
#include <stdbool.h>

// What the terminal can show.
typedef struct {
    int colours; // 256, 16, 8 or 0
    bool ascii;
} CellStyle;

enum { CELL_DEFAULT_COLOUR = -1 };

typedef struct {
    gunichar glyph;                // 0 in the cell that a wide glyph runs into
    gint16 foreground, background; // below CellStyle.colours, or CELL_DEFAULT_COLOUR
    bool bold, dim, reverse;
} Cell;

typedef struct {
    int columns, rows;
    CellStyle style;
    Cell *cells; // [row][column]
} CellGrid;

CellGrid *cell_grid_new(int columns, int rows, CellStyle style);
void cell_grid_free(CellGrid *grid);
