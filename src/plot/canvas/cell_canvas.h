// Private to src/plot.
#pragma once

#include "plot/canvas/canvas.h"
#include "plot/canvas/cells.h"

// Clears the grid and draws on it: lines in braille, or else in plain characters.
Canvas *cell_canvas_new(CellGrid *grid, bool braille);
