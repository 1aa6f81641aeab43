#include "firmware/emulator/emulator.h"

#include "firmware/emulator/emulated.h"

// A long table is sampled, for about this many operations in a pass.
enum { MOST_WORK = 2000000, FEWEST_SAMPLED = 2000 };

struct Emulator {
    Blueprint *blueprint;
    const Job *job;
    size_t count;
    double *exact_rows;
    float *rows;
    ravine_fit_state state;
    Routine *parts[PART_COUNT];
    double *b, *row, *out; // what the parts read and write
    uint64_t predictions;
};

static _Thread_local Emulator *current;

// A part reads no more of `b` and of the row than it is given.
static void run_part(PartCode part, const real *b, const float *row, real *out) {
    const bool of_statistics =
        part == PART_target || part == PART_start || (part == PART_model && LINEAR);
    const int given = of_statistics          ? STATISTICS
                      : part == PART_loss    ? 3
                      : part == PART_derived ? RAVINE_FIT_COEFFICIENTS + COMPUTED
                                             : DIMENSION;
    for (int j = 0; b && j < given; j++) {
        current->b[j] = b[j];
    }
    for (int c = 0; row && c < COLUMNS; c++) {
        current->row[c] = row[c];
    }
    // Once cancelled, it ends as a fit that is not finite does.
    const bool goes_on = !job_cancelled(current->job);
    routine_run(current->parts[part], true, current->out);
    for (size_t k = 0; k < emulated->parts[part]->len; k++) {
        out[k] = goes_on ? (real)current->out[k] : NAN;
    }
    current->predictions += part == PART_model;
}

static const double *place(Symbol symbol, void *data) {
    const Emulator *emulator = data;
    return blueprint_place(symbol, emulator->b, emulator->row);
}

static real *floats_of(GArray *table, real *old) {
    real *floats = g_renew(real, old, table->len + 1);
    for (size_t i = 0; i < table->len; i++) {
        floats[i] = (real)table_values(table)[i];
    }
    return floats;
}

#define LOAD_WHOLE(field, name, comment) name = blueprint->field;
#define LOAD_NUMBER(field, name, comment) name = (real)blueprint->field;
#define LOAD_TABLE(field, name, comment) name = floats_of(blueprint->field, name);
#define FREE_TABLE(field, name, comment) g_clear_pointer(&(name), g_free);

static void load(Emulator *emulator) {
    const Blueprint *blueprint = emulated = emulator->blueprint;
    current = emulator;
    EACH_CHOICE(LOAD_WHOLE)
    EACH_NUMBER(LOAD_NUMBER)
    EACH_TABLE(LOAD_TABLE)
    EACH_DESCENT_CHOICE(LOAD_WHOLE)
    EACH_DESCENT_COUNT(LOAD_WHOLE)
    EACH_DESCENT_NUMBER(LOAD_NUMBER)
    EACH_DESCENT_TABLE(LOAD_TABLE)
    RAVINE_FIT_COEFFICIENTS = (int)blueprint->problem->coefficient_count;
    RAVINE_FIT_STEPS = blueprint->steps;
    RAVINE_FIT_MOST_ROWS = (uint32_t)emulator->count;
    for (size_t i = 0; i < PART_COUNT; i++) {
        g_clear_pointer(&emulator->parts[i], routine_free);
        emulator->parts[i] = routine_new((const Expr *const *)blueprint->parts[i]->pdata,
                                         blueprint->parts[i]->len, place, emulator);
    }
}

static void take_rows(Emulator *emulator) {
    const Problem *problem = emulator->blueprint->problem;
    const size_t columns = (size_t)emulator->blueprint->columns, all = problem->task.design->rows;
    const size_t most = MIN(all, MAX(MOST_WORK / (problem->dimension + 10), FEWEST_SAMPLED));
    emulator->exact_rows = g_new(double, most *columns);
    emulator->rows = g_new(float, most *columns);
    for (size_t i = 0; i < most; i++) {
        if (!problem_holds_out(problem, i * all / most)) {
            const size_t at = emulator->count++ * columns;
            blueprint_row(emulator->blueprint, i * all / most, emulator->exact_rows + at);
            for (size_t c = at; c < at + columns; c++) {
                emulator->rows[c] = (float)emulator->exact_rows[c];
            }
        }
    }
}

Emulator *emulator_new(Blueprint *blueprint, const Job *job) {
    Emulator *emulator = g_new0(Emulator, 1);
    const size_t size = (size_t)blueprint->dimension;
    size_t outputs = 0;
    for (size_t i = 0; i < PART_COUNT; i++) {
        outputs = MAX(outputs, blueprint->parts[i]->len);
    }
    *emulator = (Emulator){
        .blueprint = blueprint,
        .job = job,
        .b = g_new0(double, blueprint->problem->coefficient_count +
                                (size_t)(blueprint->computed + blueprint->statistics) + 3),
        .row = g_new0(double, (size_t)blueprint->columns),
        .out = g_new0(double, outputs)};
    take_rows(emulator);
    emulator->state =
        (ravine_fit_state){.theta = g_new0(float, size),
                           .centre = g_new0(float, size + 1),
                           .scale = g_new0(float, size + 1),
                           .spread = g_new0(float, size + 1),
                           .whitening = g_new0(float, blueprint->whitening->len),
                           .statistics = g_new0(float, blueprint->statistic_values->len),
                           .newton = g_new0(float, emulator_newton_floats()),
                           .numbers = g_new0(float, emulator_newton_numbers(blueprint)),
                           .memory = g_new0(float, size *MOST_MEMORY),
                           .order = g_new0(uint32_t, emulator->count)};
    return emulator;
}

void emulator_free(Emulator *emulator) {
    const ravine_fit_state *s = &emulator->state;
    void *arrays[] = {
        s->theta,    s->centre,     s->scale,     s->spread, s->whitening,         s->statistics,
        s->newton,   s->numbers,    s->memory,    s->order,  emulator->exact_rows, emulator->rows,
        emulator->b, emulator->row, emulator->out};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_free(arrays[i]);
    }
    for (size_t i = 0; i < PART_COUNT; i++) {
        g_clear_pointer(&emulator->parts[i], routine_free);
    }
    EACH_TABLE(FREE_TABLE)
    EACH_DESCENT_TABLE(FREE_TABLE)
    g_free(emulator);
}

size_t emulator_rows(const Emulator *emulator) {
    return emulator->count;
}

static Rows rows_in(const Emulator *emulator) {
    return rows_of(emulator->rows, (uint32_t)emulator->count);
}

static void store(GArray *table, const float *values) {
    for (size_t i = 0; i < table->len; i++) {
        table_values(table)[i] = values[i];
    }
}

void emulator_measure(Emulator *emulator) {
    load(emulator);
    scale_and_start(&emulator->state, rows_in(emulator));
    if (FINDS_STATISTICS) {
        store(emulator->blueprint->statistic_values, emulator->state.statistics);
    }
    store(emulator->blueprint->centre, emulator->state.centre);
    store(emulator->blueprint->scale, emulator->state.scale);
    store(emulator->blueprint->spread, emulator->state.spread);
    store(emulator->blueprint->whitening, emulator->state.whitening);
}

// As intercept_shift, with no digits lost.
static double exact_shift(const ravine_fit_state *s, const double *b) {
    double shift = target_centre(s);
    for (int j = 1; CENTRES && j < DIMENSION; j++) {
        shift -= s->centre[j] * b[j];
    }
    return shift;
}

void emulator_weights(const Emulator *emulator, const double *b, double *weights) {
    for (int j = 0; j < DIMENSION; j++) {
        const double shift = j == 0 ? exact_shift(&emulator->state, b) : 0;
        weights[j] = (b[j] - shift) / scale_of(&emulator->state, j);
    }
}

DeviceFit emulator_run(Emulator *emulator, double *b) {
    ravine_fit_state *s = &emulator->state;
    const uint32_t count = (uint32_t)emulator->count;
    load(emulator);
    emulator->predictions = 0;
    scale_and_start(s, rows_in(emulator));
    const uint64_t measuring = emulator->predictions;
    const bool has_rule = emulator->blueprint->optimizer->rule;
    const int verdict = (has_rule ? descent_run : ravine_fit_run)(s, emulator->rows, count);
    const double passes = (double)(emulator->predictions - 2 * measuring) / count;
    real weights[DIMENSION];
    weights_of_theta(s, s->theta, weights);
    for (int j = 0; j < DIMENSION; j++) {
        b[j] = (double)weights[j] * scale_of(s, j);
    }
    b[0] += exact_shift(s, b);
    return (DeviceFit){(DeviceVerdict)verdict, has_rule ? (double)s->step : passes, passes};
}

double emulator_least_share(Emulator *emulator, size_t *coordinate) {
    ravine_fit_state *s = &emulator->state;
    load(emulator);
    scale_and_start(s, rows_in(emulator));
    real weights[DIMENSION];
    weights_of_theta(s, s->theta, weights);
    Newton newton;
    begin_newton(s, &newton, s->numbers);
    // A linear model's terms are judged at once, and a formula's where it ends.
    NewtonOutcome outcome = NEWTON_MOVED;
    for (int i = 0; outcome == NEWTON_MOVED && i < (LINEAR ? 1 : JUDGE_MOST_STEPS); i++) {
        outcome = iterate_newton(s, rows_in(emulator), &newton, weights, s->numbers);
    }
    const real *factor = NEWTON_FACTOR(s->numbers, DIMENSION);
    double least = INFINITY;
    for (int j = 0; j < DIMENSION; j++) {
        const double share = factor[DIAGONAL(j)] / newton_scale(DIMENSION, s->numbers, j);
        *coordinate = share < least ? (size_t)j : *coordinate;
        least = fmin(least, share);
    }
    return outcome == NEWTON_NOT_FINITE || outcome == NEWTON_DEGENERATE ? 0 : newton.share;
}

static double exact_residual(Emulator *emulator, const double *b, size_t row) {
    const size_t size = (size_t)DIMENSION;
    for (int j = 0; j < (LINEAR ? STATISTICS : DIMENSION); j++) {
        emulator->b[j] = LINEAR ? table_values(emulated->statistic_values)[j] : b[j];
    }
    vector_copy(emulator->row, emulator->exact_rows + row * (size_t)COLUMNS, (size_t)COLUMNS);
    routine_run(emulator->parts[PART_model], false, emulator->out);
    const double h = LINEAR ? vector_dot(emulator->out, b, size) : emulator->out[size];
    routine_run(emulator->parts[PART_target], false, emulator->out);
    return h - emulator->out[0];
}

Rounding emulator_rounding(Emulator *emulator, const double *b) {
    ravine_fit_state *s = &emulator->state;
    load(emulator);
    scaling_of_table(s);
    g_assert(DIMENSION > 0);
    double exact_weights[DIMENSION], squares = 0, errors = 0;
    real weights[DIMENSION], terms[DIMENSION + 1];
    emulator_weights(emulator, b, exact_weights);
    for (int j = 0; j < DIMENSION; j++) {
        weights[j] = (real)exact_weights[j];
    }
    place_theta(s, weights);
    weights_of_theta(s, s->theta, weights);
    for (size_t i = 0; i < emulator->count; i++) {
        const float *row = emulator->rows + i * (size_t)COLUMNS;
        const real rounded =
            predict_row(s, weights, row, terms) - (row_target(s, row) - target_centre(s));
        const double exact = exact_residual(emulator, b, i);
        squares += exact * exact / (double)emulator->count;
        errors += (rounded - exact) * (rounded - exact) / (double)emulator->count;
    }
    return (Rounding){sqrt(squares), sqrt(errors)};
}

void emulator_listed(Emulator *emulator, const double *b, bool in_float, double *coefficients) {
    load(emulator);
    vector_copy(emulator->b, b, (size_t)DIMENSION);
    routine_run(emulator->parts[PART_coefficients], in_float, coefficients);
}

size_t emulator_newton_floats(void) {
    return sizeof(Newton) / sizeof(float);
}

size_t emulator_newton_numbers(const Blueprint *blueprint) {
    const int size = blueprint->dimension;
    // Once Newton's method is done, a shape is judged in the same room.
    return (size_t)MAX(NEWTON_NUMBERS(size),
                       blueprint->shape_axes ? size + 2 * TRIANGLE(size + 1) : 0);
}
