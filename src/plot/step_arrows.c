#include "plot/step_arrows.h"

#include "base/number.h"

// An arrow that is shorter than this share of the chart's height is enlarged.
static const double SHORTEST = 0.17;

static double length_of(Point arrow) {
    return hypot(arrow.x, arrow.y * CELL_ASPECT);
}

static Point on_canvas(const Chart *chart, const Plane *plane, const double *change) {
    const Point direction = plane_project_direction(plane, change);
    return (Point){direction.x * chart->plot.width / span_size(chart->x.span),
                   -direction.y * chart->plot.height / span_size(chart->y.span)};
}

// The name goes beside the tip, and moves off `*taken_row`, where the name before it stands.
static void draw_arrow(const Chart *chart, Point from, Point arrow, double scale, Ink ink,
                       const char *name, double *taken_row) {
    const double length = length_of(arrow) * scale;
    if (!(length > 0.5 && isfinite(length))) {
        return;
    }
    const Point tip = {from.x + arrow.x * scale, from.y + arrow.y * scale};
    canvas_arrow(chart->canvas, from, tip, ink);
    const Rect plot = chart->plot;
    const double width =
        ceil(canvas_text_width(chart->canvas, name, ink) + canvas_is_picture(chart->canvas));
    const double beside = round(arrow.x < 0 ? tip.x - width - 1.5 : tip.x + 1.5);
    Point label = {CLAMP(beside, plot.x, plot.x + plot.width - width), floor(tip.y) + 0.5};
    const int away = arrow.y < 0 ? -1 : 1;
    label.y += label.x == beside ? 0 : away;
    label.y += label.y == *taken_row ? away : 0;
    if (rect_holds(plot, tip) && rect_holds(plot, label)) {
        canvas_swatch(chart->canvas, (Rect){(int)label.x, (int)label.y, (int)width, 1}, 0);
        canvas_text(chart->canvas, (Point){label.x + width / 2, label.y}, ALIGN_CENTRE, width, ink,
                    name);
        *taken_row = label.y;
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

    double taken_row = NAN;
    // The gradient has other units than a step, so only its direction is shown.
    draw_arrow(chart, from, gradient, 1.3 * least / length_of(gradient), INK_GRADIENT, "gradient",
               &taken_row);
    draw_arrow(chart, from, carried, scale, INK_CARRIED, "momentum", &taken_row);
    g_autofree char *name =
        scale > 1 ? g_strdup_printf("step ×%s", number_brief(scale, 3).text) : g_strdup("step");
    draw_arrow(chart, from, step, scale, INK_NEXT_STEP, name, &taken_row);
    canvas_marker(chart->canvas, from, marker_of_ink(track_ink(track)), track_ink(track));
}

void step_arrows_draw_sum(Canvas *canvas, Rect area, const Plane *plane, const Scene *scene) {
    const Point carried = plane_project_direction(plane, scene->preview->carried);
    const Point step = plane_project_direction(plane, scene->preview->step);
    const Span x = {MIN(MIN(carried.x, step.x), 0), MAX(MAX(carried.x, step.x), 0)};
    const Span y = {MIN(MIN(carried.y, step.y), 0), MAX(MAX(carried.y, step.y), 0)};
    const double scale =
        MIN((area.width - 4) / span_size(x), (area.height - 2) * CELL_ASPECT / span_size(y));
    if (!isfinite(scale) || (carried.x == 0 && carried.y == 0)) {
        return;
    }
    const Point from = {area.x + area.width / 2.0 - span_at(x, 0.5) * scale,
                        area.y + (area.height - 1) / 2.0 + span_at(y, 0.5) * scale / CELL_ASPECT};
    const Point bend = {from.x + carried.x * scale, from.y - carried.y * scale / CELL_ASPECT};
    const Point tip = {from.x + step.x * scale, from.y - step.y * scale / CELL_ASPECT};
    canvas_arrow(canvas, from, bend, INK_CARRIED);
    canvas_arrow(canvas, from, tip, INK_NEXT_STEP);
    canvas_arrow(canvas, bend, tip, INK_GRADIENT);
    const Ink ink = track_ink(&scene->tracks[0]);
    canvas_marker(canvas, from, marker_of_ink(ink), ink);
    Writer caption = writer_in(canvas, area, area.height - 1);
    caption.at.x += MAX(area.width - 37, 0) / 2.0;
    writer_put(&caption, INK_CARRIED, "momentum");
    writer_put(&caption, INK_FAINT, " + ");
    writer_put(&caption, INK_GRADIENT, "the gradient's push");
    writer_put(&caption, INK_FAINT, " = ");
    writer_put(&caption, INK_NEXT_STEP, "step");
}
