// All that is particular to one exported file. The rest of it is the source in device/, which reads
// these choices, numbers, tables and parts by the names in capitals. Private to src/firmware.
#pragma once

#include "expr/expr.h"
#include "model/derived.h"
#include "optim/schedule.h"
#include "run/run.h"

// clang-format off
#define EACH_CHOICE(ROW) \
    ROW(columns, COLUMNS, "in a row") \
    ROW(dimension, DIMENSION, "coefficients that are fitted") \
    ROW(linear, LINEAR, "the model is a sum of terms") \
    ROW(intercept, INTERCEPT, "and the first is 1") \
    ROW(has_start, HAS_START, "the fit begins at START, not at the target's centre") \
    ROW(weighted, WEIGHTED, "rows have weights, or may be left out") \
    ROW(bounded, BOUNDED, "coefficients have bounds") \
    ROW(statistics, STATISTICS, "of the rows, that the start or a shape needs") \
    ROW(orders_samples, ORDERS_SAMPLES, "one is a median, a least or a greatest") \
    ROW(shape_axes, SHAPE_AXES, "of a shape; 0 for any other model") \
    ROW(computed, COMPUTED, "derived values that a shape gives") \
    ROW(centres, CENTRES, "terms are centred") \
    ROW(centres_target, CENTRES_TARGET, "the target is") \
    ROW(scales, SCALES, "terms are scaled") \
    ROW(measures, MEASURES, "their spreads are measured in the rows") \
    ROW(rescales, RESCALES, "and give the scales") \
    ROW(ranges, RANGES, "or their ranges do") \
    ROW(whitens, WHITENS, "terms are whitened") \
    ROW(typed, TYPED, "the loss is loss_part") \
    ROW(loss_degree, LOSS_DEGREE, "its unit is the target's to this power") \
    ROW(averages, AVERAGES, "it is the mean over the rows, not the sum") \
    ROW(penalised, PENALISED, "L1 or L2 is above 0") \
    ROW(quadratic, QUADRATIC, "the curvature is the same everywhere") \
    ROW(curvature_is_sums, CURVATURE_IS_SUMS, "and is the sums of the terms' products") \
    ROW(reweights, REWEIGHTS, "the cost may be straight in places") \
    ROW(rounds, ROUNDS, "and its kinks may be rounded off")
#define EACH_NUMBER(ROW) \
    ROW(loss_option, LOSS_OPTION, "delta or tau") \
    ROW(l1, L1, "penalty") \
    ROW(l2, L2, "penalty") \
    ROW(ridge, RIDGE, "keeps whitening finite") \
    ROW(damping, DAMPING, "negative where it adapts") \
    ROW(least_share, LEAST_SHARE, "of a term that the others must not make up")
#define EACH_TABLE(ROW) \
    ROW(centre, CENTRE, "The scaling of the data that ravine saw: each term's, then the target's") \
    ROW(scale, SCALE, NULL) \
    ROW(spread, SPREAD, NULL) \
    ROW(whitening, WHITENING, NULL) \
    ROW(statistic_kinds, STATISTIC_KINDS, "Each statistic's kind, and its value in that data") \
    ROW(statistic_values, STATISTIC_VALUES, NULL) \
    ROW(quality, QUALITY, "A shape's spread and coverage in that data") \
    ROW(start, START, "The coefficients at the start, unless start_part gives them") \
    ROW(lower_bounds, LOWER_BOUNDS, "Each coefficient's bounds") \
    ROW(upper_bounds, UPPER_BOUNDS, NULL) \
    ROW(fitted, FITTED, "The weights that ravine's run had reached")

// Of an update rule alone.
#define EACH_DESCENT_CHOICE(ROW) \
    ROW(memory, MEMORY, "numbers that the rule keeps for each parameter") \
    ROW(corrects_bias, CORRECTS_BIAS, "of averages that begin at zero") \
    ROW(batches, BATCHES, "a step takes only some of the rows") \
    ROW(batch_varies, BATCH_VARIES, "how many is drawn at random") \
    ROW(shuffles, SHUFFLES, "they are shuffled for each epoch") \
    ROW(per_epoch, PER_EPOCH, "the schedule counts epochs, not steps") \
    ROW(rate_count, RATE_COUNT, "in RATES")
#define EACH_DESCENT_COUNT(ROW) \
    ROW(batch_low, BATCH_LOW, "rows in a step") \
    ROW(batch_high, BATCH_HIGH, "rows in a step") \
    ROW(judged_every, JUDGED_EVERY, "steps between two verdicts")
#define EACH_DESCENT_NUMBER(ROW) \
    ROW(momentum, MOMENTUM, NULL) ROW(rho, RHO, NULL) ROW(beta1, BETA1, NULL) \
    ROW(beta2, BETA2, NULL) ROW(eps, EPS, NULL) ROW(weight_decay, WEIGHT_DECAY, NULL) \
    ROW(average_from, AVERAGE_FROM, NULL) ROW(clip, CLIP, NULL) ROW(decay, DECAY, NULL) \
    ROW(warmup, WARMUP, NULL) ROW(schedule_length, SCHEDULE_LENGTH, NULL) \
    ROW(mean_weight, MEAN_WEIGHT, "of the rows that ravine saw") \
    ROW(target_excess, TARGET_EXCESS, "over the lowest cost, within which it has converged")
#define EACH_DESCENT_TABLE(ROW) \
    ROW(rate_steps, RATE_STEPS, "From these steps on, the rate before any schedule is as below") \
    ROW(rates, RATES, NULL)

// Each becomes a function NAME_part(b, row, out).
#define EACH_PART(ROW) \
    ROW(model, "A formula's slopes by its coefficients b, then its value; else the terms") \
    ROW(target, "The target. For this and the terms, b holds any origin") \
    ROW(sample, "What each statistic is of") \
    ROW(start, "The coefficients at the start, from the statistics b, if they depend on any") \
    ROW(weight, "A row's weight") \
    ROW(loss, "A typed loss and its first two derivatives, where b holds r, h and y") \
    ROW(coefficients, "The coefficients as listed above, from those that are fitted") \
    ROW(derived, "The derived values, where b holds those coefficients and what a shape gives")
// clang-format on

#define PART_CODE(name, comment) PART_##name,
typedef enum { EACH_PART(PART_CODE) PART_COUNT } PartCode;

#define CHOICE_FIELD(field, name, comment) int field;
#define COUNT_FIELD(field, name, comment) uint32_t field;
#define NUMBER_FIELD(field, name, comment) double field;
#define TABLE_FIELD(field, name, comment) GArray *field;

// A column of the rows that the file takes.
typedef struct {
    const Column *column;
    GPtrArray *labels; // of text, each of which is given as its index; empty for numbers
} RowColumn;

typedef struct {
    const Problem *problem;
    const Clauses *clauses;
    GArray *row; // RowColumn
    Derived *derived;
    const Optimizer *optimizer; // newton, or one with a rule
    EACH_CHOICE(CHOICE_FIELD)
    EACH_NUMBER(NUMBER_FIELD)
    EACH_TABLE(TABLE_FIELD) // of double
    EACH_DESCENT_CHOICE(CHOICE_FIELD)
    EACH_DESCENT_COUNT(COUNT_FIELD)
    EACH_DESCENT_NUMBER(NUMBER_FIELD)
    EACH_DESCENT_TABLE(TABLE_FIELD)
    uint32_t steps; // the most in a whole fit
    uint64_t seed;
    ScheduleCode schedule;

    // A part's outputs, as Expr. Their variables are called b[0], b[1], ... and row[0], row[1], ...
    ExprPool *pool;
    GPtrArray *parts[PART_COUNT];
    // From the coefficients in use to those that are fitted, if inputs are centred; else empty.
    Matrix to_fitted;
    bool loses_digits; // its coefficients, as floats, do not give the fit that it predicts with
} Blueprint;

// With no more of the scaling than does not depend on the rows, and no update rule's fields.
Blueprint *blueprint_new(const Run *run, const Clauses *clauses, const Optimizer *optimizer);
void blueprint_free(Blueprint *blueprint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blueprint, blueprint_free)

// For blueprint_new.
void blueprint_add_clauses(Blueprint *blueprint, const Clauses *clauses);

// `kind` is a Statistic, and `value` is that in the loaded table. Returns the
// element of `b` that stands for it.
const Expr *blueprint_add_statistic(Blueprint *blueprint, int kind, const Expr *sample,
                                    double value);

// Fills in an update rule's fields, and `end` with theta where its run would end.
// `budget` is in steps, or NaN.
bool blueprint_add_descent(Blueprint *blueprint, const Run *run, double budget, double *end,
                           const Job *job, GError **error);

// Has it centre its inputs before it takes their powers and products. False, with nothing changed,
// if that would be another model.
bool blueprint_centre_inputs(Blueprint *blueprint);

// The variable for an element of `b` or `row`.
const Expr *blueprint_element(const Blueprint *blueprint, const char *array, size_t index);
// Where that variable's value is, given these two arrays.
const double *blueprint_place(Symbol symbol, const double *b, const double *row);

static inline RowColumn *blueprint_column(const Blueprint *blueprint, size_t index) {
    return &g_array_index(blueprint->row, RowColumn, index);
}

// A usable row of the loaded table, as the file takes it.
void blueprint_row(const Blueprint *blueprint, size_t row, double *columns);

// The coefficients that are fitted, at a theta of the problem.
void blueprint_fitted_at(const Blueprint *blueprint, const double *theta, double *b);

// Whether it can also fit with no rows kept.
static inline bool blueprint_sums(const Blueprint *blueprint) {
    return blueprint->problem->quadratic && !blueprint->penalised && !blueprint->bounded;
}

static inline double *table_values(GArray *table) {
    return (double *)(void *)table->data;
}
