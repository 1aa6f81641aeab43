// What a view is drawn on: terminal cells or a picture. Private to src/plot.
//
// Places are in cells from the top left, so a unit down is CELL_ASPECT times as long as one across.
#pragma once

#include "plot/canvas/ink.h"

#include <math.h>

#define CELL_ASPECT 2.0

typedef struct {
    double x, y;
} Point;

typedef struct {
    int x, y, width, height;
} Rect;

static inline bool rect_holds(Rect rect, Point point) {
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

static inline Rect rect_inset(Rect rect, int across, int down) {
    return (Rect){rect.x + across, rect.y + down, rect.width - 2 * across, rect.height - 2 * down};
}

// Where text in a row of a rectangle begins.
static inline Point rect_row(Rect rect, int row) {
    return (Point){rect.x, rect.y + row + 0.5};
}

typedef enum { STROKE_LINE, STROKE_PATH, STROKE_THIN, STROKE_DASHED } Stroke;
typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct Canvas Canvas;

typedef struct {
    Canvas *canvas;
    Ink ink;
    Stroke stroke;
    Point at; // NaN while the pen is lifted
} Pen;

// What a backend draws. All but text arrives clipped.
typedef struct {
    char *(*spell)(Canvas *canvas, const char *text); // as this backend can show it
    double (*measure)(Canvas *canvas, const char *text, Ink ink);
    void (*text)(Canvas *canvas, Point left, const char *text, Ink ink);
    void (*segment)(const Pen *pen, Point from, Point to);
    void (*finish_line)(const Pen *pen); // may be NULL
    void (*dot)(Canvas *canvas, Point at, Ink ink, bool large);
    void (*marker)(Canvas *canvas, Point at, Marker marker, Ink ink);
    void (*image)(Canvas *canvas, Rect area, const Pixel *pixels);
    void (*swatch)(Canvas *canvas, Rect area, double level);
    void (*bar)(Canvas *canvas, Rect area);
    void (*frame)(Canvas *canvas, Rect area);
    void (*gap)(Canvas *canvas, Point left,
                double width); // erases the frame under words; may be NULL
    void (*free)(Canvas *canvas);
} CanvasBackend;

struct Canvas {
    const CanvasBackend *backend;
    Rect whole, clip;
    Rect frame;                     // the last one drawn
    int pixels_across, pixels_down; // of an image, in one cell
};

static inline bool canvas_is_picture(const Canvas *canvas) {
    return canvas->pixels_across > 1;
}

void canvas_free(Canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, canvas_free)

double canvas_text_width(Canvas *canvas, const char *text, Ink ink);

// The text as this canvas shows it, cut with an ellipsis if it is wider than `room`.
char *canvas_shortened(Canvas *canvas, const char *whole, Ink ink, double room);

// Writes one line of any text, cut short to `room`; `at.y` is its middle. Returns its width.
double canvas_text(Canvas *canvas, Point at, Align align, double room, Ink ink, const char *text);

// Writes pieces of text one after another.
typedef struct {
    Canvas *canvas;
    Point at;
    double end;
} Writer;

Writer writer_in(Canvas *canvas, Rect area, int row);
void writer_put(Writer *writer, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);
void writer_marker(Writer *writer, Marker marker, Ink ink);

// Writes a faint name and its value, and a gap; or nothing, and is false, if they do not fit.
bool writer_pair(Writer *writer, const char *name, Ink ink, const char *value);

// Writes text from a row on, broken at spaces. Returns the row after it.
int canvas_paragraph(Canvas *canvas, Rect area, int row, Align align, Ink ink, const char *text);

Pen pen_new(Canvas *canvas, Ink ink, Stroke stroke);
void pen_to(Pen *pen, Point to); // a point that is not finite breaks the line
void pen_lift(Pen *pen);
void pen_set_ink(Pen *pen, Ink ink);
void pen_finish(Pen *pen);

void canvas_line(Canvas *canvas, Point from, Point to, Ink ink, Stroke stroke);
void canvas_arrow(Canvas *canvas, Point from, Point to, Ink ink);
// One of `count` points in the clip. A few are drawn larger than many.
void canvas_dot(Canvas *canvas, Point at, Ink ink, size_t count);
void canvas_marker(Canvas *canvas, Point at, Marker marker, Ink ink);

// The pixels are by rows from the top, pixels_across by pixels_down for each cell.
void canvas_image(Canvas *canvas, Rect area, const Pixel *pixels);
// Fills with the colour of one level.
void canvas_swatch(Canvas *canvas, Rect area, double level);
// Sets off a row, such as the title or a selection, before its text is written.
void canvas_bar(Canvas *canvas, Rect area);
void canvas_frame(Canvas *canvas, Rect area);
