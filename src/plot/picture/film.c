#include "plot/picture/film.h"

#include "plot/painter.h"
#include "plot/picture/picture_canvas.h"
#include "plot/picture/quantise.h"
#include "plot/scene/scene_parts.h"

#include <cgif.h>

enum {
    CELL_WIDTH = 10,
    WIDTH = PICTURE_COLUMNS * CELL_WIDTH,
    HEIGHT = PICTURE_ROWS * 2 * CELL_WIDTH,
    PIXEL_COUNT = WIDTH * HEIGHT,
    MOST_FRAMES = 90,
    // In hundredths of a second.
    SHORTEST_FRAME = 7,
    LONGEST_FRAME = 30,
    FIRST_FRAME = 50,
    LAST_FRAME = 250,
};

typedef struct {
    Scene *scene;
    Painter *painter;
    cairo_surface_t *image;
    const Job *job;
} Film;

static const guint32 *shoot(const Film *film, uint64_t step, double seconds) {
    g_autoptr(Scene) moment = scene_at_step(film->scene, step);
    g_autoptr(Canvas) canvas = picture_canvas_new(
        film->image, (PictureStyle){CELL_WIDTH, film->scene->view.light_paper, NULL});
    painter_draw_whole(film->painter, moment, canvas, seconds, film->job);
    cairo_surface_flush(film->image);
    return (const guint32 *)cairo_image_surface_get_data(film->image);
}

// The first frames are single steps, where most happens, and then the pace grows steadily.
static double pace_for(uint64_t last, int frames) {
    double low = 1, high = 2;
    for (int i = 0; i < 50; i++) {
        const double growth = (low + high) / 2;
        *((pow(growth, frames) - 1) / (growth - 1) < (double)last ? &low : &high) = growth;
    }
    return high;
}

static int write_bytes(void *file, const uint8_t *bytes, size_t count) {
    fwrite(bytes, 1, count, file);
    return 0;
}

static bool add_frames(const Film *film, CGIF *gif, Quantiser *quantiser, GError **error) {
    const uint64_t last = scene_last_step(film->scene);
    const int frames = (int)MIN(last, MOST_FRAMES);
    const double growth = pace_for(last, frames);
    const int delay =
        CLAMP(MOST_FRAMES * SHORTEST_FRAME / MAX(frames, 1), SHORTEST_FRAME, LONGEST_FRAME);
    g_autofree guint8 *indices = g_malloc(PIXEL_COUNT);
    double step = 0;
    for (int frame = 0; frame <= frames; frame++) {
        job_progress(film->job, "drawing", frame / (frames + 1.0));
        const uint64_t shown = frame == frames ? last : MIN((uint64_t)(step + 0.5), last);
        quantiser_map(quantiser, shoot(film, shown, frame * delay / 100.0), PIXEL_COUNT, indices);
        CGIF_FrameConfig config = {.pImageData = indices,
                                   .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY |
                                               CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                   .delay = (uint16_t)(frame == frames ? LAST_FRAME
                                                       : frame == 0    ? FIRST_FRAME
                                                                       : delay)};
        if (!job_continues(film->job, error)) {
            return false;
        }
        if (cgif_addframe(gif, &config) != CGIF_OK) {
            return fail(error, "cannot add a frame to the GIF");
        }
        step += pow(growth, frame);
    }
    return true;
}

bool film_write(Scene *scene, FILE *file, const Job *job, GError **error) {
    g_autoptr(Painter) painter = painter_new();
    const Film film = {scene, painter,
                       cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT), job};
    // The first and last frames hold every colour that matters.
    g_autofree Quantiser *quantiser = g_new0(Quantiser, 1);
    quantiser_count(quantiser, shoot(&film, UINT64_MAX, 0), PIXEL_COUNT);
    quantiser_count(quantiser, shoot(&film, 0, 0), PIXEL_COUNT);
    quantiser_choose(quantiser);
    CGIF *gif = cgif_newgif(&(CGIF_Config){.pGlobalPalette = quantiser->palette[0],
                                           .numGlobalPaletteEntries = PALETTE_SIZE,
                                           .attrFlags = CGIF_ATTR_IS_ANIMATED,
                                           .width = WIDTH,
                                           .height = HEIGHT,
                                           .numLoops = CGIF_INFINITE_LOOP,
                                           .pWriteFn = write_bytes,
                                           .pContext = file});
    const bool added =
        gif ? add_frames(&film, gif, quantiser, error) : fail(error, "cannot begin the GIF");
    const bool closed = gif && cgif_close(gif) == CGIF_OK;
    cairo_surface_destroy(film.image);
    return added && (closed || fail(error, "cannot finish the GIF"));
}
