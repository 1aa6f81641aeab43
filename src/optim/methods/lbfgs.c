#include "optim/methods/lbfgs.h"

#include <math.h>

enum { PAIRS = LBFGS_PAIRS, MOST_TRIES = 40 };
// Wolfe's conditions: the cost falls by some of what the slope promised, and the slope eases.
static const double ENOUGH_FALL = 1e-4, ENOUGH_EASING = 0.9;

// The memory is a first row that counts the pairs, then these rows.
enum { DIRECTION = 1, TRIAL, TRIAL_GRADIENT, FIRST_PAIR };

static double *row_of(const Lbfgs *lbfgs, size_t row) {
    return lbfgs->memory + row * lbfgs->whitening->stride;
}

// A past change of theta. That of the gradient is the row after it.
static size_t pair_row(size_t pair) {
    return FIRST_PAIR + 2 * (pair % PAIRS);
}

void lbfgs_forget(const Lbfgs *lbfgs) {
    lbfgs->memory[0] = 0;
}

// The coordinates in which a direction is sought.
typedef struct {
    const bool *held;        // those that stay at their bounds; or NULL
    const Matrix *whitening; // of the others
} Subspace;

static void zero_held(Subspace space, double *vector) {
    for (size_t k = 0; space.held && k < space.whitening->rows; k++) {
        vector[k] = space.held[k] ? 0 : vector[k];
    }
}

// A pair tells of the curvature in a subspace only if its move lies there.
static bool lies_in(Subspace space, const double *move) {
    for (size_t k = 0; space.held && k < space.whitening->rows; k++) {
        if (space.held[k] && move[k] != 0) {
            return false;
        }
    }
    return true;
}

// Nocedal's two loops, around the whitening scaled to agree with the newest pair. Returns whether
// it had any pair to go by.
static bool find_direction(const Lbfgs *lbfgs, Subspace space, const double *gradient,
                           double *direction) {
    const size_t size = lbfgs->whitening->rows, pairs = (size_t)lbfgs->memory[0];
    const size_t oldest = pairs > PAIRS ? pairs - PAIRS : 0;
    double shares[PAIRS] = {0}, curvatures[PAIRS] = {0}, scale = 1;
    bool has_pair = false;
    vector_zero(direction, size);
    vector_add(direction, -1, gradient, size);
    for (size_t i = pairs; i-- > oldest;) {
        const double *move = row_of(lbfgs, pair_row(i)), *change = row_of(lbfgs, pair_row(i) + 1);
        if (!lies_in(space, move)) {
            continue;
        }
        curvatures[i % PAIRS] = vector_dot(move, change, size);
        shares[i % PAIRS] = vector_dot(move, direction, size) / curvatures[i % PAIRS];
        vector_add(direction, -shares[i % PAIRS], change, size);
        if (!has_pair) {
            has_pair = true;
            double *whitened = row_of(lbfgs, TRIAL);
            vector_copy(whitened, change, size);
            zero_held(space, whitened);
            triangle_solve_transposed(space.whitening, size, whitened);
            scale = curvatures[i % PAIRS] / vector_dot(whitened, whitened, size);
        }
    }
    zero_held(space, direction);
    triangle_solve_transposed(space.whitening, size, direction);
    if (!has_pair && lbfgs->whitening_is_guess) {
        scale = fmin(1, 0.5 / vector_norm(direction, size));
    }
    triangle_solve(space.whitening, size, direction);
    for (size_t k = 0; k < size; k++) {
        direction[k] *= scale;
    }
    for (size_t i = oldest; i < pairs; i++) {
        const double *move = row_of(lbfgs, pair_row(i)), *change = row_of(lbfgs, pair_row(i) + 1);
        if (lies_in(space, move)) {
            const double share = vector_dot(change, direction, size) / curvatures[i % PAIRS];
            vector_add(direction, shares[i % PAIRS] - share, move, size);
        }
    }
    return has_pair;
}

// Holds each coordinate that a bound keeps from moving this way. Returns whether one is newly held.
static bool hold_blocked(const Lbfgs *lbfgs, const double *theta, const double *way, bool *held) {
    bool any = false;
    for (size_t k = 0; k < lbfgs->bounds->size; k++) {
        const bool blocked = bounds_block(lbfgs->bounds, k, theta[k], way[k]);
        any |= blocked && !held[k];
        held[k] |= blocked;
    }
    return any;
}

// With nothing but the whitening to go by, it is to that model's lowest point within the bounds.
static void find_direction_within_bounds(const Lbfgs *lbfgs, const double *theta,
                                         const double *gradient, double *direction) {
    const size_t size = lbfgs->whitening->rows;
    g_autofree bool *held = g_new0(bool, size);
    g_auto(Doubles) downhill = doubles_new(size);
    vector_add(downhill, -1, gradient, size);
    hold_blocked(lbfgs, theta, downhill, held);
    bool has_pair = false;
    do {
        g_auto(Matrix) whitening = matrix_copy(lbfgs->whitening);
        triangle_hold_columns(&whitening, held, size);
        has_pair = find_direction(lbfgs, (Subspace){held, &whitening}, gradient, direction);
    } while (has_pair && hold_blocked(lbfgs, theta, direction, held));
    if (!has_pair && !lbfgs->whitening_is_guess) {
        vector_copy(direction, downhill, size);
        triangle_solve_transposed(lbfgs->whitening, size, direction);
        bounds_solve(lbfgs->bounds, theta, lbfgs->whitening, size, direction);
    }
}

typedef struct {
    double distance, cost, slope;
} LinePoint;

static LinePoint try_distance(const Lbfgs *lbfgs, const double *theta, double distance) {
    const size_t size = lbfgs->whitening->rows;
    double *trial = row_of(lbfgs, TRIAL), *gradient = row_of(lbfgs, TRIAL_GRADIENT);
    vector_copy(trial, theta, size);
    bounds_move(lbfgs->bounds, trial, distance, row_of(lbfgs, DIRECTION), size);
    const double cost = lbfgs->cost(lbfgs->data, trial, gradient);
    return (LinePoint){distance, cost, vector_dot(gradient, row_of(lbfgs, DIRECTION), size)};
}

// Where a parabola through the near point and the far one is lowest, kept well between them.
static double next_distance(LinePoint near, LinePoint far) {
    if (isinf(far.distance)) {
        return 4 * near.distance;
    }
    const double gap = far.distance - near.distance, promised = -near.slope * gap;
    const double share = promised / (2 * (far.cost - near.cost + promised));
    return near.distance + gap * (share > 0.1 ? fmin(share, 0.7) : 0.1);
}

// Leaves the point that it accepts in the trial rows.
static bool search_line(const Lbfgs *lbfgs, const double *theta, LinePoint start, double *cost) {
    LinePoint near = start, far = {INFINITY, NAN, NAN};
    const double room = bounds_room(lbfgs->bounds, theta, row_of(lbfgs, DIRECTION));
    double distance = fmin(1, room);
    for (int tries = 0; tries < MOST_TRIES && distance > 0;) {
        const LinePoint point = try_distance(lbfgs, theta, distance);
        // Under a cost such as cosh(r), the first try may be too far by a hundred powers of ten.
        tries += isfinite(point.cost) || near.distance > 0;
        // Where the fall is lost in rounding, the slope tells whether it overshot.
        const bool level = fabs(point.cost - start.cost) <= 1e-15 * fabs(start.cost);
        const bool fell = level ? point.slope <= -ENOUGH_EASING * start.slope
                                : point.cost <= start.cost + ENOUGH_FALL * distance * start.slope;
        if (!fell || !isfinite(point.slope) || !isfinite(point.cost)) {
            far = point;
        } else if (point.slope >= ENOUGH_EASING * start.slope || distance == room) {
            *cost = point.cost;
            return true;
        } else {
            near = point;
        }
        distance = fmin(next_distance(near, far), room);
    }
    if (!(near.cost < start.cost)) {
        return false;
    }
    *cost = try_distance(lbfgs, theta, near.distance).cost;
    return true;
}

static void accept_trial(const Lbfgs *lbfgs, double *theta, double *gradient) {
    const size_t size = lbfgs->whitening->rows, row = pair_row((size_t)lbfgs->memory[0]);
    const double *trial = row_of(lbfgs, TRIAL), *trial_gradient = row_of(lbfgs, TRIAL_GRADIENT);
    double curvature = 0;
    for (size_t k = 0; k < size; k++) {
        curvature += (trial[k] - theta[k]) * (trial_gradient[k] - gradient[k]);
    }
    for (size_t k = 0; k < size && curvature > 0; k++) {
        row_of(lbfgs, row)[k] = trial[k] - theta[k];
        row_of(lbfgs, row + 1)[k] = trial_gradient[k] - gradient[k];
    }
    lbfgs->memory[0] += curvature > 0;
    vector_copy(theta, trial, size);
    vector_copy(gradient, trial_gradient, size);
}

static bool try_step(const Lbfgs *lbfgs, double *theta, double *cost, double *gradient) {
    double *direction = row_of(lbfgs, DIRECTION);
    if (lbfgs->bounds->low) {
        find_direction_within_bounds(lbfgs, theta, gradient, direction);
    } else {
        find_direction(lbfgs, (Subspace){NULL, lbfgs->whitening}, gradient, direction);
    }
    const LinePoint start = {0, *cost, vector_dot(gradient, direction, lbfgs->whitening->rows)};
    if (!(start.slope < 0) || !search_line(lbfgs, theta, start, cost)) {
        return false;
    }
    accept_trial(lbfgs, theta, gradient);
    return true;
}

bool lbfgs_step(const Lbfgs *lbfgs, double *theta, double *cost, double *gradient) {
    if (try_step(lbfgs, theta, cost, gradient)) {
        return true;
    }
    const bool had_memory = lbfgs->memory[0] > 0;
    lbfgs_forget(lbfgs);
    return had_memory && try_step(lbfgs, theta, cost, gradient);
}
