#include "plot/panels/shape.h"

#include "base/number.h"
#include "model/shapes/shape.h"

#include <string.h>

enum { CURVE_POINTS = 96, MOST_STRAYS_SHOWN = 50 };
// Rows inside the frame that leave room for headings, and for the lengths under the points.
enum { HEADED = 8, WITH_LENGTHS = 15 };
// The sensor's zero is in the picture if it is within this many radii of the points' middle.
static const double NEAR_ZERO = 2;

// Right, up and towards the eye. A solid is seen from a little above, with its last axis upright.
typedef double Basis[3][3];
static const Basis FLAT = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const Basis SOLID = {{-0.5, 0.866, 0}, {-0.296, -0.171, 0.94}, {0.814, 0.47, 0.342}};

typedef struct {
    double at[3];
} Vector;

// One half of the panel.
typedef struct {
    const Panel *panel;
    const ShownRows *rows;
    const Shape *shape;
    const Basis *basis;
    Vector *points;
    double radius; // the length that the points ought to have
    Ink ink;
    Rect whole, disc, strip;
    Point middle; // the point of the projection that is in the middle of the disc
    double scale; // rows for a unit
} Side;

static double along(const Side *side, int way, Vector point) {
    const double *unit = (*side->basis)[way];
    return unit[0] * point.at[0] + unit[1] * point.at[1] + unit[2] * point.at[2];
}

static double length_of(Vector point) {
    return hypot(hypot(point.at[0], point.at[1]), point.at[2]);
}

static Vector vector_of(const double *values, int axes) {
    return (Vector){{values[0], values[1], axes == 3 ? values[2] : 0}};
}

static Point place_flat(const Side *side, double right, double up) {
    const Rect disc = side->disc;
    return (Point){disc.x + disc.width / 2.0 + (right - side->middle.x) * side->scale * CELL_ASPECT,
                   disc.y + disc.height / 2.0 - (up - side->middle.y) * side->scale};
}

static Point place(const Side *side, Vector point) {
    return place_flat(side, along(side, 0, point), along(side, 1, point));
}

static Side side_new(const Panel *panel, const ShownRows *rows, bool is_after) {
    const Shape *shape = rows->problem->task.design->shape;
    Rect area = panel_inside(panel);
    // A marker stands in the middle of a cell, so a disc's sides are odd where they can afford it.
    const int width = ((area.width - 1) / 2 - 1) | 1;
    area = (Rect){area.x + (is_after ? area.width - width : 0), area.y, width, area.height};
    const int heading = area.height >= HEADED;
    const int strip = area.height >= WITH_LENGTHS && !shape->flaw ? area.height / 5 : 0;
    const int room = area.height - heading - strip;
    const int most = MIN(room, (int)ceil(width / CELL_ASPECT));
    const int height = most > HEADED ? (most - 1) | 1 : most;
    area.y += (room - height) / 2;
    area.height -= room - height;
    return (Side){panel,
                  rows,
                  shape,
                  shape->axes == 2 ? &FLAT : &SOLID,
                  g_new0(Vector, rows->count),
                  .ink = is_after ? INK_GOOD : INK_DATA,
                  .whole = area,
                  .disc = {area.x, area.y + heading, width, height},
                  .strip = {area.x, area.y + heading + height, width, strip}};
}

// The picture depends on the points alone, so it holds still while the fit moves.
static void frame_points(Side *side) {
    const Vector origin = vector_of(side->shape->origin, side->shape->axes);
    Correction best;
    const bool is_whole = shape_least_squares(side->shape, &best);
    const Vector middle = is_whole ? vector_of(best.offset, best.axes) : origin;
    double reach = 0;
    for (size_t i = 0; i < side->rows->count; i++) {
        Vector step = side->points[i];
        for (int k = 0; k < 3; k++) {
            step.at[k] -= middle.at[k];
        }
        reach = fmax(reach, length_of(step));
    }
    reach = reach > 0 ? 1.04 * reach : 1;
    Range ranges[2];
    for (int way = 0; way < 2; way++) {
        ranges[way] = (Range){along(side, way, middle) - reach, along(side, way, middle) + reach};
        if (length_of(middle) < NEAR_ZERO * reach) {
            range_include(&ranges[way], 0);
        }
    }
    side->middle = (Point){range_at(ranges[0], 0.5), range_at(ranges[1], 0.5)};
    side->scale = fmin(side->disc.width / CELL_ASPECT / range_size(ranges[0]),
                       side->disc.height / range_size(ranges[1]));
}

// The outline of a shape is the ellipse with the same projected second moments.
static void draw_outline(const Side *side, const Correction *shape, Ink ink) {
    double moments[3] = {0};
    for (int k = 0; k < shape->axes; k++) {
        const Vector semiaxis = vector_of(shape->semiaxes[k], shape->axes);
        const double right = along(side, 0, semiaxis), up = along(side, 1, semiaxis);
        moments[0] += right * right;
        moments[1] += right * up;
        moments[2] += up * up;
    }
    const double across = sqrt(moments[0]), lean = moments[1] / across;
    const double high = sqrt(fmax(moments[2] - lean * lean, 0));
    const Vector offset = vector_of(shape->offset, shape->axes);
    Pen pen = pen_new(side->panel->canvas, ink, STROKE_THIN);
    for (int i = 0; i <= CURVE_POINTS; i++) {
        const double angle = 2 * G_PI * i / CURVE_POINTS;
        pen_to(&pen, place_flat(side, along(side, 0, offset) + across * cos(angle),
                                along(side, 1, offset) + lean * cos(angle) + high * sin(angle)));
    }
    pen_finish(&pen);
}

// A cell has one colour, so a faint line shows only between the points, and a solid would have no
// edge.
static Ink outline_ink(const Side *side) {
    return canvas_is_picture(side->panel->canvas) || side->shape->axes == 2 ? INK_GHOST : side->ink;
}

// The near halves of a globe's parallels and meridians, which only a picture is fine enough for.
static void draw_globe(const Side *side, const Correction *shape) {
    enum { PARALLELS = 5, MERIDIANS = 6 };
    Pen pen = pen_new(side->panel->canvas, INK_FRAME, STROKE_THIN);
    for (int line = 0; line < PARALLELS + MERIDIANS; line++) {
        for (int i = 0; i <= CURVE_POINTS; i++) {
            const double angle = 2 * G_PI * i / CURVE_POINTS;
            const double up = line < PARALLELS ? (line - 2) * G_PI / 6 : angle;
            const double round = line < PARALLELS ? angle : (line + 0.5) * G_PI / MERIDIANS;
            const Vector unit = {{cos(up) * cos(round), cos(up) * sin(round), sin(up)}};
            Vector point = vector_of(shape->offset, 3);
            for (int n = 0; n < 9; n++) {
                point.at[n % 3] += unit.at[n / 3] * shape->semiaxes[n / 3][n % 3];
            }
            pen_to(&pen, along(side, 2, unit) >= 0 ? place(side, point) : (Point){NAN, NAN});
        }
        pen_lift(&pen);
    }
    pen_finish(&pen);
}

// Those on the far side of a solid come first, and are small.
static void draw_points(const Side *side, Vector centre) {
    Canvas *canvas = side->panel->canvas;
    const size_t count = side->rows->count;
    const bool shades = side->shape->axes == 3 && !side->shape->flaw;
    for (int is_near = !shades; is_near < 2; is_near++) {
        for (size_t i = 0; i < count; i++) {
            const Vector point = side->points[i];
            if (is_near == (!shades || along(side, 2, point) >= along(side, 2, centre))) {
                const Ink ink = side->rows->held_out[i] ? INK_HELD_OUT : side->ink;
                canvas_dot(canvas, place(side, point), ink, is_near ? count : SIZE_MAX);
            }
        }
    }
}

// One that is out of the picture stands at its edge.
static void draw_strays(const Side *side) {
    const Rect disc = side->disc;
    const Point middle = place_flat(side, side->middle.x, side->middle.y);
    const double across = fmin(disc.width, CELL_ASPECT * disc.height + 6) - 1;
    for (size_t k = 0; k < MIN(side->shape->stray_count, (size_t)MOST_STRAYS_SHOWN); k++) {
        const Point at = place(side, vector_of(side->shape->strays[k].point, side->shape->axes));
        const Point step = {at.x - middle.x, at.y - middle.y};
        const double beyond =
            fmax(1, 2 * fmax(fabs(step.x) / across, fabs(step.y) / (disc.height - 1)));
        canvas_marker(side->panel->canvas,
                      (Point){middle.x + step.x / beyond, middle.y + step.y / beyond}, MARKER_CROSS,
                      INK_BAD);
    }
}

static double error_of(const Side *side, size_t row) {
    return length_of(side->points[row]) / side->radius - 1;
}

static double spread_of(const Side *side) {
    double squares = 0;
    for (size_t i = 0; i < side->rows->count; i++) {
        squares += pow(error_of(side, i), 2);
    }
    return sqrt(squares / (double)side->rows->count);
}

static double largest_error(const Side *side) {
    double largest = 0;
    for (size_t i = 0; i < side->rows->count; i++) {
        largest = fmax(largest, fabs(error_of(side, i)));
    }
    return largest;
}

// Each point's length, row by row. A sensor that is right gives a level line.
static void draw_lengths(const Side *side, double reach) {
    Canvas *canvas = side->panel->canvas;
    const Rect strip = side->strip;
    const int width = MIN(strip.width, (int)(CELL_ASPECT * side->disc.height) + 6);
    const Chart chart = {
        canvas,
        {strip.x + (strip.width - width) / 2, strip.y, width, strip.height},
        {.range = range_padded(shown_rows_range(side->rows, side->rows->numbers), 0.01)},
        {.range = {-1.3 * reach, 1.2 * reach}}};
    canvas->clip = chart.plot;
    chart_level(&chart, 0, INK_FRAME);
    for (size_t i = 0; i < side->rows->count; i++) {
        canvas_dot(canvas, chart_point(&chart, side->rows->numbers[i], error_of(side, i)),
                   side->ink, SIZE_MAX);
    }
}

// Above the points or, where that would cost too much of them, on the frame below.
static void write_heading(const Side *side, const char *name, bool with_spread) {
    Canvas *canvas = side->panel->canvas;
    const Rect whole = side->whole, frame = side->panel->frame;
    const bool is_above = side->disc.y > whole.y;
    const double percent = 100 * spread_of(side);
    g_autofree char *spread =
        with_spread && isfinite(percent)
            ? g_strdup_printf(" ±%s%% ", percent < 0.005
                                             ? "0"
                                             : number_brief(percent, percent < 99 ? 2 : 3).text)
            : g_strdup(" ");
    const double width =
        canvas_text_width(canvas, name, INK_FAINT) + canvas_text_width(canvas, spread, side->ink);
    Writer writer = writer_in(canvas, whole, is_above ? 0 : frame.y + frame.height - 1 - whole.y);
    writer.at.x += fmax(floor((whole.width - width) / 2), 0);
    writer_put(&writer, INK_FAINT, "%s", name);
    writer_put(&writer, side->ink, "%s", spread);
}

static bool correction_of_track(const ShownRows *rows, const Track *track, Correction *found) {
    g_autofree double *coefficients = shown_rows_coefficients(rows, track);
    return shape_correction(rows->problem->task.design->shape, coefficients, found);
}

static void draw_before(const Side *side, const Correction *leader) {
    const Scene *scene = side->panel->scene;
    Canvas *canvas = side->panel->canvas;
    canvas->clip = side->disc;
    if (leader && leader->axes == 3 && canvas_is_picture(canvas)) {
        draw_globe(side, leader);
    }
    for (size_t i = 0; !side->shape->flaw && i < scene->track_count; i++) {
        Correction shape;
        if (correction_of_track(side->rows, &scene->tracks[i], &shape)) {
            draw_outline(side, &shape,
                         scene->race ? track_ink(&scene->tracks[i]) : outline_ink(side));
        }
    }
    draw_points(side, vector_of(leader ? leader->offset : side->shape->origin, side->shape->axes));
    canvas_marker(canvas, place(side, (Vector){{0}}), MARKER_PLUS, INK_ACCENT);
    draw_strays(side);
}

static void draw_after(const Side *side) {
    Canvas *canvas = side->panel->canvas;
    Correction round = {.axes = side->shape->axes};
    for (int k = 0; k < round.axes; k++) {
        round.semiaxes[k][k] = side->radius;
    }
    canvas->clip = side->disc;
    if (round.axes == 3 && canvas_is_picture(canvas)) {
        draw_globe(side, &round);
    }
    draw_outline(side, &round, outline_ink(side));
    draw_points(side, (Vector){{0}});
    canvas_marker(canvas, place(side, (Vector){{0}}), MARKER_PLUS, INK_ACCENT);
}

// As much of it as fits, in whole clauses.
static void write_in_place_of(const Side *side, Ink ink, const char *words) {
    Canvas *canvas = side->panel->canvas;
    const Rect inside = panel_inside(side->panel);
    const int width = MIN(side->whole.width, 40);
    const Rect area = {side->whole.x + (side->whole.width - width) / 2, inside.y, width,
                       inside.height};
    g_autofree char *text = g_strdup(words);
    const double room = 0.8 * area.width * area.height;
    for (const char *mark = ";:"; *mark; mark++) {
        char *end = strchr(text, *mark);
        if (end && canvas_text_width(canvas, text, ink) > room) {
            *end = '\0';
        }
    }
    const int lines = (int)ceil(canvas_text_width(canvas, text, ink) / (0.85 * area.width));
    canvas_paragraph(canvas, area, MAX((area.height - lines) / 2, 0), ALIGN_CENTRE, ink, text);
}

static void write_note(const Side *side, const Correction *correction) {
    g_autoptr(GString) note = g_string_new(correction ? "offset" : shape_name(side->shape));
    for (int i = 0; correction && i < correction->axes; i++) {
        // To a thousandth of the radius.
        const double digits =
            ceil(log10(fabs(correction->offset[i]))) - floor(log10(correction->radius)) + 3;
        g_string_append_printf(
            note, "%s %s", i ? "," : "",
            digits < 1 ? "0" : number_brief(correction->offset[i], (int)fmin(digits, 12)).text);
    }
    if (correction) {
        g_string_append_printf(note, " · radius %s", number_brief(correction->radius, 4).text);
    }
    panel_note(side->panel, INK_FAINT, "%s", note->str);
}

static void write_key(const Side *side) {
    Writer footer = panel_footer(side->panel);
    const size_t strays = side->shape->stray_count;
    writer_put(&footer, INK_FAINT, " ");
    writer_marker(&footer, MARKER_PLUS, INK_ACCENT);
    writer_put(&footer, INK_FAINT, "zero ");
    if (strays > 0) {
        writer_put(&footer, INK_FAINT, " ");
        writer_marker(&footer, MARKER_CROSS, INK_BAD);
        writer_put(&footer, INK_FAINT, "%s left out ", number_count(strays).text);
    }
    if (side->rows->problem->holdout_rows > 0) {
        writer_put(&footer, INK_HELD_OUT, " hold-out ");
    }
    if (side->strip.height > 0) {
        writer_put(&footer, INK_FAINT, "· below: each row's length ");
    }
}

void shape_panel_draw(Panel *panel, const ShownRows *rows) {
    Side before = side_new(panel, rows, false), after = side_new(panel, rows, true);
    const Shape *shape = before.shape;
    Correction correction;
    const bool corrects =
        !shape->flaw && correction_of_track(rows, scene_leader(panel->scene), &correction);
    for (size_t i = 0; i < rows->count; i++) {
        for (int k = 0; k < shape->axes; k++) {
            before.points[i].at[k] =
                shape->origin[k] + rows->inputs[(size_t)(k + 1) * rows->room + i];
        }
        before.radius += length_of(before.points[i]) / (double)rows->count;
        if (corrects) {
            correction_apply(&correction, before.points[i].at, after.points[i].at);
        }
    }
    frame_points(&before);
    draw_before(&before, corrects ? &correction : NULL);
    if (corrects) {
        after.radius = correction.radius;
        after.scale =
            fmin(after.disc.height, after.disc.width / CELL_ASPECT) / (2.12 * after.radius);
        draw_after(&after);
    }
    if (corrects && before.strip.height > 0) {
        const double reach = fmax(fmax(largest_error(&before), largest_error(&after)), 1e-6);
        draw_lengths(&before, reach);
        draw_lengths(&after, reach);
    }
    panel->canvas->clip = panel->canvas->whole;
    write_heading(&before, " before", !shape->flaw);
    if (corrects) {
        write_heading(&after, " after", true);
    } else {
        write_in_place_of(&after, shape->flaw ? INK_WARNING : INK_FAINT,
                          shape->flaw ? shape->flaw : "the fit is not yet a closed shape");
    }
    write_note(&before, corrects ? &correction : NULL);
    if (before.disc.y > before.whole.y) {
        write_key(&before);
    }
    g_free(before.points);
    g_free(after.points);
}
