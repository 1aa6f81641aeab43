#include "plot/surface/terrain.h"

#include "problem/evaluate/slice.h"

enum { COARSEST = 4, ALWAYS_REFINED = 16 };

// In arithmetic operations: the work after which a surface is fine enough, and the work between
// looks at whether it is still wanted.
static const double MOST_WORK = 2e10, WORK_AT_ONCE = 2e7;

struct Terrain {
    GThreadPool *pool;
    atomic_uint wanted; // the number of the newest request
    GMutex lock;
    GCond finished;
    LossGrid ready;
    bool done;
};

typedef struct {
    unsigned number;
    Plane plane;
    Box box;
    int finest;
} TerrainRequest;

// Measures the points of one row that the coarser grid lacks. False if it was abandoned.
static bool measure_row(Terrain *terrain, const TerrainRequest *request, Slice *slice,
                        LossGrid coarse, LossGrid fine, int row) {
    const int side = fine.side, stride = coarse.losses && row % 2 == 0 ? 2 : 1;
    g_autofree double *x = g_new(double, 3 * (size_t)side);
    double *y = x + side, *losses = y + side;
    size_t count = 0;
    for (int column = stride - 1; column < side; column += stride, count++) {
        x[count] = range_at(request->box.x, column / (side - 1.0));
        y[count] = range_at(request->box.y, 1 - row / (side - 1.0));
    }
    const size_t at_once = (size_t)CLAMP(WORK_AT_ONCE / slice_work(slice), 8, side + 8);
    for (size_t first = 0; first < count; first += at_once) {
        if (terrain->wanted != request->number) {
            return false;
        }
        slice_losses(slice, x + first, y + first, MIN(at_once, count - first), losses + first);
    }
    for (int column = 0; column < side; column++) {
        const bool known = stride == 2 && column % 2 == 0;
        fine.losses[row * side + column] =
            known ? coarse.losses[row / 2 * coarse.side + column / 2] : losses[column / stride];
    }
    return true;
}

static void publish(Terrain *terrain, const TerrainRequest *request, LossGrid grid, bool done) {
    g_mutex_lock(&terrain->lock);
    if (terrain->wanted == request->number) {
        const size_t side = (size_t)grid.side;
        g_free(terrain->ready.losses);
        terrain->ready.side = grid.side;
        terrain->ready.losses = g_memdup2(grid.losses, side * side * sizeof(double));
        terrain->done = done;
        if (done) {
            g_cond_signal(&terrain->finished);
        }
    }
    g_mutex_unlock(&terrain->lock);
}

static void refine(Terrain *terrain, const TerrainRequest *request) {
    const Plane *plane = &request->plane;
    g_autoptr(Slice) slice = slice_new(plane->problem, plane->origin, plane->across, plane->up);
    LossGrid coarse = {0};
    bool going = true;
    for (int gaps = COARSEST; going; gaps *= 2) {
        const LossGrid fine = {gaps + 1, g_new(double, (size_t)((gaps + 1) * (gaps + 1)))};
        for (int row = 0; going && row < fine.side; row++) {
            going = measure_row(terrain, request, slice, coarse, fine, row);
        }
        if (going) {
            going = gaps < request->finest &&
                    (gaps < ALWAYS_REFINED || 4.0 * gaps * gaps * slice_work(slice) < MOST_WORK);
            publish(terrain, request, fine, !going);
        }
        g_free(coarse.losses);
        coarse = fine;
    }
    g_free(coarse.losses);
}

static void serve(void *task, void *data) {
    Terrain *terrain = data;
    TerrainRequest *request = task;
    if (terrain->wanted == request->number) {
        refine(terrain, request);
    }
    plane_clear(&request->plane);
    g_free(request);
}

Terrain *terrain_new(void) {
    Terrain *terrain = g_new0(Terrain, 1);
    g_mutex_init(&terrain->lock);
    g_cond_init(&terrain->finished);
    terrain->pool = g_thread_pool_new(serve, terrain, 1, TRUE, NULL);
    return terrain;
}

void terrain_abandon(Terrain *terrain) {
    terrain->wanted++;
}

void terrain_free(Terrain *terrain) {
    terrain_abandon(terrain);
    g_thread_pool_free(terrain->pool, FALSE, TRUE);
    g_mutex_clear(&terrain->lock);
    g_cond_clear(&terrain->finished);
    g_free(terrain->ready.losses);
    g_free(terrain);
}

void terrain_measure(Terrain *terrain, const Plane *plane, Box box, int finest) {
    TerrainRequest *request = g_new(TerrainRequest, 1);
    g_mutex_lock(&terrain->lock);
    *request = (TerrainRequest){++terrain->wanted, plane_copy(plane), box, finest};
    g_clear_pointer(&terrain->ready.losses, g_free);
    terrain->done = false;
    g_mutex_unlock(&terrain->lock);
    g_thread_pool_push(terrain->pool, request, NULL);
}

LossGrid terrain_take(Terrain *terrain, gint64 deadline, bool *done) {
    g_mutex_lock(&terrain->lock);
    while (!terrain->done && g_cond_wait_until(&terrain->finished, &terrain->lock, deadline)) {
    }
    const LossGrid taken = terrain->ready;
    terrain->ready.losses = NULL;
    *done = terrain->done;
    g_mutex_unlock(&terrain->lock);
    return taken;
}
