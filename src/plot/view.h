// What the user has chosen to look at. Plain data; it never changes a number.
#pragma once

#include <stdbool.h>

typedef enum {
    PANEL_SURFACE,
    PANEL_LOSS,
    PANEL_FIT,
    PANEL_3D,
    PANEL_PARAMS,
    PANEL_RATE,
    PANEL_RESIDUALS,
    PANEL_STEP,
    PANEL_TUNE,
    PANEL_SURVEY,
    PANEL_COUNT,
} PanelKind;

typedef struct {
    PanelKind panels[PANEL_COUNT];
    int panel_count; // 0 for the usual layout
} View;

View view_default(void);

// Shows one panel as large as it needs, as `tune` and `survey` do with theirs.
void view_feature(View *view, PanelKind panel);

// Forgets what belongs to the last problem or result: zoom, plane, cursor, a featured panel.
void view_forget_problem(View *view);
