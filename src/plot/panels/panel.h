// The table of panels, and what they share.
#pragma once

#include "plot/painter.h"
#include "plot/scene/fit_table.h"
#include "plot/scene/row_sample.h"
#include "plot/surface/landscape.h"
#include "plot/surface/solid.h"

// What the painter remembers for its panels. Zeroed at first.
typedef struct {
    Landscape flat, solid;
    ShownRows rows;
    Camera camera;
    double spun, spun_at; // degrees that the 3D surface has turned by itself, and when
    int first_row;        // of the table
    FitTable fits;
} PanelMemory;

// One panel in one frame. It is kept until the next, to answer the mouse and the arrows.
typedef struct {
    PanelKind kind;
    Rect frame;
    bool alone;
    const Scene *scene;
    PanelMemory *memory;
    Chart chart; // set by a panel that has one

    // Only while it is drawn.
    Canvas *canvas;
    Deadline deadline;
    double seconds;
    bool moving; // set by a panel that wants another frame
} Panel;

typedef struct {
    const char *name, *title, *help;
    bool needs_run;
    void (*draw)(Panel *panel);
    // The command that the mouse or a key means, or NULL. Either function may be NULL.
    char *(*pointer)(const Panel *panel, PointerAction action, Point at);
    char *(*arrow)(const Panel *panel, ArrowKey key);
} PanelType;

extern const PanelType *const panel_types[PANEL_COUNT];
extern const PanelType surface_panel, loss_panel, fit_panel, solid_panel, params_panel, rate_panel,
    residuals_panel, step_panel, race_panel, tune_panel, survey_panel, fits_panel, sets_panel;

// Draws the frame, the title and the contents. False if there is no room or nothing to show.
bool panel_draw(Panel *panel);

// The space within the frame, with a margin at each side.
Rect panel_inside(const Panel *panel);

// Writes on the frame: at the top right, as many parts between " · " as fit; at the bottom left.
void panel_note(const Panel *panel, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);
Writer panel_footer(const Panel *panel);

// Says why there is nothing to see.
void panel_message(const Panel *panel, const char *text);

// Draws the axes of the panel's chart and begins it.
const Chart *panel_chart(Panel *panel, Axis x, Axis y);

// The colours from a band to the top, with a word at each end, on the bottom of the frame.
void panel_colour_key(const Panel *panel, int first_band, const char *name, const char *low,
                      const char *high);

// The key to a landscape that has its relief.
void panel_loss_key(const Panel *panel, const Landscape *landscape);

// "left", "right", "up" or "down".
const char *arrow_name(ArrowKey key);

// What the keys mean in a table, and the mouse over its rows, which are the plot of its chart.
char *table_arrow(ArrowKey key);
char *table_pointer(const Panel *panel, PointerAction action, Point at, size_t cursor);

// `view zoom` for the wheel, or NULL.
char *wheel_zoom_command(PointerAction action);
