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
    PANEL_RACE,
    PANEL_TUNE,
    PANEL_SURVEY,
    PANEL_FITS,
    PANEL_SETS,
    PANEL_COUNT,
} PanelKind;

typedef enum { LOSS_AXIS_AUTO, LOSS_AXIS_LOG, LOSS_AXIS_LINEAR, LOSS_AXIS_EXCESS } LossAxis;

enum { VIEW_UNSET = -1 };

typedef struct {
    PanelKind panels[PANEL_COUNT];
    int panel_count; // 0 for the usual layout
    int featured;    // a PanelKind that is shown in place of the layout, or VIEW_UNSET

    LossAxis loss_axis;
    bool by_passes;
    double cursor; // a step, or NaN

    bool contours, braille, light_paper;
    int plane[2];        // two coefficients, or VIEW_UNSET for the path's main directions
    double zoom, pan[2]; // the pan is in widths and heights of the unzoomed frame
    bool spin;
    double turn, tilt; // of the 3D surface, in degrees

    int cell[2];     // the heat map's cursor, across and up; VIEW_UNSET is on the winner
    PanelKind table; // PANEL_SURVEY or PANEL_FITS: the one that the next three belong to
    int row;         // the table's cursor, counted in the order shown
    int sort_column; // or VIEW_UNSET
    bool sort_falling;
} View;

View view_default(void);

// Shows these panels, or with none the usual ones.
void view_show(View *view, const PanelKind *panels, int count);

// Shows one panel as large as it needs, as `tune` and `survey` do with theirs.
void view_feature(View *view, PanelKind panel);
void view_unfeature(View *view);

// Forgets what belongs to the last problem or result: zoom, plane, cursor, a featured panel.
void view_forget_problem(View *view);

void view_unzoom(View *view);
bool view_is_zoomed(const View *view);

// Whether the user has asked for this panel by name.
bool view_names(const View *view, PanelKind panel);
