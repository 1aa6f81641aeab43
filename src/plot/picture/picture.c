#include "plot/picture/picture.h"

#include "plot/painter.h"
#include "plot/picture/film.h"
#include "plot/picture/picture_canvas.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <string.h>

enum {
    CELL_WIDTH = 20,
    WIDTH = PICTURE_COLUMNS * CELL_WIDTH,
    HEIGHT = PICTURE_ROWS * 2 * CELL_WIDTH
};

// A page of 13⅓ by 7½ inches, which is a slide's.
static const double POINTS_A_PIXEL = 0.5;

static cairo_status_t write_to_file(void *file, const unsigned char *bytes, unsigned length) {
    fwrite(bytes, 1, length, file);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t write_to_string(void *string, const unsigned char *bytes, unsigned length) {
    g_string_append_len(string, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static void draw(Scene *scene, cairo_surface_t *surface, GString *svg_text, const Job *job) {
    g_autoptr(Painter) painter = painter_new();
    g_autoptr(Canvas) canvas = picture_canvas_new(
        surface, (PictureStyle){CELL_WIDTH, scene_view(scene)->light_paper, svg_text});
    painter_draw_whole(painter, scene, canvas, 0, job);
}

// Takes the surface over.
static bool finish(cairo_surface_t *surface, cairo_status_t status, GError **error) {
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return !status || fail(error, "cannot draw the picture: %s", cairo_status_to_string(status));
}

static bool write_png(Scene *scene, FILE *file, const Job *job, GError **error) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    draw(scene, surface, NULL, job);
    return finish(surface, cairo_surface_write_to_png_stream(surface, write_to_file, file), error);
}

static bool write_pdf(Scene *scene, FILE *file, const Job *job, GError **error) {
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        write_to_file, file, WIDTH * POINTS_A_PIXEL, HEIGHT * POINTS_A_PIXEL);
    cairo_surface_set_device_scale(surface, POINTS_A_PIXEL, POINTS_A_PIXEL);
    draw(scene, surface, NULL, job);
    return finish(surface, CAIRO_STATUS_SUCCESS, error);
}

// cairo would write words as outlines, which cannot be searched, read aloud or edited.
static bool write_svg(Scene *scene, FILE *file, const Job *job, GError **error) {
    g_autoptr(GString) document = g_string_new(NULL);
    g_autoptr(GString) words = g_string_new(NULL);
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(write_to_string, document, WIDTH, HEIGHT);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    draw(scene, surface, words, job);
    if (!finish(surface, CAIRO_STATUS_SUCCESS, error)) {
        return false;
    }
    g_string_insert(document, g_strrstr(document->str, "</svg>") - document->str, words->str);
    fputs(document->str, file);
    return true;
}

bool picture_write(Scene *scene, const char *format, FILE *file, const Job *job, GError **error) {
    static const struct {
        const char *name;
        bool (*write)(Scene *scene, FILE *file, const Job *job, GError **error);
    } formats[] = {{"png", write_png}, {"svg", write_svg}, {"pdf", write_pdf}, {"gif", film_write}};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_str_equal(formats[i].name, format)) {
            return formats[i].write(scene, file, job, error) && job_continues(job, error);
        }
    }
    return fail(error, "a picture is one of " PICTURE_FORMATS ", not '%s'", format);
}
