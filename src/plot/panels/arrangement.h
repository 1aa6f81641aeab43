// Which panels are shown, and where. Private to src/plot.
#pragma once

#include "plot/canvas/canvas.h"
#include "plot/scene/scene_parts.h"

typedef struct {
    int count;
    PanelKind kinds[PANEL_COUNT];
    Rect frames[PANEL_COUNT];
    Rect title, status;
    bool has_standings;
    bool only_fits; // no panel is about the run, so the bars are not either
} Arrangement;

Arrangement arrangement_of(const Scene *scene, Rect whole);
