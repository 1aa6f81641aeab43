// Private to src/plot/picture.
#pragma once

#include "plot/canvas/canvas.h"

#include <cairo.h>

// Pictures are 16:9, and coarse enough in cells that their words can be read across a room.
enum { PICTURE_COLUMNS = 96, PICTURE_ROWS = 27 };

typedef struct {
    int cell_width; // in the surface's own units, and in pixels of an image
    bool light;
    GString *svg_text; // if not NULL, words are appended here as SVG elements instead of drawn
} PictureStyle;

// Paints the paper, and draws on it.
Canvas *picture_canvas_new(cairo_surface_t *surface, PictureStyle style);
