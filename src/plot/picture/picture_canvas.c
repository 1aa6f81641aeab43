#include "plot/picture/picture_canvas.h"

#include "base/number.h"

// Lengths are in cell widths.
static const double FONT_SIZE = 1.25, BASELINE = 0.44, MARKER_RADIUS = 0.44;

#define FONT "DejaVu Sans"

typedef struct {
    Canvas canvas;
    cairo_t *cairo;
    PictureStyle style;
} PictureCanvas;

static PictureCanvas *picture_of(Canvas *canvas) {
    return (PictureCanvas *)canvas;
}

static void set_rgb(cairo_t *cairo, guint32 rgb, double alpha) {
    cairo_set_source_rgba(cairo, (rgb >> 16 & 0xff) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                          (rgb & 0xff) / 255.0, alpha);
}

static guint32 paper_of(const PictureCanvas *picture) {
    return picture->style.light ? 0xffffff : 0x10121a;
}

static guint32 rgb_of(const PictureCanvas *picture, Ink ink) {
    return picture->style.light ? ink_looks[ink].on_light : ink_looks[ink].on_dark;
}

static void add_rectangle(cairo_t *cairo, Rect area) {
    cairo_rectangle(cairo, area.x, area.y * CELL_ASPECT, area.width, area.height * CELL_ASPECT);
}

static char *spell(G_GNUC_UNUSED Canvas *canvas, const char *text) {
    // cairo refuses noncharacters, and XML some of them too.
    GString *kept = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(kept, g_unichar_isdefined(letter) ? letter : '?');
    }
    return g_string_free(kept, FALSE);
}

static void choose_font(cairo_t *cairo, Ink ink) {
    cairo_select_font_face(cairo, FONT, CAIRO_FONT_SLANT_NORMAL,
                           ink_looks[ink].bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
}

static double measure(Canvas *canvas, const char *text, Ink ink) {
    cairo_t *cairo = picture_of(canvas)->cairo;
    choose_font(cairo, ink);
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    return extents.x_advance;
}

static void draw_text(Canvas *canvas, Point left, const char *text, Ink ink) {
    const PictureCanvas *picture = picture_of(canvas);
    cairo_t *cairo = picture->cairo;
    const double y = left.y * CELL_ASPECT;
    const guint32 rgb = rgb_of(picture, ink);
    if (picture->style.svg_text) {
        const double unit = picture->style.cell_width;
        g_autofree char *element = g_markup_printf_escaped(
            "<text x=\"%s\" y=\"%s\" font-family=\"" FONT
            ", Verdana, sans-serif\" font-size=\"%s\" "
            "font-weight=\"%s\" fill=\"#%06x\" xml:space=\"preserve\">%s</text>\n",
            number_brief(left.x * unit, 6).text, number_brief((y + BASELINE) * unit, 6).text,
            number_brief(FONT_SIZE * unit, 6).text, ink_looks[ink].bold ? "bold" : "normal", rgb,
            text);
        g_string_append(picture->style.svg_text, element);
        return;
    }
    choose_font(cairo, ink);
    set_rgb(cairo, rgb, 1);
    cairo_move_to(cairo, left.x, y + BASELINE);
    cairo_show_text(cairo, text);
    cairo_new_path(cairo);
}

static void add_segment(const Pen *pen, Point from, Point to) {
    const PictureCanvas *picture = picture_of(pen->canvas);
    double x = NAN, y = NAN;
    if (cairo_has_current_point(picture->cairo)) {
        cairo_get_current_point(picture->cairo, &x, &y);
    }
    if (!(fabs(x - from.x) + fabs(y - from.y * CELL_ASPECT) < 0.01)) {
        cairo_move_to(picture->cairo, from.x, from.y * CELL_ASPECT);
    }
    cairo_line_to(picture->cairo, to.x, to.y * CELL_ASPECT);
}

static void finish_line(const Pen *pen) {
    static const double widths[] = {
        [STROKE_LINE] = 0.2, [STROKE_PATH] = 0.17, [STROKE_THIN] = 0.08, [STROKE_DASHED] = 0.09};
    static const double dashes[] = {0.3, 0.4};
    const PictureCanvas *picture = picture_of(pen->canvas);
    set_rgb(picture->cairo, rgb_of(picture, pen->ink), pen->ink == INK_CONTOUR ? 0.6 : 1);
    cairo_set_line_width(picture->cairo, widths[pen->stroke]);
    cairo_set_dash(picture->cairo, dashes, pen->stroke == STROKE_DASHED ? 2 : 0, 0);
    cairo_stroke(picture->cairo);
    cairo_set_dash(picture->cairo, NULL, 0, 0);
}

static void draw_dot(Canvas *canvas, Point at, Ink ink, bool large) {
    const PictureCanvas *picture = picture_of(canvas);
    set_rgb(picture->cairo, rgb_of(picture, ink), 0.8);
    cairo_arc(picture->cairo, at.x, at.y * CELL_ASPECT, large ? 0.3 : 0.2, 0, 2 * G_PI);
    cairo_fill(picture->cairo);
}

// Each is a polygon around the middle, whose every other corner may be drawn in.
static const struct {
    double turn, size, notch; // the turn is in shares of a full circle
    int corners;
    bool open;
} shapes[MARKER_COUNT] = {
    [MARKER_DISC] = {0, 0.95, 1, 32, false},      [MARKER_SQUARE] = {0.125, 1.2, 1, 4, false},
    [MARKER_TRIANGLE] = {0.75, 1.3, 1, 3, false}, [MARKER_DIAMOND] = {0, 1.25, 1, 4, false},
    [MARKER_WEDGE] = {0.25, 1.3, 1, 3, false},    [MARKER_STAR] = {0.75, 1.4, 0.48, 10, false},
    [MARKER_PLUS] = {0, 1, 0, 8, true},           [MARKER_POINTER] = {0, 1.3, 1, 3, false},
    [MARKER_RING] = {0, 0.8, 1, 32, true},        [MARKER_CROSS] = {0.125, 1.2, 0, 8, true},
};

static void draw_marker(Canvas *canvas, Point at, Marker marker, Ink ink) {
    const PictureCanvas *picture = picture_of(canvas);
    cairo_t *cairo = picture->cairo;
    for (int i = 0; i < shapes[marker].corners; i++) {
        const double angle = 2 * G_PI * (shapes[marker].turn + (double)i / shapes[marker].corners);
        const double radius =
            MARKER_RADIUS * shapes[marker].size * (i % 2 ? shapes[marker].notch : 1);
        cairo_line_to(cairo, at.x + radius * cos(angle), at.y * CELL_ASPECT + radius * sin(angle));
    }
    cairo_close_path(cairo);
    // A rim sets the marker off from the lines beneath it.
    set_rgb(cairo, paper_of(picture), 0.8);
    cairo_set_line_width(cairo, shapes[marker].open ? 0.32 : 0.18);
    cairo_stroke_preserve(cairo);
    set_rgb(cairo, rgb_of(picture, ink), 1);
    cairo_set_line_width(cairo, 0.17);
    (shapes[marker].open ? cairo_stroke : cairo_fill)(cairo);
}

// `slope` is the change of level to the next pixel, over which the edge of a band is blended.
static guint32 colour_of_pixel(Pixel pixel, float slope, bool light_paper) {
    const float place = CLAMP(pixel.level * BAND_COUNT, 0.5F, BAND_COUNT - 0.5F);
    const int upper = MIN((int)(place + 0.5F), BAND_COUNT - 1), lower = upper - 1;
    const float past = (place - (float)upper) / MAX(slope * BAND_COUNT, 1e-6F) + 0.5F;
    const float share = CLAMP(past, 0, 1);
    if (pixel_is_barred(pixel)) {
        const float height = (float)lower + share;
        return 0xff000000 | 0x010101U * (guint32)(light_paper ? 215 - 5 * height : 44 + 5 * height);
    }
    const guint32 *bands = light_paper ? pale_band_rgb : band_rgb;
    const float gain = light_gain(pixel.light, light_paper);
    guint32 colour = 0xff;
    for (int shift = 16; shift >= 0; shift -= 8) {
        const float low = (float)(bands[lower] >> shift & 0xff),
                    high = (float)(bands[upper] >> shift & 0xff);
        const float lit = MIN((low + share * (high - low)) * gain, 255);
        colour = colour << 8 | (guint32)lit;
    }
    return colour;
}

static void draw_image(Canvas *canvas, Rect area, const Pixel *pixels) {
    const PictureCanvas *picture = picture_of(canvas);
    const int width = area.width * canvas->pixels_across,
              height = area.height * canvas->pixels_down;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    guint32 *colours = (guint32 *)cairo_image_surface_get_data(image);
    for (int i = 0; colours && i < width * height; i++) {
        if (!isnan(pixels[i].level)) {
            const float across = pixels[i % width > 0 ? i - 1 : i + 1].level - pixels[i].level;
            const float down = pixels[i >= width ? i - width : i + width].level - pixels[i].level;
            const float slope = sqrtf(across * across + down * down);
            colours[i] =
                colour_of_pixel(pixels[i], slope < 0.05F ? slope : 0, picture->style.light);
        }
    }
    cairo_surface_mark_dirty(image);
    cairo_save(picture->cairo);
    cairo_translate(picture->cairo, area.x, area.y * CELL_ASPECT);
    cairo_scale(picture->cairo, 1.0 / canvas->pixels_across, 1.0 / canvas->pixels_across);
    cairo_set_source_surface(picture->cairo, image, 0, 0);
    cairo_paint(picture->cairo);
    cairo_restore(picture->cairo);
    cairo_surface_destroy(image);
}

static void draw_swatch(Canvas *canvas, Rect area, double level) {
    const PictureCanvas *picture = picture_of(canvas);
    // The colour key is a strip on the frame, and a cell of a heat map has a fine gap around it.
    const bool key = area.y == canvas->frame.y + canvas->frame.height - 1;
    const double across = key ? -0.02 : 0.05, down = key ? 0.5 : 0.05;
    cairo_rectangle(picture->cairo, area.x + across, area.y * CELL_ASPECT + down,
                    area.width - 2 * across, area.height * CELL_ASPECT - 2 * down);
    set_rgb(picture->cairo, colour_of_pixel((Pixel){(float)level, -1}, 0, picture->style.light), 1);
    cairo_fill(picture->cairo);
}

static void draw_bar(Canvas *canvas, Rect area) {
    const PictureCanvas *picture = picture_of(canvas);
    add_rectangle(picture->cairo, area);
    set_rgb(picture->cairo, picture->style.light ? 0xe9ebf0 : 0x232738, 1);
    cairo_fill(picture->cairo);
}

static void draw_frame(Canvas *canvas, Rect area) {
    const PictureCanvas *picture = picture_of(canvas);
    const double radius = 0.7;
    for (int corner = 0; corner < 4; corner++) {
        const bool right = corner == 0 || corner == 3, bottom = corner < 2;
        const double x = right ? area.x + area.width - 0.5 - radius : area.x + 0.5 + radius;
        const double y = bottom ? (area.y + area.height - 0.5) * CELL_ASPECT - radius
                                : (area.y + 0.5) * CELL_ASPECT + radius;
        cairo_arc(picture->cairo, x, y, radius, corner * G_PI / 2, (corner + 1) * G_PI / 2);
    }
    cairo_close_path(picture->cairo);
    set_rgb(picture->cairo, rgb_of(picture, INK_FRAME), 1);
    cairo_set_line_width(picture->cairo, 0.09);
    cairo_stroke(picture->cairo);
}

static void draw_gap(Canvas *canvas, Point left, double width) {
    const PictureCanvas *picture = picture_of(canvas);
    cairo_rectangle(picture->cairo, left.x - 0.05, left.y * CELL_ASPECT - 0.3, width + 0.1, 0.6);
    set_rgb(picture->cairo, paper_of(picture), 1);
    cairo_fill(picture->cairo);
}

static void free_canvas(Canvas *canvas) {
    cairo_destroy(picture_of(canvas)->cairo);
    g_free(canvas);
}

Canvas *picture_canvas_new(cairo_surface_t *surface, PictureStyle style) {
    static const CanvasBackend backend = {
        .spell = spell,
        .measure = measure,
        .text = draw_text,
        .segment = add_segment,
        .finish_line = finish_line,
        .dot = draw_dot,
        .marker = draw_marker,
        .image = draw_image,
        .swatch = draw_swatch,
        .bar = draw_bar,
        .frame = draw_frame,
        .gap = draw_gap,
        .free = free_canvas,
    };
    const Rect whole = {0, 0, PICTURE_COLUMNS, PICTURE_ROWS};
    PictureCanvas *picture = g_new(PictureCanvas, 1);
    *picture = (PictureCanvas){.canvas = {&backend, whole, whole, .pixels_across = style.cell_width,
                                          .pixels_down = 2 * style.cell_width},
                               .cairo = cairo_create(surface),
                               .style = style};
    cairo_t *cairo = picture->cairo;
    set_rgb(cairo, paper_of(picture), 1);
    cairo_paint(cairo);
    cairo_scale(cairo, style.cell_width, style.cell_width);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_font_size(cairo, FONT_SIZE);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
    return &picture->canvas;
}
