#include "plot/view/view.h"

#include <math.h>

static void forget_result(View *view, PanelKind panel) {
    if (panel == PANEL_TUNE) {
        view->cell[0] = view->cell[1] = VIEW_UNSET;
    } else if (panel == PANEL_SURVEY || panel == PANEL_FITS) {
        view->table = panel;
        view->row = 0;
        view->sort_column = VIEW_UNSET;
        view->sort_falling = false;
    }
}

View view_default(void) {
    View view = {.braille = true, .spin = true, .turn = 25, .tilt = 40};
    view_forget_problem(&view);
    forget_result(&view, PANEL_SURVEY);
    return view;
}

void view_feature(View *view, PanelKind panel) {
    view->featured = view_names(view, panel) ? VIEW_UNSET : (int)panel;
    forget_result(view, panel);
}

void view_unfeature(View *view) {
    view->featured = VIEW_UNSET;
}

void view_forget_problem(View *view) {
    view_unfeature(view);
    view_unzoom(view);
    forget_result(view, PANEL_TUNE);
    view->plane[0] = view->plane[1] = VIEW_UNSET;
    view->cursor = NAN;
}

void view_unzoom(View *view) {
    view->zoom = 1;
    view->pan[0] = view->pan[1] = 0;
}

bool view_is_zoomed(const View *view) {
    return view->zoom != 1 || view->pan[0] != 0 || view->pan[1] != 0;
}

bool view_names(const View *view, PanelKind panel) {
    for (int i = 0; i < view->panel_count; i++) {
        if (view->panels[i] == panel) {
            return true;
        }
    }
    return false;
}

void view_show(View *view, const PanelKind *panels, int count) {
    view_unfeature(view);
    view->panel_count = count;
    for (int i = 0; i < count; i++) {
        view->panels[i] = panels[i];
        const PanelKind table = panels[i] == PANEL_SETS ? PANEL_FITS : panels[i];
        if (table != PANEL_TUNE && table != view->table) {
            forget_result(view, table);
        }
    }
}
