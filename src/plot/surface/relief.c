#include "plot/surface/relief.h"

#include "plot/surface/contour.h"

#include <gsl/gsl_statistics_double.h>

enum { MOST_RANKED = 4000, CONTOUR_STEPS = 160 };

// Levels are linear in the loss over this lowest share of the picture, and logarithmic above it.
static const double FLOOR_SHARE = 0.03;

// Four neighbouring points along one axis, and how much each counts.
typedef struct {
    int first, nearest;
    double weights[4];
} Stencil;

static Stencil stencil_at(int pixel, int pixels, int side) {
    const double place = (pixel + 0.5) / pixels * (side - 1);
    const int first = CLAMP((int)place - 1, 0, side - 4);
    const double t = place - first;
    return (Stencil){first,
                     (int)(place + 0.5),
                     {-(t - 1) * (t - 2) * (t - 3) / 6, t * (t - 2) * (t - 3) / 2,
                      -t * (t - 1) * (t - 3) / 2, t * (t - 1) * (t - 2) / 6}};
}

// Beside a wall a cubic overshoots, so the nearest value stands in for one that changes sign.
static double interpolate(const Stencil *stencil, const double *values, ptrdiff_t stride) {
    double sum = 0, least = INFINITY;
    for (int i = 0; i < 4; i++) {
        const double value = values[(stencil->first + i) * stride];
        sum += stencil->weights[i] * value;
        least = MIN(least, value);
    }
    return isfinite(sum) && (sum >= 0 || least < 0) ? sum : values[stencil->nearest * stride];
}

static void resample(Relief *relief, LossGrid grid) {
    const int side = grid.side;
    g_autofree Stencil *across = g_new(Stencil, (size_t)relief->width);
    g_autofree double *line = g_new(double, (size_t)side);
    for (int x = 0; x < relief->width; x++) {
        across[x] = stencil_at(x, relief->width, side);
    }
    double *loss = relief->losses;
    for (int y = 0; y < relief->height; y++) {
        const Stencil down = stencil_at(y, relief->height, side);
        for (int i = 0; i < side; i++) {
            line[i] = interpolate(&down, grid.losses + i, side);
        }
        for (int x = 0; x < relief->width; x++) {
            *loss++ = interpolate(&across[x], line, 1);
        }
    }
}

// Sets the floor, median and top, and returns the loss below which FLOOR_SHARE lies.
static double rank_losses(Relief *relief, size_t count) {
    const size_t stride = (count / MOST_RANKED) | 1;
    g_autofree double *ranked = g_new(double, count / stride + 1);
    size_t kept = 0;
    bool all_barred = true;
    for (size_t i = 0; i < count && all_barred; i++) {
        all_barred = pixel_is_barred(relief->pixels[i]);
    }
    Range range = RANGE_EMPTY;
    for (size_t i = 0; i < count; i++) {
        if (pixel_is_barred(relief->pixels[i]) && !all_barred) {
            continue;
        }
        range_include(&range, relief->losses[i]);
        if (i % stride == 0 && isfinite(relief->losses[i])) {
            ranked[kept++] = relief->losses[i];
        }
    }
    relief->floor = range.low;
    relief->top = range.high;
    if (kept == 0) {
        return relief->median = NAN;
    }
    relief->median = gsl_stats_select(ranked, 1, kept, kept / 2);
    return gsl_stats_select(ranked, 1, kept,
                            MIN((size_t)(FLOOR_SHARE * (double)kept) + 1, kept - 1));
}

void relief_find_levels(Relief *relief) {
    const size_t count = (size_t)relief->width * (size_t)relief->height;
    const double edge = rank_losses(relief, count);
    const double depth = MAX(relief->top - relief->floor, DBL_MIN);
    const double unit =
        MAX(edge - relief->floor, 1e-4 * (relief->median - relief->floor) + DBL_MIN);
    const double whole = log1p(MIN(depth / unit, 1e12));
    for (size_t i = 0; i < count; i++) {
        const double loss = relief->losses[i];
        const double level = log1p(MAX(loss - relief->floor, 0) / unit) / whole;
        relief->pixels[i].level = isfinite(loss) ? (float)MIN(level, 1) : NAN;
    }
}

Relief relief_new(LossGrid grid, int width, int height) {
    const size_t count = (size_t)width * (size_t)height;
    Relief relief = {.width = width, .height = height};
    relief.losses = g_new0(double, count);
    relief.pixels = g_new(Pixel, count);
    for (size_t i = 0; i < count; i++) {
        relief.pixels[i].light = -1;
    }
    resample(&relief, grid);
    relief_find_levels(&relief);
    return relief;
}

void relief_clear(Relief *relief) {
    g_clear_pointer(&relief->losses, g_free);
    g_clear_pointer(&relief->pixels, g_free);
}

void relief_draw_contours(const Relief *relief, Canvas *canvas, Rect area) {
    const int stride = MAX(MIN(relief->width, relief->height) / CONTOUR_STEPS, 1);
    Pen pen = pen_new(canvas, INK_CONTOUR, STROKE_THIN);
    for (int y = 0; y + stride < relief->height; y += stride) {
        for (int x = 0; x + stride < relief->width; x += stride) {
            Point corners[4];
            double bands[4];
            Range range = RANGE_EMPTY;
            for (int i = 0; i < 4; i++) {
                const int column = x + stride * (i == 1 || i == 2), row = y + stride * (i >= 2);
                corners[i] = (Point){area.x + area.width * (column + 0.5) / relief->width,
                                     area.y + area.height * (row + 0.5) / relief->height};
                bands[i] = BAND_COUNT * (double)relief->pixels[row * relief->width + column].level;
                range_include(&range, bands[i]);
            }
            if (range.low > range.high) {
                continue;
            }
            for (int edge = (int)range.low + 1; edge <= range.high && edge < BAND_COUNT; edge++) {
                contour_square(&pen, corners, bands, edge);
            }
        }
    }
    pen_finish(&pen);
}
