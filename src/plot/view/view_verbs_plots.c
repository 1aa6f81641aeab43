// The verbs that change how runs are shown.
#include "plot/view/view_request.h"

#include <math.h>
#include <string.h>

static const double LEAST_ZOOM = 1e-3, MOST_ZOOM = 1e9, MOST_PAN = 1e3, PAN_STEP = 0.2;
static const double TURN_STEP = 15, TILT_STEP = 8, LEAST_TILT = 6, MOST_TILT = 90;

// The cursor crosses a long run in about this many presses.
enum { CURSOR_PRESSES = 60 };

bool view_show_usual(ViewRequest *request, G_GNUC_UNUSED GError **error) {
    view_show(&request->view, NULL, 0);
    return true;
}

bool view_show_next(ViewRequest *request, GError **error) {
    static const struct {
        int count;
        PanelKind panels[4];
    } layouts[] = {
        {0, {0}},
        {1, {PANEL_3D}},
        {1, {PANEL_SURFACE}},
        {1, {PANEL_STEP}},
        {4, {PANEL_LOSS, PANEL_RATE, PANEL_PARAMS, PANEL_RESIDUALS}},
    };
    View *view = &request->view;
    for (size_t i = 0; view->featured == VIEW_UNSET && i + 1 < G_N_ELEMENTS(layouts); i++) {
        if (view->panel_count == layouts[i].count &&
            memcmp(view->panels, layouts[i].panels, (size_t)layouts[i].count * sizeof(PanelKind)) ==
                0) {
            const bool no_rows = request->scene->problem && request->scene->problem->task.surface;
            view_show(view, layouts[i + 1].panels, MIN(layouts[i + 1].count, no_rows ? 3 : 4));
            return true;
        }
    }
    return view_show_usual(request, error);
}

bool view_set_loss_axis(ViewRequest *request, G_GNUC_UNUSED GError **error) {
    request->view.loss_axis = (LossAxis)request->verb->value;
    return true;
}

// The verb's value is the place of a bool in the view. Its first word is true; with none it flips.
bool view_set_switch(ViewRequest *request, GError **error) {
    bool *value = G_STRUCT_MEMBER_P(&request->view, request->verb->value);
    if (request->count > 0 && request->word == VIEW_UNSET) {
        return request_fail_usage(request, error);
    }
    *value = request->count > 0 ? request->word == 0 : !*value;
    return true;
}

bool view_set_time_axis(ViewRequest *request, G_GNUC_UNUSED GError **error) {
    request->view.by_passes = request->verb->value;
    return true;
}

bool view_set_plane(ViewRequest *request, GError **error) {
    View *view = &request->view;
    view_unzoom(view);
    view->plane[0] = view->plane[1] = VIEW_UNSET;
    if (request->count == 1) {
        return request->word == 0 || request_fail_usage(request, error);
    }
    if (!request->scene->problem) {
        return fail(error, "there are no parameters yet: load a file or choose a surface");
    }
    g_autoptr(GPtrArray) names = request_parameter_names(request->scene);
    for (size_t i = 0; i < 2; i++) {
        guint found = 0;
        while (names->pdata[found] && !g_str_equal(names->pdata[found], request->arguments[i])) {
            found++;
        }
        if (!names->pdata[found]) {
            return fail_unknown(error, "parameter", request->arguments[i],
                                (const char *const *)names->pdata);
        }
        view->plane[i] = (int)request->scene->problem->coefficient_of[found];
    }
    return view->plane[0] != view->plane[1] ||
           fail(error, "a plane needs two different parameters");
}

bool view_zoom(ViewRequest *request, GError **error) {
    enum { IN, OUT, OFF };
    View *view = &request->view;
    if (request->word == VIEW_UNSET) {
        return request_number(request, 0, LEAST_ZOOM, MOST_ZOOM, &view->zoom, error);
    }
    const double next = request->word == IN ? view->zoom * ZOOM_STEP : view->zoom / ZOOM_STEP;
    view->zoom = fabs(next - 1) < 1e-9 ? 1 : CLAMP(next, LEAST_ZOOM, MOST_ZOOM);
    if (request->word == OFF) {
        view_unzoom(view);
    }
    return true;
}

bool view_pan(ViewRequest *request, GError **error) {
    View *view = &request->view;
    for (size_t i = 0; i < 2; i++) {
        double share = 0;
        if (request->word != VIEW_UNSET) {
            share = PAN_STEP * (i == 0 ? direction_across : direction_up)[request->word];
        } else if (!request_number(request, i, -MOST_PAN, MOST_PAN, &share, error)) {
            return false;
        }
        view->pan[i] += share / view->zoom;
    }
    return true;
}

bool view_turn(ViewRequest *request, GError **error) {
    View *view = &request->view;
    view->spin = false;
    if (request->word == VIEW_UNSET) {
        return request_number(request, 0, -360, 360, &view->turn, error) &&
               (request->count == 1 ||
                request_number(request, 1, LEAST_TILT, MOST_TILT, &view->tilt, error));
    }
    view->turn = fmod(view->turn + TURN_STEP * direction_across[request->word], 360);
    view->tilt = CLAMP(view->tilt + TILT_STEP * direction_up[request->word], LEAST_TILT, MOST_TILT);
    return true;
}

bool view_move_cursor(ViewRequest *request, GError **error) {
    enum { LEFT, RIGHT, OFF };
    double *cursor = &request->view.cursor;
    const double last = (double)scene_last_step(request->scene);
    if (request->word == VIEW_UNSET) {
        const bool read = request_number(request, 0, 0, last, cursor, error);
        *cursor = floor(*cursor);
        return read;
    }
    // Past the newest step the cursor goes away.
    const double stride = ceil(MAX(last, 1) / CURSOR_PRESSES),
                 from = *cursor < last ? *cursor : last;
    const double next = MAX(from + (request->word == LEFT ? -stride : stride), 0);
    *cursor = request->word == OFF || next >= last ? NAN : next;
    return true;
}
