// A grid of terminal cells, with no terminal behind it.
#pragma once

#include <glib.h>
#include <stdbool.h>

// What the terminal can show.
typedef struct {
    int colours; // 256, 16, 8 or 0
    bool direct; // with 256, any other colour too
    bool ascii;
    bool no_braille; // the font has blocks and lines but no braille, as on the Linux console
} TerminalStyle;

enum { CELL_DEFAULT_COLOUR = -1 };

typedef struct {
    gunichar glyph;                // 0 in the cell that a wide glyph runs into
    gint16 foreground, background; // below TerminalStyle.colours, a shade, or CELL_DEFAULT_COLOUR
    bool bold, dim, reverse;
} Cell;

typedef struct {
    int columns, rows;
    TerminalStyle style;
    Cell *cells; // [row][column]
} CellGrid;

CellGrid *cell_grid_new(int columns, int rows, TerminalStyle style);
void cell_grid_free(CellGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CellGrid, cell_grid_free)

// Blanks every cell.
void cell_grid_clear(CellGrid *grid);
