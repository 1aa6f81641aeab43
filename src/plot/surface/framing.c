#include "plot/surface/framing.h"

// Room around the paths. It is generous so that an overshoot seldom moves the frame.
static const double MARGIN = 0.16;
// How much of the paths' reach is shown again beyond the optimum, so that a bowl has a far side.
// A solid needs all of it.
static const double BEYOND = 0.45;
// Equal scales give way when the paths' extents in raw units differ by more than this.
static const double MOST_SLENDER = 10;

static void include_point(Box *box, Point point) {
    range_include(&box->x, point.x);
    range_include(&box->y, point.y);
}

// A run that is bound to diverge is followed no higher than it began.
static void include_track(Box *box, const Plane *plane, const Track *track) {
    const bool doomed = track->status.rate > track->status.stable_rate ||
                        sample_is_astray(track, track->whole_count - 1);
    const double highest = doomed ? track->samples[0].loss : INFINITY;
    for (size_t i = 0; i < track->whole_count; i++) {
        if (!(track->samples[i].loss > highest) && !sample_is_astray(track, i)) {
            include_point(box, plane_project(plane, track_theta(track, i)));
        }
    }
}

// What must be in view: the paths and the minima.
static Box wanted_box(const Plane *plane, const Scene *scene) {
    Box box = {RANGE_EMPTY, RANGE_EMPTY};
    for (size_t i = 0; i < scene->track_count; i++) {
        include_track(&box, plane, &scene->tracks[i]);
    }
    if (scene->ghost_count > 0 && scene->ghosts[0].problem == scene->problem) {
        include_track(&box, plane, &scene->ghosts[0]);
    }
    Point minima[MOST_MINIMA];
    for (size_t i = plane_minima(plane, minima); i > 0; i--) {
        include_point(&box, minima[i - 1]);
    }
    return box;
}

static bool holds(Range outer, Range inner) {
    return range_share(outer, inner.low) >= 0.005 && range_share(outer, inner.high) <= 0.995;
}

static Range widened(Range range, double size) {
    const double middle = range_at(range, 0.5);
    return (Range){middle - size / 2, middle + size / 2};
}

// A surface's own view, grown where a path leaves it.
static Box surface_box(const Plane *plane, Box wanted) {
    const SurfaceKind *kind = plane->problem->task.surface->kind;
    Box box = {RANGE_EMPTY, RANGE_EMPTY};
    for (int corner = 0; corner < 2; corner++) {
        double theta[2];
        problem_to_theta(plane->problem, corner ? kind->high : kind->low, theta);
        include_point(&box, plane_project(plane, theta));
    }
    if (!holds(box.x, wanted.x) || !holds(box.y, wanted.y)) {
        const Range x = range_padded(wanted.x, MARGIN), y = range_padded(wanted.y, MARGIN);
        include_point(&box, (Point){x.low, y.low});
        include_point(&box, (Point){x.high, y.high});
    }
    return box;
}

static Range with_far_side(Range range, double optimum, double share) {
    return (Range){MIN(range.low, optimum - share * (range.high - optimum)),
                   MAX(range.high, optimum + share * (optimum - range.low))};
}

static Framing fresh_framing(const Plane *plane, Box wanted, double aspect, bool solid) {
    const Problem *problem = plane->problem;
    const double width = range_size(wanted.x), height = range_size(wanted.y);
    const bool raw =
        problem->options.scale == SCALE_NONE || problem->options.scale == SCALE_DIVISOR;
    Framing framing = {.aspect = solid ? SOLID_ASPECT : aspect};
    framing.stretched = raw && !problem->task.surface && plane->axes[0] != VIEW_UNSET &&
                        MIN(width, height) > 1e-12 * MAX(width, height) &&
                        MAX(width, height) > MOST_SLENDER * MIN(width, height);
    if (problem_optimum(problem) && !problem->task.surface) {
        const Point optimum = plane_project(plane, problem_optimum(problem));
        const double share = solid || problem->dimension == 1 ? 1 : BEYOND;
        wanted = (Box){with_far_side(wanted.x, optimum.x, share),
                       with_far_side(wanted.y, optimum.y, share)};
    }
    if (framing.stretched || problem->dimension == 1) {
        framing.box = (Box){range_padded(wanted.x, MARGIN), range_padded(wanted.y, MARGIN)};
        return framing;
    }
    const Box box = problem->task.surface ? surface_box(plane, wanted) : wanted;
    double size = MAX(range_size(box.x), range_size(box.y) * aspect);
    size *= problem->task.surface ? 1 : 1 + 2 * MARGIN;
    const double scale = MAX(fabs(box.x.low), fabs(box.y.low));
    size = size > 1e-9 * scale ? size : MAX(scale, 1);
    framing.box = (Box){widened(box.x, size), widened(box.y, size / aspect)};
    return framing;
}

Point framing_focus(const Framing *framing, const Plane *plane) {
    if (problem_optimum(plane->problem)) {
        return plane_project(plane, problem_optimum(plane->problem));
    }
    return (Point){range_at(framing->box.x, 0.5), range_at(framing->box.y, 0.5)};
}

static Range zoomed(Range range, double focus, double zoom, double pan) {
    const double shift = pan * range_size(range);
    return (Range){focus + (range.low - focus) / zoom + shift,
                   focus + (range.high - focus) / zoom + shift};
}

Box framing_follow(Framing *framing, const Plane *plane, const Scene *scene, double aspect) {
    const View *view = &scene->view;
    if (framing->aspect != aspect || !view_is_zoomed(view)) {
        const Box wanted = wanted_box(plane, scene), *old = &framing->box;
        const Framing fresh = fresh_framing(plane, wanted, aspect == SOLID_ASPECT ? 1 : aspect,
                                            aspect == SOLID_ASPECT);
        const bool too_wide = range_size(old->x) > 2 * range_size(fresh.box.x) &&
                              range_size(old->y) > 2 * range_size(fresh.box.y);
        if (framing->aspect != aspect || too_wide || !holds(old->x, wanted.x) ||
            !holds(old->y, wanted.y)) {
            *framing = fresh;
        }
    }
    const Point focus = framing_focus(framing, plane);
    return (Box){zoomed(framing->box.x, focus.x, view->zoom, view->pan[0]),
                 zoomed(framing->box.y, focus.y, view->zoom, view->pan[1])};
}
