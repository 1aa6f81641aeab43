// The fit panel of a shape: its points before and after correction. Private to src/plot.
#pragma once

#include "plot/panels/panel.h"

void shape_panel_draw(Panel *panel, const ShownRows *rows);
