// A typed expression: a formula over rows, or a surface with none.
#include "linalg/matrix.h"
#include "model/kinds/kinds.h"

typedef struct {
    Machine *value, *gradient, *hessian;
    Matrix derivatives;
    const double **arguments;
    double **results; // the prediction, then the derivatives
} Machines;

static void begin(ModelPass *pass) {
    const Hypothesis *hypothesis = pass->hypothesis;
    const size_t count = hypothesis->coefficient_count;
    Machines *own = pass->own = g_new(Machines, 1);
    *own = (Machines){machine_new(hypothesis->value),
                      machine_new(hypothesis->gradient),
                      hypothesis->hessian ? machine_new(hypothesis->hessian) : NULL,
                      matrix_new(count, PROGRAM_BLOCK),
                      g_new(const double *, count + hypothesis->input_count),
                      g_new(double *, count + 1)};
    for (size_t j = 0; j < count; j++) {
        own->results[j + 1] = matrix_row(&own->derivatives, j);
    }
    pass->derivatives = (const double *const *)own->results + 1;
}

static void end(ModelPass *pass) {
    Machines *own = pass->own;
    machine_free(own->value);
    machine_free(own->gradient);
    g_clear_pointer(&own->hessian, machine_free);
    matrix_clear(&own->derivatives);
    g_free(own->arguments);
    g_free(own->results);
    g_free(own);
}

static void predict(ModelPass *pass, const double *coefficients, const double *const *inputs,
                    size_t count, double *outputs, bool differentiate) {
    const size_t coefficient_count = pass->hypothesis->coefficient_count;
    Machines *own = pass->own;
    for (size_t j = 0; j < coefficient_count; j++) {
        own->arguments[j] = &coefficients[j];
    }
    for (size_t k = 0; k < pass->hypothesis->input_count; k++) {
        own->arguments[coefficient_count + k] = inputs[k];
    }
    own->results[0] = outputs;
    machine_run(differentiate ? own->gradient : own->value, own->arguments, own->results, count);
}

static void surface_hessian(ModelPass *pass, const double *point, double *triangle) {
    double entries[3][MOST_LANES];
    machine_run(((Machines *)pass->own)->hessian, (const double *[]){point, point + 1},
                (double *[]){entries[0], entries[1], entries[2]}, 1);
    const size_t count = pass->hypothesis->coefficient_count;
    for (size_t i = 0; i < count * (count + 1) / 2; i++) {
        triangle[i] = entries[i][0];
    }
}

static void surface_points(ModelPass *pass, const double *points, size_t count, double *heights,
                           double *gradients) {
    const Machines *own = pass->own;
    machine_run(gradients ? own->gradient : own->value, (const double *[]){points, points + count},
                (double *[]){heights, gradients, gradients ? gradients + count : NULL}, count);
}

#define TYPED_FIELDS                                                                               \
    .work = 20, .begin = begin, .end = end, .predict = predict, .backward = backward_by_derivatives
static const ModelKind formula_kind = {TYPED_FIELDS};
static const ModelKind surface_kind = {TYPED_FIELDS, .hessian = surface_hessian,
                                       .predict_points = surface_points};

// The first `uniform_count` symbols have one value for a whole block.
static void compile(Hypothesis *hypothesis, ExprPool *pool, const Expr *value,
                    const Symbol *symbols, size_t uniform_count) {
    const size_t count = hypothesis->coefficient_count, all = count + hypothesis->input_count;
    g_autofree const Expr **outputs = g_new(const Expr *, count + 1);
    outputs[0] = value;
    for (size_t j = 0; j < count; j++) {
        outputs[j + 1] = expr_derivative(pool, value, symbols[j]);
    }
    hypothesis->value = program_compile(outputs, 1, symbols, all, uniform_count);
    hypothesis->gradient = program_compile(outputs, count + 1, symbols, all, uniform_count);
}

// A coefficient joins them unless its derivative holds one of them, or itself.
static bool *find_linear(ExprPool *pool, const Expr *formula, const Symbol *symbols, size_t count) {
    bool *is_linear = g_new0(bool, count);
    for (size_t j = 0; j < count; j++) {
        const Expr *slope = expr_derivative(pool, formula, symbols[j]);
        g_autoptr(GArray) used = expr_symbols(slope);
        is_linear[j] = slope != expr_number(pool, 0);
        for (size_t k = 0; k <= j; k++) {
            is_linear[j] &= !(is_linear[k] && symbols_contain(used, symbols[k]));
        }
    }
    return is_linear;
}

Hypothesis hypothesis_of_formula(ExprPool *pool, const Expr *formula, const Symbol *symbols,
                                 size_t coefficient_count, size_t input_count) {
    Hypothesis hypothesis = {&formula_kind, coefficient_count, input_count, .output_count = 1};
    compile(&hypothesis, pool, formula, symbols, coefficient_count);
    hypothesis.has_kinks = expr_has_branches(formula);
    hypothesis.guesser = guesser_new(formula, symbols, coefficient_count, input_count);
    hypothesis.is_linear = find_linear(pool, formula, symbols, coefficient_count);
    return hypothesis;
}

Hypothesis hypothesis_of_surface(ExprPool *pool, const Expr *height, const Symbol *axes,
                                 size_t count) {
    Hypothesis hypothesis = {&surface_kind, count, .output_count = 1};
    compile(&hypothesis, pool, height, axes, 0);
    const Expr *second[3];
    size_t entries = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j < count; j++) {
            second[entries++] =
                expr_derivative(pool, expr_derivative(pool, height, axes[i]), axes[j]);
        }
    }
    hypothesis.hessian = program_compile(second, entries, axes, count, 0);
    return hypothesis;
}
