// SPDX-License-Identifier: 0BSD
// A fit by an update rule, a batch at a time.
#pragma once

#include "base/random.h"
#include "firmware/device/verdict.h"
#include "optim/rules/factors.h"
#include "optim/rules/schedules.h"

// What order.h works on.
typedef struct {
    real warmup;
    int per_epoch;
    uint64_t origin_step, origin_rows, warmup_origin;
} Schedule;

typedef struct {
    uint64_t step, rows_seen, rows;
} Clock;

typedef struct {
    real clip;
    int bounds; // whether there are any
} Plan;

typedef struct {
    ravine_fit_state *state;
    real *theta, *gradient;
} Parameters;

static inline real schedule_decayed(const Schedule *schedule, real base, real decay, real t) {
    (void)schedule;
    return SCHEDULE(base, decay, t, SCHEDULE_LENGTH);
}

static inline void clip_gradient(real clip, Parameters p) {
    real squares = 0;
    for (int j = 0; j < DIMENSION; j++) {
        squares += p.gradient[j] * p.gradient[j];
    }
    const real factor = clip_factor(squares, clip);
    for (int j = 0; j < DIMENSION; j++) {
        p.gradient[j] *= factor;
    }
}

static inline void rule_apply(const Plan *plan, StepFactors *k, Parameters p, void *counters) {
    (void)plan, (void)counters;
    real *memory = p.state->memory;
    factors_advance(k, CORRECTS_BIAS);
    for (int j = 0; j < DIMENSION; j++, memory += MEMORY) {
        p.theta[j] = RULE(k, p.theta[j], p.gradient[j], memory);
    }
}

static inline void project(int bounds, Parameters p, real *point) {
    (void)bounds;
    for (int j = 0; j < DIMENSION; j++) {
        point[j] = within_bounds(p.state, j, point[j]);
    }
}

#include "optim/rules/order.h"

static inline uint32_t batch_size(const ravine_fit_state *s, uint32_t count) {
    const uint32_t low = count < BATCH_LOW ? count : BATCH_LOW;
    const uint32_t high = count < BATCH_HIGH ? count : BATCH_HIGH;
    return !BATCHES ? count : BATCH_VARIES ? random_batch_size(SEED, s->step, low, high) : low;
}

// A batch runs on into the next epoch, so none is short.
static inline uint32_t next_row(ravine_fit_state *s, uint32_t count) {
    if (s->rows != count) {
        s->rows = count;
        s->position = 0;
    }
    if (SHUFFLES && s->position == 0) {
        random_order(random_sequence(SEED, s->epoch), s->order, count);
    }
    const uint32_t row = SHUFFLES ? s->order[s->position] : s->position;
    if (++s->position == count) {
        s->position = 0;
        s->epoch++;
    }
    return row;
}

// By theta, of the cost that the optimizer sees in the next `size` rows. False if not finite.
static inline int find_gradient(ravine_fit_state *s, const real *theta, const float *rows,
                                uint32_t count, uint32_t size, real *gradient) {
    real weights[DIMENSION];
    uint32_t taken = 0;
    int finite = 1;
    weights_of_theta(s, theta, weights);
    for (int j = 0; j < DIMENSION; j++) {
        gradient[j] = 0;
    }
    for (uint32_t i = 0; taken < size && i < count; i++) {
        const float *row = rows_of(rows, BATCHES ? next_row(s, count) : i).end;
        finite = finite && rows_are_sound(rows_of(row, 1));
        taken += row_weight(row) > 0;
        add_row(s, weights, row, 0, gradient, 0);
    }
    const real mass = WEIGHTED ? (real)taken * s->mean_weight : (real)taken;
    add_penalties(s, weights,
                  AVERAGES  ? mass
                  : BATCHES ? (real)taken / (real)count
                            : 1,
                  0, gradient, 0);
    const real unit = whole_power(scale_of(s, DIMENSION), (real)LOSS_DEGREE);
    for (int j = 0; j < DIMENSION; j++) {
        gradient[j] = (AVERAGES ? gradient[j] / mass : gradient[j]) / unit;
        finite = finite && real_is_finite(gradient[j]);
    }
    if (WHITENS) {
        ldl_forward(s->whitening, DIMENSION, gradient);
        for (int j = 0; j < DIMENSION; j++) {
            gradient[j] /= s->whitening[DIAGONAL(j)];
        }
    }
    return finite && taken > 0;
}

// `lr auto` may have changed the rate as the run went on.
static inline real base_rate(uint64_t step) {
    int last = RATE_COUNT - 1;
    while (last > 0 && RATE_STEPS[last] > (real)step) {
        last--;
    }
    return RATES[last];
}

void ravine_fit_init(ravine_fit_state *state, const float *rows, uint32_t count) {
    scale_and_start(state, rows_of(rows, count));
    for (int i = 0; i < DIMENSION * MEMORY; i++) {
        state->memory[i] = 0;
    }
    state->step = state->rows_seen = state->origin_step = state->origin_rows = state->epoch = 0;
    state->rows = state->position = 0;
    const uint32_t kept = WEIGHTED ? rows_count(rows_of(rows, count)) : 0;
    state->mean_weight = kept > 0 ? rows_mass(rows_of(rows, count)) / (real)kept : MEAN_WEIGHT;
    state->beta1_product = state->beta2_product = 1;
}

void ravine_fit_init_fitted(ravine_fit_state *state) {
    ravine_fit_init(state, 0, 0);
    place_fitted(state);
}

int ravine_fit_step(ravine_fit_state *state, const float *rows, uint32_t count) {
    if (count == 0 || (SHUFFLES && count > RAVINE_FIT_MOST_ROWS)) {
        return 0;
    }
    const uint32_t size = batch_size(state, count);
    const Plan plan = {CLIP, BOUNDED};
    Schedule schedule = {WARMUP, PER_EPOCH, state->origin_step, state->origin_rows, 0};
    Clock clock = {state->step, state->rows_seen, count};
    const real rate = schedule_rate(&schedule, base_rate(clock.step), DECAY, clock);
    const real steps = (real)clock.step;
    StepFactors k = {rate,
                     MOMENTUM,
                     RHO,
                     BETA1,
                     BETA2,
                     EPS,
                     WEIGHT_DECAY,
                     AVERAGE_FROM,
                     steps,
                     steps,
                     state->beta1_product,
                     state->beta2_product,
                     0,
                     0};
    real probe[DIMENSION], gradient[DIMENSION], *memory = state->memory;
    for (int j = 0; j < DIMENSION; j++, memory += MEMORY) {
        probe[j] = within_bounds(state, j, PROBE(&k, state->theta[j], memory));
    }
    if (!find_gradient(state, probe, rows, count, size, gradient)) {
        return 0;
    }
    const Parameters parameters = {state, state->theta, gradient};
    rule_update(&plan, &k, parameters, 0);
    clock_advance(&clock, &schedule, size);
    state->step = clock.step;
    state->rows_seen = clock.rows_seen;
    state->origin_step = schedule.origin_step;
    state->origin_rows = schedule.origin_rows;
    state->beta1_product = k.beta1_product;
    state->beta2_product = k.beta2_product;
    return 1;
}

int ravine_fit_run(ravine_fit_state *state, const float *rows, uint32_t count) {
    const Rows all = rows_of(rows, count);
    ravine_fit_init(state, rows, count);
    if (!rows_are_sound(all)) {
        return RAVINE_FIT_DIVERGED;
    }
    if (SHUFFLES && count > RAVINE_FIT_MOST_ROWS) {
        return RAVINE_FIT_BUDGET;
    }
    const real first_cost = cost_at_theta(state, all);
    int verdict = judge(state, all, first_cost);
    while (verdict == RAVINE_FIT_BUDGET && state->step < RAVINE_FIT_STEPS) {
        for (uint32_t i = 0; i < JUDGED_EVERY && state->step < RAVINE_FIT_STEPS; i++) {
            if (!ravine_fit_step(state, rows, count)) {
                return RAVINE_FIT_DIVERGED;
            }
        }
        verdict = judge(state, all, first_cost);
    }
    real sums[SHAPE_AXES ? 2 * TRIANGLE(DIMENSION + 1) : 1];
    return SHAPE_AXES ? judge_shape(state, verdict, all, rows_count(all), sums, 0) : verdict;
}
