#include "plot/canvas/canvas.h"

#include "base/text.h"

#include <string.h>

// More bytes than the widest screen can show.
enum { LONGEST_TEXT = 2000 };
// Points are sparse when each has this many cells to itself.
enum { SPARSE = 10 };

void canvas_free(Canvas *canvas) {
    canvas->backend->free(canvas);
}

static char *spelled(Canvas *canvas, const char *text) {
    const char *at = text ? text : "";
    while (g_ascii_isprint(*at)) {
        at++;
    }
    g_autofree char *start = g_strndup(text ? text : "", LONGEST_TEXT);
    if (*at == '\0') {
        return g_steal_pointer(&start);
    }
    g_autofree char *safe = g_strdelimit(text_printable(start), "\n", ' ');
    g_autofree char *composed = g_utf8_normalize(safe, -1, G_NORMALIZE_NFC);
    return canvas->backend->spell(canvas, composed);
}

double canvas_text_width(Canvas *canvas, const char *text, Ink ink) {
    g_autofree char *shown = spelled(canvas, text);
    return canvas->backend->measure(canvas, shown, ink);
}

char *canvas_shortened(Canvas *canvas, const char *whole, Ink ink, double room) {
    g_autofree char *text = spelled(canvas, whole);
    if (canvas->backend->measure(canvas, text, ink) <= room) {
        return g_steal_pointer(&text);
    }
    g_autofree char *ellipsis = spelled(canvas, "…");
    char *best = g_strdup("");
    glong fits = 0, too_long = g_utf8_strlen(text, -1);
    while (too_long - fits > 1) {
        const glong length = (fits + too_long) / 2;
        g_autofree char *start = g_utf8_substring(text, 0, length);
        char *trial = g_strconcat(start, ellipsis, NULL);
        const bool fitting = canvas->backend->measure(canvas, trial, ink) <= room;
        *(fitting ? &fits : &too_long) = length;
        g_free(fitting ? best : trial);
        best = fitting ? trial : best;
    }
    return best;
}

static void break_frame(Canvas *canvas, Point left, double width) {
    const Rect frame = canvas->frame;
    if (canvas->backend->gap && rect_holds(frame, left) &&
        !rect_holds(rect_inset(frame, 0, 1), left)) {
        canvas->backend->gap(canvas, left, width);
    }
}

double canvas_text(Canvas *canvas, Point at, Align align, double room, Ink ink, const char *text) {
    g_autofree char *shown = canvas_shortened(canvas, text, ink, room);
    const double width = canvas->backend->measure(canvas, shown, ink);
    at.x -= width * (int)align / (int)ALIGN_RIGHT;
    if (width > 0 && isfinite(at.x) && at.y >= 0 && at.y < canvas->whole.height) {
        break_frame(canvas, at, width);
        canvas->backend->text(canvas, at, shown, ink);
    }
    return width;
}

Writer writer_in(Canvas *canvas, Rect area, int row) {
    return (Writer){canvas, rect_row(area, row), area.x + area.width};
}

void writer_put(Writer *writer, Ink ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const double room = writer->end - writer->at.x;
    writer->at.x += canvas_text(writer->canvas, writer->at, ALIGN_LEFT, room, ink, text);
}

void writer_marker(Writer *writer, Marker marker, Ink ink) {
    Canvas *canvas = writer->canvas;
    if (writer->at.x + 2 <= writer->end && rect_holds(canvas->whole, writer->at)) {
        break_frame(canvas, writer->at, 1);
        canvas->backend->marker(canvas, (Point){writer->at.x + 0.5, writer->at.y}, marker, ink);
        writer->at.x++;
        writer_put(writer, ink, " ");
    }
}

bool writer_pair(Writer *writer, const char *name, Ink ink, const char *value) {
    const double width = canvas_text_width(writer->canvas, name, INK_FAINT) + 1 +
                         canvas_text_width(writer->canvas, value, ink);
    if (writer->at.x + width > writer->end) {
        return false;
    }
    writer_put(writer, INK_FAINT, "%s ", name);
    writer_put(writer, ink, "%s", value);
    writer->at.x += 2;
    return true;
}

int canvas_paragraph(Canvas *canvas, Rect area, int row, Align align, Ink ink, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word && row < area.height; row++) {
        g_autoptr(GString) line = g_string_new(*word++);
        for (; *word; word++) {
            const size_t length = line->len;
            g_string_append_printf(line, " %s", *word);
            if (row + 1 < area.height && canvas_text_width(canvas, line->str, ink) > area.width) {
                g_string_truncate(line, length);
                break;
            }
        }
        Point at = rect_row(area, row);
        at.x += area.width * (double)align / ALIGN_RIGHT;
        canvas_text(canvas, at, align, area.width, ink, line->str);
    }
    return row;
}

// Narrows [enter, leave], shares of a segment, to where it is between two edges.
static void clip_axis(double from, double change, double low, double high, double shares[2]) {
    if (change == 0) {
        shares[1] = from >= low && from <= high ? shares[1] : -1;
        return;
    }
    const double a = (low - from) / change, b = (high - from) / change;
    shares[0] = MAX(shares[0], MIN(a, b));
    shares[1] = MIN(shares[1], MAX(a, b));
}

static void draw_clipped(const Pen *pen, Point from, Point to) {
    const Rect clip = pen->canvas->clip;
    if (!rect_holds(clip, from) || !rect_holds(clip, to)) {
        const double inside = 1e-3;
        const Point change = {to.x - from.x, to.y - from.y};
        double shares[2] = {0, 1};
        clip_axis(from.x, change.x, clip.x + inside, clip.x + clip.width - inside, shares);
        clip_axis(from.y, change.y, clip.y + inside, clip.y + clip.height - inside, shares);
        to = (Point){from.x + change.x * shares[1], from.y + change.y * shares[1]};
        from = (Point){from.x + change.x * shares[0], from.y + change.y * shares[0]};
        if (shares[0] > shares[1] || !rect_holds(clip, from) || !rect_holds(clip, to)) {
            return;
        }
    }
    pen->canvas->backend->segment(pen, from, to);
}

Pen pen_new(Canvas *canvas, Ink ink, Stroke stroke) {
    return (Pen){canvas, ink, stroke, {NAN, NAN}};
}

void pen_to(Pen *pen, Point to) {
    // Moves too small to see wait until they add up, which keeps long runs quick to draw.
    const double unseen = 0.05;
    if (!isfinite(to.x + to.y)) {
        pen_lift(pen);
    } else if (isnan(pen->at.x)) {
        pen->at = to;
    } else if (fabs(to.x - pen->at.x) + CELL_ASPECT * fabs(to.y - pen->at.y) > unseen) {
        draw_clipped(pen, pen->at, to);
        pen->at = to;
    }
}

void pen_lift(Pen *pen) {
    pen->at = (Point){NAN, NAN};
}

void pen_set_ink(Pen *pen, Ink ink) {
    if (ink != pen->ink) {
        pen_finish(pen);
        pen->ink = ink;
    }
}

void pen_finish(Pen *pen) {
    if (pen->canvas->backend->finish_line) {
        pen->canvas->backend->finish_line(pen);
    }
}

void canvas_line(Canvas *canvas, Point from, Point to, Ink ink, Stroke stroke) {
    Pen pen = pen_new(canvas, ink, stroke);
    pen_to(&pen, from);
    pen_to(&pen, to);
    pen_finish(&pen);
}

void canvas_arrow(Canvas *canvas, Point from, Point to, Ink ink) {
    const Point back = {from.x - to.x, (from.y - to.y) * CELL_ASPECT};
    const double heading = atan2(back.y, back.x), barb = MIN(hypot(back.x, back.y) / 2, 1.8);
    canvas_line(canvas, from, to, ink, STROKE_PATH);
    for (int side = -1; side <= 1; side += 2) {
        const double angle = heading + side * 0.5;
        const Point end = {to.x + barb * cos(angle), to.y + barb * sin(angle) / CELL_ASPECT};
        canvas_line(canvas, end, to, ink, STROKE_PATH);
    }
}

void canvas_dot(Canvas *canvas, Point at, Ink ink, size_t count) {
    const size_t cells_a_point = (size_t)(canvas->clip.width * canvas->clip.height) / count;
    if (rect_holds(canvas->clip, at)) {
        canvas->backend->dot(canvas, at, ink, cells_a_point >= SPARSE);
    }
}

void canvas_marker(Canvas *canvas, Point at, Marker marker, Ink ink) {
    if (rect_holds(canvas->clip, at)) {
        canvas->backend->marker(canvas, at, marker, ink);
    }
}

static bool can_fill(const Canvas *canvas, Rect area) {
    return area.width > 0 && area.height > 0 && area.x >= 0 && area.y >= 0 &&
           area.x + area.width <= canvas->whole.width &&
           area.y + area.height <= canvas->whole.height;
}

void canvas_image(Canvas *canvas, Rect area, const Pixel *pixels) {
    if (can_fill(canvas, area)) {
        canvas->backend->image(canvas, area, pixels);
    }
}

void canvas_swatch(Canvas *canvas, Rect area, double level) {
    if (can_fill(canvas, area)) {
        canvas->backend->swatch(canvas, area, level);
    }
}

void canvas_bar(Canvas *canvas, Rect area) {
    if (can_fill(canvas, area)) {
        canvas->backend->bar(canvas, area);
    }
}

void canvas_frame(Canvas *canvas, Rect area) {
    if (can_fill(canvas, area)) {
        canvas->frame = area;
        canvas->backend->frame(canvas, area);
    }
}
