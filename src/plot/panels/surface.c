// The cost as a map seen from above, or as a curve when there is one parameter.
#include "base/number.h"
#include "plot/panels/panel.h"
#include "plot/surface/fence.h"
#include "plot/surface/paths.h"
#include "plot/surface/step_arrows.h"
#include "plot/view/view_verbs.h"

static Point place_on_map(const PathStyle *style, Point on_plane, G_GNUC_UNUSED double loss) {
    return chart_point(style->data, on_plane.x, on_plane.y);
}

static Point place_on_curve(const PathStyle *style, Point on_plane, double loss) {
    return chart_point(style->data, on_plane.x, loss);
}

static void draw_curve(Panel *panel, const Landscape *landscape) {
    const Relief *relief = &landscape->relief;
    const Range losses = relief->losses ? (Range){relief->floor, relief->top} : RANGE_EMPTY;
    const Chart *chart = panel_chart(panel, (Axis){.range = landscape->box.x},
                                     (Axis){.range = range_padded(losses, 0.06)});
    Pen pen = pen_new(panel->canvas, INK_DATA, STROKE_LINE);
    for (int i = 0; relief->losses && i < relief->width; i++) {
        const double x = range_at(landscape->box.x, (i + 0.5) / relief->width);
        pen_set_ink(&pen, fence_admits(&landscape->plane, (Point){x, 0}) ? INK_DATA : INK_FRAME);
        pen_to(&pen, chart_point(chart, x, relief->losses[i]));
    }
    pen_finish(&pen);
    fence_draw(chart, &landscape->plane, (Box){chart->x.range, chart->y.range});
    paths_draw(&(PathStyle){panel->canvas, place_on_curve, NULL, chart}, &landscape->plane,
               panel->scene);
}

static void draw_map(Panel *panel, const Landscape *landscape) {
    const Relief *relief = &landscape->relief;
    const Chart *chart =
        panel_chart(panel, (Axis){.range = landscape->box.x}, (Axis){.range = landscape->box.y});
    if (relief->losses) {
        canvas_image(panel->canvas, chart->plot, relief->pixels);
        if (panel->scene->view.contours) {
            relief_draw_contours(relief, panel->canvas, chart->plot);
        }
        fence_draw(chart, &landscape->plane, landscape->box);
        panel_loss_key(panel, landscape);
    }
    paths_draw(&(PathStyle){panel->canvas, place_on_map, NULL, chart}, &landscape->plane,
               panel->scene);
    if (panel->scene->preview) {
        step_arrows_draw(chart, &landscape->plane, panel->scene);
    }
}

static void draw(Panel *panel) {
    const Scene *scene = panel->scene;
    if (scene->problem->dimension == 0) {
        panel_message(panel, "This model has no parameter that can move.");
        return;
    }
    Landscape *landscape = &panel->memory->flat;
    const Rect plot = chart_plot_area(panel->frame);
    const bool curve = scene->problem->dimension == 1;
    landscape_update(landscape, scene, plot.width / (plot.height * CELL_ASPECT),
                     plot.width * (curve ? 4 : panel->canvas->pixels_across),
                     curve ? 1 : plot.height * panel->canvas->pixels_down, panel->deadline);
    panel->moving = !landscape->whole;
    (curve ? draw_curve : draw_map)(panel, landscape);

    g_autofree char *plane = plane_description(&landscape->plane);
    g_autofree char *zoom = g_strdup_printf(" · zoom %s", number_brief(scene->view.zoom, 2).text);
    panel_note(panel, INK_FAINT, "%s%s%s", plane, view_is_zoomed(&scene->view) ? zoom : "",
               landscape->framing.stretched ? " · stretched" : "");
}

static char *pointer(const Panel *panel, PointerAction action, Point at) {
    const Landscape *landscape = &panel->memory->flat;
    if (!rect_holds(panel->chart.plot, at)) {
        return NULL;
    }
    const Point on_plane = chart_values(&panel->chart, at);
    if (action == POINTER_CLICK) {
        return plane_start_command(&landscape->plane, on_plane);
    }
    // Zooming keeps one point still. A pan makes that the point under the mouse.
    const Framing *framing = &landscape->framing;
    const View *view = &panel->scene->view;
    const Point focus = framing_focus(framing, &landscape->plane);
    const Point still = {focus.x + view->pan[0] * range_size(framing->box.x),
                         focus.y + view->pan[1] * range_size(framing->box.y)};
    const double growth = (action == POINTER_WHEEL_UP ? ZOOM_STEP : 1 / ZOOM_STEP) - 1;
    const double across = growth * (on_plane.x - still.x) / range_size(landscape->box.x);
    const double up = growth * (on_plane.y - still.y) / range_size(landscape->box.y);
    g_autofree char *zoom = wheel_zoom_command(action);
    return g_strdup_printf("%s; view pan %s %s", zoom, number_brief(across, 3).text,
                           number_brief(landscape->plane.problem->dimension > 1 ? up : 0, 3).text);
}

static char *arrow(const Panel *panel, ArrowKey key) {
    if (key == ARROW_ENTER || !panel->alone || !view_is_zoomed(&panel->scene->view)) {
        return NULL;
    }
    return g_strdup_printf("view pan %s", arrow_name(key));
}

const PanelType surface_panel = {
    .name = "surface",
    .title = "cost surface",
    .help = "the cost as a map, with the path on it",
    .needs_run = true,
    .draw = draw,
    .pointer = pointer,
    .arrow = arrow,
};
