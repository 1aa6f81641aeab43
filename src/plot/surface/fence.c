#include "plot/surface/fence.h"

static double coordinate_at(const Plane *plane, size_t k, Point at) {
    return plane->origin[k] + at.x * plane->across[k] + at.y * plane->up[k];
}

bool fence_admits(const Plane *plane, Point at) {
    const Bounds *bounds = &plane->problem->coordinates.bounds;
    for (size_t k = 0; k < bounds->size; k++) {
        const double value = coordinate_at(plane, k, at);
        if (value < bounds->low[k] || value > bounds->high[k]) {
            return false;
        }
    }
    return true;
}

void fence_shade(Relief *relief, const Plane *plane, Box box) {
    if (!problem_is_bounded(plane->problem)) {
        return;
    }
    for (int y = 0; y < relief->height; y++) {
        for (int x = 0; x < relief->width; x++) {
            const Point at = {range_at(box.x, (x + 0.5) / relief->width),
                              range_at(box.y, 1 - (y + 0.5) / relief->height)};
            relief->pixels[y * relief->width + x].light =
                fence_admits(plane, at) ? -1 : LIGHT_BARRED;
        }
    }
    relief_find_levels(relief);
}

// Narrows a span of t to where start + t * slope lies from `low` to `high`.
static void narrow(Range *span, double start, double slope, double low, double high) {
    if (slope != 0) {
        span->low = fmax(span->low, ((slope > 0 ? low : high) - start) / slope);
        span->high = fmin(span->high, ((slope > 0 ? high : low) - start) / slope);
    } else if (start < low || start > high) {
        *span = RANGE_EMPTY;
    }
}

static void draw_end(const Chart *chart, const Plane *plane, Box box, size_t coordinate,
                     double end) {
    const Bounds *bounds = &plane->problem->coordinates.bounds;
    const Point normal = {plane->across[coordinate], plane->up[coordinate]},
                along = {-normal.y, normal.x};
    const double distance =
        (end - plane->origin[coordinate]) / (normal.x * normal.x + normal.y * normal.y);
    if (!isfinite(distance)) {
        return;
    }
    const Point foot = {distance * normal.x, distance * normal.y};
    Range span = {-INFINITY, INFINITY};
    narrow(&span, foot.x, along.x, box.x.low, box.x.high);
    narrow(&span, foot.y, along.y, box.y.low, box.y.high);
    for (size_t k = 0; k < bounds->size; k++) {
        if (k != coordinate) {
            narrow(&span, coordinate_at(plane, k, foot),
                   along.x * plane->across[k] + along.y * plane->up[k], bounds->low[k],
                   bounds->high[k]);
        }
    }
    if (span.low < span.high) {
        canvas_line(chart->canvas,
                    chart_point(chart, foot.x + span.low * along.x, foot.y + span.low * along.y),
                    chart_point(chart, foot.x + span.high * along.x, foot.y + span.high * along.y),
                    INK_TEXT, STROKE_THIN);
    }
}

void fence_draw(const Chart *chart, const Plane *plane, Box box) {
    const Bounds *bounds = &plane->problem->coordinates.bounds;
    for (size_t k = 0; k < bounds->size; k++) {
        draw_end(chart, plane, box, k, bounds->low[k]);
        draw_end(chart, plane, box, k, bounds->high[k]);
    }
}
