#include "plot/canvas/cells.h"

CellGrid *cell_grid_new(int columns, int rows, TerminalStyle style) {
    CellGrid *grid = g_new(CellGrid, 1);
    *grid = (CellGrid){.columns = MAX(columns, 0), .rows = MAX(rows, 0), .style = style};
    grid->cells = g_new0(Cell, (size_t)grid->columns * (size_t)grid->rows);
    cell_grid_clear(grid);
    return grid;
}

void cell_grid_free(CellGrid *grid) {
    if (grid) {
        g_free(grid->cells);
        g_free(grid);
    }
}

void cell_grid_clear(CellGrid *grid) {
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        grid->cells[i] = (Cell){
            .glyph = ' ', .foreground = CELL_DEFAULT_COLOUR, .background = CELL_DEFAULT_COLOUR};
    }
}
