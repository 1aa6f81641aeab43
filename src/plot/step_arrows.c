#include "plot/step_arrows.h"

#include "base/number.h"

// An arrow that is shorter than this share of the chart's height is enlarged.
static const double SHORTEST = 0.2;

static double length_of(Point arrow) {
    return hypot(arrow.x, arrow.y * CELL_ASPECT);
}

static Point on_canvas(const Chart *chart, const Plane *plane, const double *change) {
    const Point direction = plane_project_direction(plane, change);
    return (Point){direction.x * chart->plot.width / span_size(chart->x.span),
                   -direction.y * chart->plot.height / span_size(chart->y.span)};
}

static void draw_arrow(const Chart *chart, Point from, Point arrow, double scale, Ink ink,
                       const char *name) {
    const double length = length_of(arrow) * scale;
    if (!(length > 0.5 && isfinite(length))) {
        return;
    }
    const Point tip = {from.x + arrow.x * scale, from.y + arrow.y * scale};
    canvas_arrow(chart->canvas, from, tip, ink);
    const Rect plot = chart->plot;
    const double width = canvas_text_width(chart->canvas, name, ink);
    const double left = arrow.x < 0 ? tip.x - width - 1.5 : tip.x + 1.5;
    const Point label = {CLAMP(left, plot.x, plot.x + plot.width - width), tip.y};
    if (rect_holds(plot, tip) && rect_holds(plot, label)) {
        canvas_text(chart->canvas, label, ALIGN_LEFT, width, ink, name);
    }
}

void step_arrows_draw(const Chart *chart, const Plane *plane, const Scene *scene) {
    const Track *track = &scene->tracks[0];
    const Point head = plane_project(plane, track_head(track));
    const Point from = chart_point(chart, head.x, head.y);
    const Point gradient = on_canvas(chart, plane, scene->preview->gradient);
    const Point carried = on_canvas(chart, plane, scene->preview->carried);
    const Point step = on_canvas(chart, plane, scene->preview->step);
    const double least = SHORTEST * chart->plot.height * CELL_ASPECT;
    const double longest = MAX(length_of(step), length_of(carried));
    const double scale = longest > 0 ? exp2(MAX(ceil(log2(least / longest)), 0)) : 1;

    // The gradient has other units than a step, so only its direction is shown.
    draw_arrow(chart, from, gradient, least / length_of(gradient), INK_GRADIENT, "gradient");
    draw_arrow(chart, from, carried, scale, INK_CARRIED, "momentum");
    g_autofree char *name =
        scale > 1 ? g_strdup_printf("step ×%s", number_brief(scale, 3).text) : g_strdup("step");
    draw_arrow(chart, from, step, scale, INK_NEXT_STEP, name);
    canvas_marker(chart->canvas, from, marker_of_ink(track_ink(track)), track_ink(track));
}
