// SPDX-License-Identifier: 0BSD
// Newton's method in a trust region, as in Levenberg and Marquardt's (after More, 1978), within
// bounds, and with a verdict of its own. It sees the cost only through `expand`.
#pragma once

#include "linalg/ldl.h"

typedef enum {
    NEWTON_CONVERGED,
    NEWTON_STUCK, // short of a minimum, with no lower point to be found
    NEWTON_NOT_FINITE,
    NEWTON_DEGENERATE,
    NEWTON_MOVED
} NewtonOutcome;

// The cost near a point. All but `cost` are for losses that are reweighted: see reweight.h.
typedef struct {
    real cost;
    real width;  // over which kinks are rounded off
    real blur;   // how much of the cost that may hide
    real height; // the size of the cost, were there no gross outliers
    real cap;    // the most that one row may add to the height
} Expansion;

typedef struct {
    int size;
    // Fills in the expansion, given its width and cap. Adds to the gradient and,
    // unless it is null, to the triangle of curvature.
    void (*expand)(void *data, const real *theta, Expansion *at, real *gradient, real *curvature);
    // The upper or lower bound of a coordinate, which may be infinite. Null if none has any.
    real (*bound)(void *data, int j, int upper);
    int quadratic; // the curvature is the same everywhere
    int linear;    // the model is, so parameters that depend on each other always will
    int reweights;
    int isotropic;    // the coordinates have one unit, so they are damped alike
    real damping;     // fixed, and every step is taken; or negative, to keep to a trust region
    real tolerance;   // it has converged when a step would gain less than this share of the cost
    real least_share; // of a parameter's curvature, that the others must leave to it alone
} NewtonProblem;

// All that it remembers, with NEWTON_NUMBERS more beside it.
typedef struct {
    Expansion at;
    real radius;   // of the trust region
    real damping;  // of the last step
    real share;    // the least that is left to a parameter alone
    real firmness; // the least pivot, as a share of the most curvature that it has had
    int expanded;  // `at`, the gradient and the curvature are those at theta
    int loose;     // the rows do not fix the parameters at theta
    int lingering; // steps in a row that had next to nothing to gain
} Newton;

#define NEWTON_NUMBERS(size) (5 * (size) + 2 * TRIANGLE(size))
#define NEWTON_GRADIENT(numbers, size) (numbers)
#define NEWTON_CURVATURE(numbers, size) ((numbers) + (size))
// A trial's gradient and curvature follow. Between trials, that curvature's room holds the factor.
#define NEWTON_TRIAL_GRADIENT(numbers, size) (NEWTON_CURVATURE(numbers, size) + TRIANGLE(size))
#define NEWTON_FACTOR(numbers, size) (NEWTON_TRIAL_GRADIENT(numbers, size) + (size))
#define NEWTON_SCALE(numbers, size) (NEWTON_FACTOR(numbers, size) + TRIANGLE(size))
#define NEWTON_STEP(numbers, size) (NEWTON_SCALE(numbers, size) + (size))
#define NEWTON_TRIAL(numbers, size) (NEWTON_STEP(numbers, size) + (size))

enum { NEWTON_MOST_TRIES = 60, NEWTON_MOST_LINGERING = 8 };

// `width` is the size of a large residual.
static inline void newton_begin(Newton *newton, real *numbers, int size, real width) {
    newton->at.width = width;
    newton->at.height = newton->at.cap = newton->radius = (real)INFINITY;
    newton->damping = newton->firmness = 0;
    newton->expanded = newton->loose = newton->lingering = 0;
    for (int j = 0; j < size; j++) {
        NEWTON_SCALE(numbers, size)[j] = 0;
    }
}

// Fills `sums` with the gradient, then the curvature if that is wanted. False if not finite.
static inline int newton_expand(const NewtonProblem *p, void *data, const real *theta,
                                Expansion *at, real *sums, int with_curvature) {
    const int count = p->size + (with_curvature ? TRIANGLE(p->size) : 0);
    for (int i = 0; i < count; i++) {
        sums[i] = 0;
    }
    at->cost = at->blur = at->height = 0;
    p->expand(data, theta, at, sums, with_curvature ? sums + p->size : 0);
    int finite = real_is_finite(at->cost);
    for (int i = 0; i < count; i++) {
        finite = finite && real_is_finite(sums[i]);
    }
    at->height = p->reweights ? at->height : real_abs(at->cost);
    return finite;
}

// The most curvature that a coordinate has had, which damping multiplies.
static inline real newton_scale(int size, const real *numbers, int j) {
    return NEWTON_SCALE(numbers, size)[j] > 0 ? NEWTON_SCALE(numbers, size)[j] : 1;
}

// The slope of the quadratic model along coordinate j, at the end of the step.
static inline real newton_slope_after(int size, const real *numbers, int j) {
    const real *curvature = NEWTON_CURVATURE(numbers, size), *step = NEWTON_STEP(numbers, size);
    real slope = NEWTON_GRADIENT(numbers, size)[j];
    for (int k = 0; k < size; k++) {
        slope += curvature[k < j ? TRIANGLE(j) + k : TRIANGLE(k) + j] * step[k];
    }
    return slope;
}

// Factors the damped curvature, with no room to move for the coordinates that `held` marks.
// Returns the least share, or 0 if the matrix needs more damping.
static inline real newton_factor(const NewtonProblem *p, real *numbers, real damping,
                                 const real *held) {
    const real *curvature = NEWTON_CURVATURE(numbers, p->size);
    real *factor = NEWTON_FACTOR(numbers, p->size), least = 1;
    for (int j = 0, i = 0; j < p->size; j++) {
        for (int k = 0; k <= j; k++, i++) {
            factor[i] = curvature[i];
        }
        const real whole = factor[i - 1] += damping * newton_scale(p->size, numbers, j);
        const real pivot = ldl_factor_row(factor, j);
        // With no damping at all, the step goes to a saddle as gladly as to a minimum.
        const real firm = p->damping == 0 ? real_abs(pivot) : pivot;
        if (p->bound && held[j] != 0) {
            factor[i - 1] = (real)INFINITY;
        } else if (firm > 2 * REAL_EPSILON * real_abs(whole)) {
            least = real_min(least, firm / real_abs(whole));
        } else {
            return 0;
        }
    }
    return least;
}

// Finds the step to the model's lowest point. Where it meets a bound, that coordinate is held and
// the others go on. Returns as newton_factor does.
static inline real newton_solve(const NewtonProblem *p, void *data, const real *theta,
                                real *numbers, real damping) {
    const int size = p->size;
    const real *gradient = NEWTON_GRADIENT(numbers, size), *factor = NEWTON_FACTOR(numbers, size);
    real *step = NEWTON_STEP(numbers, size), *held = NEWTON_TRIAL(numbers, size);
    real *move = NEWTON_TRIAL_GRADIENT(numbers, size);
    for (int j = 0; j < size; j++) {
        step[j] = 0;
        move[j] = -gradient[j];
        if (p->bound) {
            held[j] = (real)(theta[j] == p->bound(data, j, gradient[j] < 0));
        }
    }
    for (;;) {
        const real share = newton_factor(p, numbers, damping, held);
        if (share == 0) {
            return 0;
        }
        ldl_forward(factor, size, move);
        for (int j = 0; j < size; j++) {
            move[j] /= factor[DIAGONAL(j)];
        }
        ldl_backward(factor, size, move);
        real reach = 1;
        int stopped = -1;
        for (int j = 0; p->bound && j < size; j++) {
            const real room = p->bound(data, j, move[j] > 0) - theta[j] - step[j];
            if (move[j] != 0 && room / move[j] < reach) {
                reach = real_max(real_of(0), room / move[j]);
                stopped = j;
            }
        }
        for (int j = 0; j < size; j++) {
            step[j] += reach * move[j];
        }
        if (stopped < 0) {
            return share;
        }
        // A little past the bound, so that rounding cannot leave it just inside.
        step[stopped] *= 1 + 4 * REAL_EPSILON;
        held[stopped] = 1;
        for (int j = 0; j < size; j++) {
            move[j] = -newton_slope_after(size, numbers, j) -
                      damping * newton_scale(size, numbers, j) * step[j];
        }
    }
}

// Finds the step with the least damping, from that given, that keeps a formula's within the radius.
// Returns its length, measured by newton_scale.
static inline real newton_find_step(const NewtonProblem *p, void *data, Newton *newton,
                                    const real *theta, real *numbers, real radius) {
    const int size = p->size;
    const real *step = NEWTON_STEP(numbers, size), *factor = NEWTON_FACTOR(numbers, size);
    real *pull = NEWTON_TRIAL_GRADIENT(numbers, size), length = 0;
    for (int tries = 0; tries < NEWTON_MOST_TRIES; tries++) {
        newton->share = newton_solve(p, data, theta, numbers, newton->damping);
        if (newton->share == 0) {
            newton->damping = 4 * (newton->damping + REAL_EPSILON);
            continue;
        }
        real squares = 0, shrinking = 0, steepness = 0;
        for (int j = 0; j < size; j++) {
            pull[j] = newton_scale(size, numbers, j) * step[j];
            squares += pull[j] * step[j];
            if (p->bound) {
                const real slope = NEWTON_GRADIENT(numbers, size)[j];
                steepness += slope / newton_scale(size, numbers, j) * slope;
            }
        }
        length = real_sqrt(squares);
        if (p->linear || !(length > real_of(1.1) * radius)) {
            break;
        }
        // Newton's method again, now on 1/length as a function of the damping.
        ldl_forward(factor, size, pull);
        for (int j = 0; j < size; j++) {
            shrinking += pull[j] / factor[DIAGONAL(j)] * pull[j];
        }
        real more = (length / radius - 1) * (squares / shrinking);
        if (p->bound) {
            // That takes a coordinate on its bound to stay there, and so may ask for far too much.
            more = real_min(more, real_max(newton->damping, real_sqrt(steepness) / radius / 64));
        }
        newton->damping += more;
    }
    return length;
}

// How far the cost would fall over the step, by the quadratic model.
static inline real newton_gain(int size, const real *numbers) {
    const real *curvature = NEWTON_CURVATURE(numbers, size), *step = NEWTON_STEP(numbers, size);
    real gain = 0;
    for (int j = 0; j < size; j++) {
        real slope = NEWTON_GRADIENT(numbers, size)[j];
        for (int k = 0; k < j; k++) {
            slope += *curvature++ * step[k];
        }
        gain -= step[j] * (slope + *curvature++ * step[j] / 2);
    }
    return gain;
}

// `to` may be `from`.
static inline void newton_move(const NewtonProblem *p, void *data, const real *from,
                               const real *step, real *to) {
    for (int j = 0; j < p->size; j++) {
        to[j] = from[j] + step[j];
        if (p->bound) {
            const real low = p->bound(data, j, 0), high = p->bound(data, j, 1);
            to[j] = real_min(high, real_max(low, to[j]));
        }
    }
}

// Tries ever shorter steps until one lowers the cost, and takes that.
// `rounding` is the gain that rounding the parameters would cause.
static inline int newton_descend(const NewtonProblem *p, void *data, Newton *newton, real *theta,
                                 real *numbers, real length, real rounding) {
    const int size = p->size;
    const real cost = real_abs(newton->at.cost);
    const real noise = 100 * REAL_EPSILON * cost + real_sqrt(cost) * real_sqrt(rounding);
    real *step = NEWTON_STEP(numbers, size);
    real *trial = NEWTON_TRIAL(numbers, size), *sums = NEWTON_TRIAL_GRADIENT(numbers, size);
    for (int tries = 0; tries < NEWTON_MOST_TRIES; tries++) {
        const int too_long = length > real_of(1.1) * newton->radius;
        if (too_long && p->linear) {
            // The direction is sound, and damping would spoil it where terms are alike.
            for (int j = 0; j < size; j++) {
                step[j] *= newton->radius / length;
            }
            length = newton->radius;
        } else if (too_long || p->damping > 0) {
            newton->damping = real_max(newton->damping, p->damping);
            length = newton_find_step(p, data, newton, theta, numbers, newton->radius);
        }
        const real gain = newton_gain(size, numbers);
        if (p->damping < 0 && !(gain > rounding / 64)) {
            return 0;
        }
        Expansion there = newton->at;
        newton_move(p, data, theta, step, trial);
        const int finite = newton_expand(p, data, trial, &there, sums, !p->quadratic);
        real fall = finite ? newton->at.cost - there.cost : -(real)INFINITY;
        if (real_abs(fall) < noise) {
            // The slopes at the two ends still tell what the costs cannot.
            fall = 0;
            for (int j = 0; j < size; j++) {
                fall -= step[j] * (NEWTON_GRADIENT(numbers, size)[j] + sums[j]) / 2;
            }
        }
        if (p->damping < 0) {
            newton->radius = fall < -cost          ? length / 10
                             : 4 * fall < gain     ? length / 2
                             : 4 * fall > 3 * gain ? 2 * length
                                                   : real_max(length, newton->radius);
        }
        if (p->damping >= 0 || fall > real_of(1e-4) * gain) {
            for (int i = 0; i < size + (p->quadratic ? 0 : TRIANGLE(size)); i++) {
                numbers[i] = sums[i];
            }
            for (int j = 0; j < size; j++) {
                theta[j] = trial[j];
            }
            newton->at = there;
            newton->expanded = finite;
            return 1;
        }
    }
    return 0;
}

// Brings the scale up to date, and returns the squared length of theta by the present curvature.
static inline real newton_rescale(const NewtonProblem *p, const real *theta, real *numbers) {
    const int size = p->size;
    real *scale = NEWTON_SCALE(numbers, size), squares = 0, most = 0;
    for (int j = 0; j < size; j++) {
        const real own = real_abs(NEWTON_CURVATURE(numbers, size)[DIAGONAL(j)]);
        scale[j] = real_max(scale[j], own);
        squares += own * theta[j] * theta[j];
        most = real_max(most, scale[j]);
    }
    for (int j = 0; p->isotropic && j < size; j++) {
        scale[j] = most;
    }
    return squares;
}

// Where parameters run away, the cost settles while its curvature melts. True if the last step
// halved the firmness.
static inline int newton_melts(int size, Newton *newton, const real *numbers) {
    const real before = newton->firmness;
    newton->firmness = 1;
    for (int j = 0; j < size; j++) {
        const real own = NEWTON_FACTOR(numbers, size)[DIAGONAL(j)] / newton_scale(size, numbers, j);
        newton->firmness = real_min(newton->firmness, own);
    }
    return 2 * newton->firmness < before;
}

// The verdict on a fit that has not settled. A formula's parameters may be running away along a
// valley, or have left it flat.
static inline NewtonOutcome newton_give_up(const Newton *newton, int linear) {
    return newton->loose || (!linear && newton->firmness < REAL_EPSILON) ? NEWTON_DEGENERATE
                                                                         : NEWTON_STUCK;
}

// Takes one step from theta, which must be within the bounds, or says why there is none to take.
static inline NewtonOutcome newton_iterate(const NewtonProblem *p, void *data, Newton *newton,
                                           real *theta, real *numbers) {
    const int size = p->size;
    for (;;) {
        const int first = !real_is_finite(newton->at.height);
        if (!newton->expanded && !newton_expand(p, data, theta, &newton->at, numbers, 1)) {
            return NEWTON_NOT_FINITE;
        }
        newton->expanded = 1;
        const real squares = newton_rescale(p, theta, numbers);
        if (first && !p->linear && !p->isotropic && p->damping < 0 && squares > 0) {
            newton->radius = real_sqrt(squares);
        }
        newton->damping = 0;
        const real length = newton_find_step(p, data, newton, theta, numbers, (real)INFINITY);
        const int melts = !p->quadratic && newton_melts(size, newton, numbers) && !p->reweights;
        // Reweighting makes some rows count for far more than others, which says nothing of a
        // linear model's terms.
        newton->loose = p->least_share > 0 && (first || !p->linear || !p->reweights) &&
                        (newton->damping > 0 || newton->share < p->least_share);
        if (p->linear && (first ? newton->loose : melts && newton->firmness < REAL_EPSILON)) {
            return NEWTON_DEGENERATE;
        }

        const real rounding = 4 * REAL_EPSILON * REAL_EPSILON * squares;
        const real slight = p->tolerance * newton->at.height + rounding;
        const real gain = real_abs(newton_gain(size, numbers));
        const real blur = p->reweights ? newton->at.blur : 0, little = real_max(blur, slight);
        newton->lingering = gain <= little ? newton->lingering + 1 : 0;
        const int lingers = newton->lingering > NEWTON_MOST_LINGERING;
        // A row that must leave a kink does so slowly at first, and gains little until it has.
        const int settled = lingers || ((p->reweights ? 100 * gain : gain) <= little && !melts);
        // Its last step is tried like any other, since a kink may lie across it.
        const int tries = !settled || (p->reweights && blur <= slight);
        if (tries && newton_descend(p, data, newton, theta, numbers, length, rounding) &&
            !settled) {
            return NEWTON_MOVED;
        }
        if (blur > slight) {
            newton->at.width /= 4;
            newton->radius = (real)INFINITY;
            newton->expanded = newton->lingering = 0;
            continue;
        }
        if (newton->loose || (melts && lingers)) {
            return NEWTON_DEGENERATE;
        }
        if (settled && !p->reweights) {
            // So short a step needs no trial, and doubles the digits.
            newton_move(p, data, theta, NEWTON_STEP(numbers, size), theta);
            newton->expanded = 0;
        }
        return gain <= 10 * slight ? NEWTON_CONVERGED : newton_give_up(newton, p->linear);
    }
}
