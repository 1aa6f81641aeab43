#pragma once

#include "plot/canvas.h"
#include "plot/cells.h"

// Clears the grid and draws on it: lines in braille, or else in plain characters.
Canvas *cell_canvas_new(CellGrid *grid, bool braille);
