// What the panels that run along time share: the axis, the marks and the cursor.
// Private to src/plot/panels.
#pragma once

#include "plot/panels/panel.h"

// Steps or passes, as the view has it.
double timeline_time(const Scene *scene, const Sample *sample);

// Draws the axes, and a line at each change and at the cursor.
const Chart *timeline_begin(Panel *panel, Axis y);

// Names the changes. Call it last, so that the words lie over the curves.
void timeline_label_marks(const Panel *panel);

// The sample under the cursor, or else the newest.
size_t timeline_sample(const Scene *scene, const Track *track);

// "steps" or "passes".
const char *timeline_unit(const Scene *scene);

char *timeline_pointer(const Panel *panel, PointerAction action, Point at);
char *timeline_arrow(const Panel *panel, ArrowKey key);
