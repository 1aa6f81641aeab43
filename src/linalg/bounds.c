#include "linalg/bounds.h"

#include <math.h>

// A smaller share of a residual's pull on a coordinate is rounding.
static const double LEAST_PULL = 1e-14;

Bounds bounds_new(size_t size) {
    const Bounds bounds = {doubles_new(size), doubles_new(size), size};
    for (size_t k = 0; k < round_up(size, MOST_LANES); k++) {
        bounds.low[k] = -INFINITY;
        bounds.high[k] = INFINITY;
    }
    return bounds;
}

void bounds_clear(Bounds *bounds) {
    free(bounds->low);
    free(bounds->high);
    *bounds = (Bounds){0};
}

bool bounds_contain(const Bounds *bounds, const double *point) {
    for (size_t k = 0; k < bounds->size; k++) {
        if (point[k] < bounds->low[k] || point[k] > bounds->high[k]) {
            return false;
        }
    }
    return true;
}

void bounds_project(const Bounds *bounds, double *point) {
    for (size_t k = 0; k < bounds->size; k++) {
        point[k] = CLAMP(point[k], bounds->low[k], bounds->high[k]);
    }
}

static double end_ahead(const Bounds *bounds, size_t k, double way) {
    return way > 0 ? bounds->high[k] : bounds->low[k];
}

static double room_of(const Bounds *bounds, size_t k, double value, double way) {
    return way == 0 ? INFINITY : (end_ahead(bounds, k, way) - value) / way;
}

double bounds_room(const Bounds *bounds, const double *point, const double *direction) {
    double room = INFINITY;
    for (size_t k = 0; k < bounds->size; k++) {
        room = fmin(room, room_of(bounds, k, point[k], direction[k]));
    }
    return room;
}

void bounds_move(const Bounds *bounds, double *point, double distance, const double *direction,
                 size_t size) {
    if (!bounds->low) {
        vector_add(point, distance, direction, size);
        return;
    }
    for (size_t k = 0; k < size; k++) {
        const bool arrives = room_of(bounds, k, point[k], direction[k]) <= distance;
        point[k] =
            arrives ? end_ahead(bounds, k, direction[k]) : point[k] + distance * direction[k];
    }
    bounds_project(bounds, point);
}

void triangle_drop_columns(Matrix *triangle, const bool *held, size_t count) {
    g_auto(Matrix) rows = matrix_new(count, triangle->columns);
    rows.rows = 0;
    for (size_t i = 0; i < count; i++) {
        double *row = matrix_row(triangle, i);
        for (size_t k = i; k < count; k++) {
            row[k] = held[k] ? 0 : row[k];
        }
        if (held[i]) {
            vector_copy(matrix_row(&rows, rows.rows++), row, triangle->columns);
            vector_zero(row, triangle->columns);
        }
    }
    if (rows.rows > 0) {
        triangle_absorb(triangle, &rows);
    }
}

void triangle_hold_columns(Matrix *triangle, const bool *held, size_t count) {
    triangle_drop_columns(triangle, held, count);
    for (size_t k = 0; k < count; k++) {
        matrix_row(triangle, k)[k] += held[k];
    }
}

// The active-set method of Lawson and Hanson, with both ends as Stark and Parker have it.
typedef struct {
    Matrix triangle; // its last column is the residual, b - R step
    Bounds steps;
    double *step, *way;
    bool *held;
} BoundedSolver;

static void find_residual(BoundedSolver *solver, const double *target) {
    const size_t size = solver->steps.size;
    for (size_t i = 0; i < size; i++) {
        double *row = matrix_row(&solver->triangle, i);
        row[size] = target[i] - vector_dot(row + i, solver->step + i, size - i);
    }
}

// Frees each coordinate that the residual pulls inwards. Returns whether there is one.
static bool release(BoundedSolver *solver) {
    const size_t size = solver->steps.size;
    bool any = false;
    for (size_t k = 0; k < size; k++) {
        double pull = 0, gross = 0;
        for (size_t i = 0; solver->held[k] && i <= k; i++) {
            const double *row = matrix_row(&solver->triangle, i);
            pull += row[k] * row[size];
            gross += fabs(row[k] * row[size]);
        }
        if (fabs(pull) > LEAST_PULL * gross &&
            !bounds_block(&solver->steps, k, solver->step[k], pull)) {
            solver->held[k] = false;
            any = true;
        }
    }
    return any;
}

// Heads for the minimum over the free coordinates, and holds any that meets an end on the way.
// Returns the share of the way that it went.
static double advance(BoundedSolver *solver) {
    const size_t size = solver->steps.size;
    g_auto(Matrix) reduced = matrix_copy(&solver->triangle);
    triangle_hold_columns(&reduced, solver->held, size);
    for (size_t k = 0; k < size; k++) {
        solver->way[k] = matrix_row(&reduced, k)[size];
    }
    triangle_solve(&reduced, size, solver->way);
    const double share = fmin(1, bounds_room(&solver->steps, solver->step, solver->way));
    bounds_move(&solver->steps, solver->step, share, solver->way, size);
    for (size_t k = 0; k < size; k++) {
        solver->held[k] |= bounds_block(&solver->steps, k, solver->step[k], solver->way[k]);
    }
    return share;
}

void bounds_solve(const Bounds *bounds, const double *point, const Matrix *triangle, size_t size,
                  double *vector) {
    if (!bounds->low) {
        triangle_solve(triangle, size, vector);
        return;
    }
    g_auto(Matrix) vectors = matrix_new(2, size);
    g_auto(Matrix) own = matrix_corner(triangle, size, size);
    g_autofree bool *held = g_new0(bool, size);
    BoundedSolver solver = {matrix_corner(&own, size + 1, size + 1), bounds_new(size),
                            matrix_row(&vectors, 0), matrix_row(&vectors, 1), held};
    for (size_t k = 0; k < size; k++) {
        solver.steps.low[k] = bounds->low[k] - point[k];
        solver.steps.high[k] = bounds->high[k] - point[k];
        held[k] = bounds_block(bounds, k, point[k], 0);
    }
    find_residual(&solver, vector);
    release(&solver);
    // Rounding could otherwise free and hold one coordinate for ever.
    for (size_t round = 0; round < 10 + 5 * size; round++) {
        const bool has_arrived = advance(&solver) == 1;
        find_residual(&solver, vector);
        if (has_arrived && !release(&solver)) {
            break;
        }
    }
    vector_copy(vector, solver.step, size);
    matrix_clear(&solver.triangle);
    bounds_clear(&solver.steps);
}
