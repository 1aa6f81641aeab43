// The title bar above the panels and the status lines below them. Private to src/plot.
#pragma once

#include "plot/canvas/canvas.h"
#include "plot/scene/scene_parts.h"

void bars_draw_title(Canvas *canvas, Rect area, const Scene *scene, bool of_fits);

// One or two rows. In a race they are the legend, unless the standings are shown.
void bars_draw_status(Canvas *canvas, Rect area, const Scene *scene, bool has_standings);

// What to do when there is nothing to minimise.
void bars_draw_welcome(Canvas *canvas, Rect area, const Scene *scene);
