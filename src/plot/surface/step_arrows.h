// The next step and its parts, as arrows on the surface. Private to src/plot.
#pragma once

#include "plot/surface/plane.h"

#define INK_GRADIENT INK_BAD
#define INK_CARRIED ((Ink)(INK_RUN + 1))
#define INK_NEXT_STEP INK_GOOD

// For a scene with a preview.
void step_arrows_draw(const Chart *chart, const Plane *plane, const Scene *scene);

// The step as the sum of its parts, tip to tail, as large as `area` allows.
void step_arrows_draw_sum(Canvas *canvas, Rect area, const Plane *plane, const Scene *scene);
