#include "plot/surface/paths.h"

// After this many samples astray, a diverging path would only scribble over the picture.
enum { MOST_ASTRAY = 2, MOST_DOTTED = 30 };

// How far apart strokes must be to be told apart, in cell widths.
static const double BRAILLE_GAP = 3, FINE_GAP = 0.1;

static Point place_sample(const PathStyle *style, const Plane *plane, const Track *track,
                          size_t sample) {
    return style->place(style, plane_project(plane, track_theta(track, sample)),
                        track->samples[sample].loss);
}

// The last two corners of a line, and how many points have been passed over since.
typedef struct {
    Point before, last;
    int passed;
} Zigzag;

static double distance(Point a, Point b) {
    const Point change = {a.x - b.x, (a.y - b.y) * CELL_ASPECT};
    return sqrt(change.x * change.x + change.y * change.y);
}

// Strokes that lie closer than `gap` would fill in as a blot. Of those, only the ends are drawn.
static bool is_retraced(Zigzag *zigzag, Point next, double gap) {
    const bool turning_back = zigzag->passed % 2 == 0;
    const bool near = turning_back ? distance(next, zigzag->before) < gap
                                   : distance(next, zigzag->last) < 2 * gap;
    const bool retraced = near && distance(zigzag->before, zigzag->last) > 2 * gap;
    *zigzag = retraced ? (Zigzag){zigzag->before, zigzag->last, zigzag->passed + 1}
                       : (Zigzag){zigzag->last, next, 0};
    return retraced;
}

// Steps along one straight line would not be told apart.
static void dot_long_steps(const PathStyle *style, const Plane *plane, const Track *track) {
    for (size_t i = 1; i + 1 < track->count && i < MOST_DOTTED && !sample_is_astray(track, i);
         i++) {
        const Point at = place_sample(style, plane, track, i);
        if (distance(at, place_sample(style, plane, track, i - 1)) > BRAILLE_GAP) {
            canvas_dot(style->canvas, at, track_ink_at(track, track->samples[i].step), 1);
        }
    }
}

static void draw_path(const PathStyle *style, const Plane *plane, const Track *track) {
    const bool ghost = track->mark_count == 0, fine = canvas_is_picture(style->canvas);
    Pen pen = pen_new(style->canvas, track_ink_at(track, 0), ghost ? STROKE_THIN : STROKE_PATH);
    Zigzag zigzag = {{NAN, NAN}, {NAN, NAN}, 0};
    Point before = {NAN, NAN};
    int astray = 0;
    for (size_t i = 0; i < track->count; i++) {
        const Point at = plane_project(plane, track_theta(track, i));
        const Point placed = style->place(style, at, track->samples[i].loss);
        astray = sample_is_astray(track, i) ? astray + 1 : 0;
        pen_set_ink(&pen, track_ink_at(track, track->samples[i].step));
        if (is_retraced(&zigzag, placed, fine ? FINE_GAP : BRAILLE_GAP) && i + 1 < track->count) {
            if (!fine) {
                canvas_dot(style->canvas, placed, pen.ink, SIZE_MAX);
            }
            continue;
        }
        if (astray > MOST_ASTRAY) {
            pen_lift(&pen);
        } else if (style->join && isfinite(pen.at.x + before.x)) {
            style->join(style, &pen, before, at);
        } else {
            pen_to(&pen, placed);
        }
        before = at;
    }
    pen_finish(&pen);
    if (!ghost && !style->join) {
        dot_long_steps(style, plane, track);
    }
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
        canvas_marker(canvas, style->place(style, minima[i - 1], problem_best(scene->problem)),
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
