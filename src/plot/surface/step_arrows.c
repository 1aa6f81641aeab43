#include "plot/surface/step_arrows.h"

#include "base/number.h"

// An arrow that is shorter than this share of the chart's height is enlarged.
static const double SHORTEST = 0.17;

static double length_of(Point arrow) {
    return hypot(arrow.x, arrow.y * CELL_ASPECT);
}

static Point on_canvas(const Chart *chart, const Plane *plane, const double *change) {
    const Point direction = plane_project_direction(plane, change);
    return (Point){direction.x * chart->plot.width / range_size(chart->x.range),
                   -direction.y * chart->plot.height / range_size(chart->y.range)};
}

typedef struct {
    const char *name;
    Ink ink;
    Point way; // in cells
} Arrow;

static Point scaled(Point way, double scale) {
    return (Point){way.x * scale, way.y * scale};
}

static bool is_visible(const Arrow *arrow) {
    return length_of(arrow->way) > 0.5 && isfinite(length_of(arrow->way));
}

// Beside the tips, names would cover the arrows and each other, so they stand in the chart's top
// corner that is further from the arrows.
static void write_names(const Chart *chart, Point from, const Arrow *arrows, size_t count) {
    const Rect plot = chart->plot;
    double width = 0;
    for (size_t i = 0; i < count; i++) {
        width =
            MAX(width, ceil(canvas_text_width(chart->canvas, arrows[i].name, arrows[i].ink)) + 2);
    }
    const int left = from.x > plot.x + plot.width / 2.0 ? plot.x : plot.x + plot.width - (int)width;
    int row = plot.y;
    for (const Arrow *arrow = arrows; arrow < arrows + count && width < plot.width; arrow++) {
        if (is_visible(arrow)) {
            canvas_swatch(chart->canvas, (Rect){left, row, (int)width, 1}, 0);
            canvas_text(chart->canvas, (Point){left + 1, row++ + 0.5}, ALIGN_LEFT, width,
                        arrow->ink, arrow->name);
        }
    }
}

void step_arrows_draw(const Chart *chart, const Plane *plane, const Scene *scene) {
    const Track *track = scene_leader(scene);
    const Point head = plane_project(plane, track_head(track));
    const Point from = chart_point(chart, head.x, head.y);
    const Point gradient = on_canvas(chart, plane, scene->preview->gradient);
    const Point carried = on_canvas(chart, plane, scene->preview->carried);
    const Point step = on_canvas(chart, plane, scene->preview->step);
    const double least = SHORTEST * chart->plot.height * CELL_ASPECT;
    const double longest = MAX(length_of(step), length_of(carried));
    const double scale = longest > 0 ? exp2(MAX(ceil(log2(least / longest)), 0)) : 1;

    g_autofree char *name =
        scale > 1 ? g_strdup_printf("step ×%s", number_brief(scale, 3).text) : g_strdup("step");
    // The gradient has other units than a step, so only its direction is shown.
    const Arrow arrows[] = {
        {"gradient", INK_GRADIENT, scaled(gradient, 1.3 * least / length_of(gradient))},
        {"momentum", INK_CARRIED, scaled(carried, scale)},
        {name, INK_NEXT_STEP, scaled(step, scale)}};
    for (const Arrow *arrow = arrows; arrow < arrows + G_N_ELEMENTS(arrows); arrow++) {
        if (is_visible(arrow)) {
            canvas_arrow(chart->canvas, from, (Point){from.x + arrow->way.x, from.y + arrow->way.y},
                         arrow->ink);
        }
    }
    write_names(chart, from, arrows, G_N_ELEMENTS(arrows));
    canvas_marker(chart->canvas, from, marker_of_ink(track_ink(track)), track_ink(track));
}

void step_arrows_draw_sum(Canvas *canvas, Rect area, const Plane *plane, const Scene *scene) {
    const Point carried = plane_project_direction(plane, scene->preview->carried);
    const Point step = plane_project_direction(plane, scene->preview->step);
    const Range x = {MIN(MIN(carried.x, step.x), 0), MAX(MAX(carried.x, step.x), 0)};
    const Range y = {MIN(MIN(carried.y, step.y), 0), MAX(MAX(carried.y, step.y), 0)};
    const double scale =
        MIN((area.width - 4) / range_size(x), (area.height - 2) * CELL_ASPECT / range_size(y));
    if (!isfinite(scale) || (carried.x == 0 && carried.y == 0)) {
        return;
    }
    const Point from = {area.x + area.width / 2.0 - range_at(x, 0.5) * scale,
                        area.y + (area.height - 1) / 2.0 + range_at(y, 0.5) * scale / CELL_ASPECT};
    const Point bend = {from.x + carried.x * scale, from.y - carried.y * scale / CELL_ASPECT};
    const Point tip = {from.x + step.x * scale, from.y - step.y * scale / CELL_ASPECT};
    canvas_arrow(canvas, from, bend, INK_CARRIED);
    canvas_arrow(canvas, from, tip, INK_NEXT_STEP);
    canvas_arrow(canvas, bend, tip, INK_GRADIENT);
    const Ink ink = track_ink(scene_leader(scene));
    canvas_marker(canvas, from, marker_of_ink(ink), ink);
    Writer caption = writer_in(canvas, area, area.height - 1);
    caption.at.x += MAX(area.width - 37, 0) / 2.0;
    writer_put(&caption, INK_CARRIED, "momentum");
    writer_put(&caption, INK_FAINT, " + ");
    writer_put(&caption, INK_GRADIENT, "the gradient's push");
    writer_put(&caption, INK_FAINT, " = ");
    writer_put(&caption, INK_NEXT_STEP, "step");
}
