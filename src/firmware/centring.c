// The powers of an input that lies far from zero, such as a year, are alike to more digits than a
// float has. Those of the input less its mean are not, and in a whole polynomial they make the same
// model.
#include "expr/routine.h"
#include "firmware/blueprint.h"

#include "base/random.h"

#include <math.h>

enum { POINTS = 500 };
static const double SAME = 1e-9;

typedef struct {
    const Blueprint *blueprint;
    double *shifts; // for each column
    double *row;
} Centring;

static const double *place(Symbol symbol, void *centring) {
    return blueprint_place(symbol, NULL, ((Centring *)centring)->row);
}

static const Expr *shifted(ExprPool *pool, Symbol symbol, void *data) {
    const Centring *centring = data;
    const double shift = *blueprint_place(symbol, NULL, centring->shifts);
    return expr_add(pool, expr_variable(pool, symbol), expr_number(pool, -shift));
}

// Each column's mean to six digits, where that is farther from zero than the column is wide.
static void find_means(Centring *centring, double *means) {
    const size_t rows = centring->blueprint->problem->task.design->rows;
    const size_t columns = (size_t)centring->blueprint->columns;
    g_autofree double *squares = g_new0(double, columns);
    for (size_t i = 0; i < POINTS; i++) {
        blueprint_row(centring->blueprint, i * rows / POINTS, centring->row);
        for (size_t c = 0; c < columns; c++) {
            means[c] += centring->row[c] / POINTS;
            squares[c] += centring->row[c] * centring->row[c] / POINTS;
        }
    }
    for (size_t c = 0; c < columns; c++) {
        const double unit = pow(10, floor(log10(fabs(means[c]))) - 5);
        means[c] =
            2 * means[c] * means[c] > squares[c] ? (float)(round(means[c] / unit) * unit) : 0;
    }
}

// The R of the terms beside the same terms with each input moved by `sign` times its shift. It is
// an identity that is sought, so the inputs are drawn from where their powers are far from alike.
static Matrix factor_terms(Centring *centring, Routine *terms, double sign) {
    const Blueprint *blueprint = centring->blueprint;
    const size_t size = (size_t)blueprint->dimension, count = POINTS + 2 * size;
    g_auto(Matrix) points = matrix_new(count, 2 * size);
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        blueprint_row(blueprint, i * blueprint->problem->task.design->rows / count, centring->row);
        for (int c = 0; c < blueprint->columns; c++) {
            const double drawn = centring->shifts[c] * (random_below(&random, 4001) / 1000.0 - 2);
            centring->row[c] = centring->shifts[c] != 0 ? drawn : centring->row[c];
        }
        routine_run(terms, false, matrix_row(&points, i));
        vector_add(centring->row, sign, centring->shifts, (size_t)blueprint->columns);
        routine_run(terms, false, matrix_row(&points, i) + size);
    }
    Matrix factor = matrix_new(2 * size, 2 * size);
    triangle_absorb(&factor, &points);
    return factor;
}

// Takes coefficients of the moved terms to those of the terms. Empty if there is no such map.
static Matrix find_map(Centring *centring, Routine *terms, double sign) {
    const size_t size = (size_t)centring->blueprint->dimension;
    g_auto(Matrix) factor = factor_terms(centring, terms, sign);
    g_auto(Matrix) columns = matrix_transposed(&factor);
    g_auto(Matrix) mixes = matrix_new(size, size);
    for (size_t j = 0; j < size; j++) {
        const double *column = matrix_row(&columns, size + j);
        const double slight = SAME * vector_norm(column, 2 * size);
        double *mix = matrix_row(&mixes, j);
        vector_copy(mix, column, size);
        triangle_solve(&factor, size, mix);
        if (!(vector_norm(column + size, size) <= slight) || !isfinite(vector_norm(mix, size))) {
            return (Matrix){0};
        }
        for (size_t k = 0; k < size; k++) {
            mix[k] =
                fabs(mix[k]) * vector_norm(matrix_row(&columns, k), size) > slight ? mix[k] : 0;
        }
    }
    return matrix_transposed(&mixes);
}

// Shifts each input with which the model stays the same, and which meets another or itself in a
// product. False if there is none.
static bool choose_shifts(Centring *centring, Routine *terms) {
    const size_t columns = (size_t)centring->blueprint->columns;
    g_autofree double *means = g_new0(double, columns);
    find_means(centring, means);
    for (size_t c = 0; c < columns; c++) {
        centring->shifts[c] = means[c];
        g_auto(Matrix) map = means[c] != 0 ? find_map(centring, terms, -1) : (Matrix){0};
        size_t mixed = 0;
        for (size_t k = 1; k < map.rows; k++) {
            for (size_t j = 0; j < map.columns; j++) {
                mixed += j != k && matrix_row(&map, k)[j] != 0;
            }
        }
        means[c] = mixed > 0 ? means[c] : 0;
        centring->shifts[c] = 0;
    }
    vector_copy(centring->shifts, means, columns);
    return vector_norm(means, columns) > 0;
}

static void rewrite(Blueprint *blueprint, Centring *centring, const Matrix *to_user) {
    ExprPool *pool = blueprint->pool;
    const size_t size = (size_t)blueprint->dimension;
    g_autofree double *start = g_memdup2(blueprint->start->data, size * sizeof(double));
    for (size_t k = 0; k < size; k++) {
        gpointer *term = &blueprint->parts[PART_model]->pdata[k];
        *term = (gpointer)expr_substitute(pool, *term, shifted, centring);
        const Expr *sum = expr_number(pool, 0);
        for (size_t j = 0; j < size; j++) {
            const double share = matrix_row(to_user, k)[j];
            const Expr *b = blueprint_element(blueprint, "b", j);
            sum = share == 0
                      ? sum
                      : expr_add(pool, sum, expr_multiply(pool, expr_number(pool, share), b));
        }
        blueprint->parts[PART_coefficients]->pdata[blueprint->problem->coefficient_of[k]] =
            (gpointer)sum;
        table_values(blueprint->start)[k] =
            vector_dot(matrix_row(&blueprint->to_fitted, k), start, size);
    }
}

bool blueprint_centre_inputs(Blueprint *blueprint) {
    // A penalty, a bound and an update rule's steps are all in terms of the terms as typed.
    if (!blueprint->intercept || blueprint->penalised || blueprint->bounded ||
        blueprint->optimizer->rule || blueprint->shape_axes) {
        return false;
    }
    g_autofree double *numbers = g_new0(double, 2 * (size_t)blueprint->columns);
    Centring centring = {blueprint, numbers, numbers + blueprint->columns};
    const GPtrArray *model = blueprint->parts[PART_model];
    Routine *terms = routine_new((const Expr *const *)model->pdata, model->len, place, &centring);
    g_auto(Matrix) to_user =
        choose_shifts(&centring, terms) ? find_map(&centring, terms, -1) : (Matrix){0};
    if (to_user.values) {
        blueprint->to_fitted = find_map(&centring, terms, 1);
    }
    routine_free(terms);
    if (blueprint->to_fitted.values) {
        rewrite(blueprint, &centring, &to_user);
    }
    return blueprint->to_fitted.values;
}
