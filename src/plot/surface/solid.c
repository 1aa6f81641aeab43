#include "plot/surface/solid.h"

// The solid's height, in halves of its width.
static const double RISE = 0.9;
// The solid stretches to fill its panel, up to this much.
static const double MOST_SPREAD = 1.45;
// Heights are bent until half of the surface is at least this high, so that steep walls do not
// press the valley flat. A bowl is above it as it is, and keeps its true shape.
static const double LEAST_MEDIAN = 0.3;

Point camera_project(const Camera *camera, Place place, double *depth) {
    const double right = place.u * camera->turn_cos - place.v * camera->turn_sin;
    const double away = place.u * camera->turn_sin + place.v * camera->turn_cos;
    const double up = away * camera->tilt_sin + place.z * RISE * camera->tilt_cos;
    *depth = away * camera->tilt_cos - place.z * RISE * camera->tilt_sin;
    return (Point){camera->centre.x + right * camera->scale_across,
                   camera->centre.y - up * camera->scale_up};
}

static float *heights_of(const Relief *relief) {
    const size_t count = (size_t)relief->width * (size_t)relief->height;
    const double depth = MAX(relief->top - relief->floor, DBL_MIN);
    const double median = (relief->median - relief->floor) / depth;
    double bend = 0.01;
    while (bend < 1e12 && log1p(bend * median) < LEAST_MEDIAN * log1p(bend)) {
        bend *= 1.5;
    }
    const double whole = log1p(bend);
    float *heights = g_new(float, count);
    for (size_t i = 0; i < count; i++) {
        const double share = (relief->losses[i] - relief->floor) / depth;
        heights[i] = isfinite(share) ? (float)(log1p(bend * share) / whole) : NAN;
    }
    return heights;
}

static Place node_place(const float *heights, int side, int column, int row) {
    return (Place){(2 * column + 1.0) / side - 1, 1 - (2 * row + 1.0) / side,
                   heights[row * side + column]};
}

static Camera camera_for(const Solid *solid, double turn, double tilt) {
    const double to_radians = G_PI / 180;
    Camera camera = {.turn_cos = cos(turn * to_radians),
                     .turn_sin = sin(turn * to_radians),
                     .tilt_cos = cos(tilt * to_radians),
                     .tilt_sin = sin(tilt * to_radians)};
    Range reach = {-camera.tilt_sin, camera.tilt_sin};
    for (int row = 0; row < solid->side; row++) {
        for (int column = 0; column < solid->side; column++) {
            const Place place = node_place(solid->heights, solid->side, column, row);
            const double swing = sqrt(place.u * place.u + place.v * place.v) * camera.tilt_sin;
            range_include(&reach, place.z * RISE * camera.tilt_cos + swing);
            range_include(&reach, place.z * RISE * camera.tilt_cos - swing);
        }
    }
    const Rect area = solid->area;
    const double widest = area.width / (2 * G_SQRT2);
    camera.scale_up = MIN(area.height / range_size(reach), widest * MOST_SPREAD / CELL_ASPECT);
    camera.scale_across = MIN(widest, camera.scale_up * CELL_ASPECT * MOST_SPREAD);
    camera.centre = (Point){area.x + area.width / 2.0,
                            area.y + area.height / 2.0 + range_at(reach, 0.5) * camera.scale_up};
    return camera;
}

typedef struct {
    float x, y, depth; // in pixels of the image
    Pixel pixel;
} Vertex;

// The lamp is above the viewer's left shoulder.
static float light_at(const Solid *solid, int column, int row) {
    const int side = solid->side;
    const int left = MAX(column - 1, 0), right = MIN(column + 1, side - 1);
    const int above = MAX(row - 1, 0), below = MIN(row + 1, side - 1);
    const float *z = solid->heights;
    const double per_node = RISE * side / 2;
    const double u = (z[row * side + left] - z[row * side + right]) * per_node / (right - left);
    const double v =
        (z[below * side + column] - z[above * side + column]) * per_node / (below - above);
    const double rightward = u * solid->camera.turn_cos - v * solid->camera.turn_sin;
    const double away = u * solid->camera.turn_sin + v * solid->camera.turn_cos;
    const double facing = (-0.5 * rightward - 0.42 * away + 0.757) / sqrt(u * u + v * v + 1);
    return facing > 0 ? (float)facing : 0;
}

static float edge(const Vertex *a, const Vertex *b, float x, float y) {
    return (b->x - a->x) * (y - a->y) - (b->y - a->y) * (x - a->x);
}

static void fill_triangle(Solid *solid, const Vertex *a, const Vertex *b, const Vertex *c) {
    const float area = edge(a, b, c->x, c->y);
    if (!(fabsf(area) > 0)) {
        return;
    }
    const int left = MAX((int)(MIN(MIN(a->x, b->x), c->x) + 1), 0);
    const int right = MIN((int)MAX(MAX(a->x, b->x), c->x), solid->width - 1);
    const int top = MAX((int)(MIN(MIN(a->y, b->y), c->y) + 1), 0);
    const int bottom = MIN((int)MAX(MAX(a->y, b->y), c->y), solid->height - 1);
    // The mesh is wound one way, so the sign of the area tells the underside.
    const float shade = area > 0 ? 1 : 0.25F;
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            const float of_a = edge(b, c, (float)x, (float)y) / area;
            const float of_b = edge(c, a, (float)x, (float)y) / area, of_c = 1 - of_a - of_b;
            const float depth = of_a * a->depth + of_b * b->depth + of_c * c->depth;
            const int index = y * solid->width + x;
            if (MIN(MIN(of_a, of_b), of_c) >= -1e-3F && depth < solid->depths[index]) {
                solid->depths[index] = depth;
                solid->pixels[index] =
                    (Pixel){of_a * a->pixel.level + of_b * b->pixel.level + of_c * c->pixel.level,
                            shade * MAX(of_a * a->pixel.light + of_b * b->pixel.light +
                                            of_c * c->pixel.light,
                                        0)};
            }
        }
    }
}

// Pixels have their middles at whole numbers.
static Point to_pixels(const Solid *solid, Point at) {
    return (Point){(at.x - solid->area.x) * solid->width / solid->area.width - 0.5,
                   (at.y - solid->area.y) * solid->height / solid->area.height - 0.5};
}

static void render(Solid *solid, const Relief *relief) {
    const int side = solid->side;
    g_autofree Vertex *mesh = g_new(Vertex, (size_t)(side * side));
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            double depth = 0;
            const Place place = node_place(solid->heights, side, column, row);
            const Point at = to_pixels(solid, camera_project(&solid->camera, place, &depth));
            const Pixel flat = relief->pixels[row * side + column];
            const Pixel pixel = {flat.level,
                                 pixel_is_barred(flat) ? 0 : light_at(solid, column, row)};
            mesh[row * side + column] = (Vertex){(float)at.x, (float)at.y, (float)depth, pixel};
        }
    }
    for (int i = 0; i < side * (side - 1); i++) {
        if ((i + 1) % side != 0) {
            fill_triangle(solid, &mesh[i], &mesh[i + 1], &mesh[i + side + 1]);
            fill_triangle(solid, &mesh[i], &mesh[i + side + 1], &mesh[i + side]);
        }
    }
}

Solid solid_new(const Relief *relief, const Canvas *canvas, Rect area, double turn, double tilt) {
    Solid solid = {.area = area,
                   .side = relief->width,
                   .heights = heights_of(relief),
                   .width = area.width * canvas->pixels_across,
                   .height = area.height * canvas->pixels_down};
    const size_t count = (size_t)solid.width * (size_t)solid.height;
    solid.pixels = g_new(Pixel, count);
    solid.depths = g_new(float, count);
    for (size_t i = 0; i < count; i++) {
        solid.pixels[i] = (Pixel){NAN, 0};
        solid.depths[i] = INFINITY;
    }
    solid.camera = camera_for(&solid, turn, tilt);
    render(&solid, relief);
    return solid;
}

void solid_clear(Solid *solid) {
    g_free(solid->heights);
    g_free(solid->pixels);
    g_free(solid->depths);
}

Point solid_place(const Solid *solid, double u, double v, bool *hidden) {
    if (!(fabs(u) <= 1 && fabs(v) <= 1)) {
        return (Point){NAN, NAN};
    }
    const int side = solid->side;
    const double x = ((u + 1) * side - 1) / 2, y = ((1 - v) * side - 1) / 2;
    const int column = MIN((int)x, side - 2), row = MIN((int)y, side - 2);
    const float *z = &solid->heights[row * side + column];
    const double upper = z[0] + (x - column) * (z[1] - z[0]);
    const double lower = z[side] + (x - column) * (z[side + 1] - z[side]);
    double depth = 0;
    const Point at =
        camera_project(&solid->camera, (Place){u, v, upper + (y - row) * (lower - upper)}, &depth);
    if (hidden && rect_holds(solid->area, at)) {
        const Point pixel = to_pixels(solid, at);
        const int index = (int)(pixel.y + 0.5) * solid->width + (int)(pixel.x + 0.5);
        // The slack covers a slope that is seen edge on.
        *hidden = depth > solid->depths[index] + 0.2;
    }
    return at;
}

bool solid_pick(const Relief *relief, const Camera *camera, Point at, Place *picked) {
    g_autofree float *heights = heights_of(relief);
    double nearest = INFINITY;
    for (int i = 0; i < relief->width * relief->height; i++) {
        const Place place =
            node_place(heights, relief->width, i % relief->width, i / relief->width);
        double depth = 0;
        const Point seen = camera_project(camera, place, &depth);
        const double miss = hypot(seen.x - at.x, (seen.y - at.y) * CELL_ASPECT);
        if (miss < 2 && depth + miss / 10 < nearest) {
            nearest = depth + miss / 10;
            *picked = place;
        }
    }
    return nearest < INFINITY;
}
