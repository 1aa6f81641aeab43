#include "plot/paths.h"

// After this many samples astray, a diverging path would only scribble over the picture.
enum { MOST_ASTRAY = 2 };

static Point place_sample(const PathStyle *style, const Plane *plane, const Track *track,
                          size_t sample) {
    return style->place(style, plane_project(plane, track_theta(track, sample)),
                        track->samples[sample].loss);
}

static void draw_path(const PathStyle *style, const Plane *plane, const Track *track) {
    const bool ghost = track->mark_count == 0;
    Pen pen = pen_new(style->canvas, track_ink_at(track, 0), ghost ? STROKE_THIN : STROKE_PATH);
    Point before = {NAN, NAN};
    int astray = 0;
    for (size_t i = 0; i < track->count; i++) {
        const Point at = plane_project(plane, track_theta(track, i));
        astray = sample_is_astray(track, i) ? astray + 1 : 0;
        pen_set_ink(&pen, track_ink_at(track, track->samples[i].step));
        if (astray > MOST_ASTRAY) {
            pen_lift(&pen);
        } else if (style->join && isfinite(pen.at.x + before.x)) {
            style->join(style, &pen, before, at);
        } else {
            pen_to(&pen, style->place(style, at, track->samples[i].loss));
        }
        before = at;
    }
    pen_finish(&pen);
}

void paths_draw(const PathStyle *style, const Plane *plane, const Scene *scene) {
    for (size_t i = 0; i < scene->ghost_count; i++) {
        draw_path(style, plane, &scene->ghosts[i]);
    }
    for (size_t i = 0; i < scene->track_count; i++) {
        draw_path(style, plane, &scene->tracks[i]);
    }
    Canvas *canvas = style->canvas;
    canvas_marker(canvas, place_sample(style, plane, &scene->tracks[0], 0), MARKER_RING,
                  INK_STRONG);
    Point minima[MOST_MINIMA];
    for (size_t i = plane_minima(plane, minima); i > 0; i--) {
        canvas_marker(canvas, style->place(style, minima[i - 1], scene->problem->best),
                      MARKER_CROSS, INK_BAD);
    }
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        const Ink ink = track_ink(track);
        if (track->status.state != RUN_DIVERGED) {
            canvas_marker(canvas, place_sample(style, plane, track, track->count - 1),
                          marker_of_ink(ink), ink);
        }
        if (!isnan(scene->view.cursor)) {
            const size_t sample = track_sample_at(track, scene->view.cursor);
            canvas_marker(canvas, place_sample(style, plane, track, sample), MARKER_RING, ink);
        }
    }
}
