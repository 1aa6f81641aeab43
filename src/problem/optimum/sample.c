#include "problem/optimum/sample.h"

#include "base/random.h"
#include "problem/evaluate/row_set.h"
#include "problem/optimum/baseline.h"
#include "problem/optimum/outliers.h"
#include "problem/optimum/quality.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { FEWEST_ROWS = 2000, ROWS_FOR_EACH_COEFFICIENT = 20, MOST_ORDERED = 8 };

// One from each of `count` stretches, so that no part of the table is left out.
static RowSet spread_rows(const Problem *whole, size_t count) {
    RowSet rows;
    if (!row_set_init(&rows, whole, count, NULL)) {
        g_error("out of memory");
    }
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        const size_t first = i * whole->rows / count, end = (i + 1) * whole->rows / count;
        row_set_copy_rows(&rows, i, &whole->training,
                          first + random_below(&random, (uint32_t)(end - first)), 1);
    }
    return rows;
}

void row_sample_init(RowSample *sample, const Problem *whole) {
    const size_t wanted = MAX(FEWEST_ROWS, ROWS_FOR_EACH_COEFFICIENT * whole->coefficient_count);
    const size_t rows = MIN(whole->rows, wanted), inputs = whole->hypothesis->input_count;
    const size_t ordered = MIN(inputs, (size_t)MOST_ORDERED);
    *sample = (RowSample){*whole,
                          ordered,
                          g_new(size_t, ordered * rows),
                          doubles_new(ordered),
                          doubles_new(rows),
                          doubles_new(rows),
                          doubles_new(rows),
                          doubles_new(inputs * GUESS_ROWS)};
    sample->problem.rows = rows;
    sample->problem.training = spread_rows(whole, rows);
    for (size_t k = 0; k < ordered; k++) {
        const double *values = matrix_row(&sample->problem.training.columns, k);
        size_t *order = sample->order + k * rows;
        gsl_sort_index(order, values, 1, rows);
        for (size_t i = 0; i < rows; i++) {
            sample->places[k] += i == 0 || values[order[i]] > values[order[i - 1]];
        }
    }
}

void row_sample_clear(RowSample *sample) {
    row_set_clear(&sample->problem.training);
    g_free(sample->order);
    free(sample->places);
    free(sample->residuals);
    free(sample->slopes);
    free(sample->spare);
    free(sample->drawn);
}

Matrix row_sample_shake(RowSample *sample, uint64_t *random) {
    Matrix *columns = &sample->problem.training.columns;
    const Matrix original = matrix_copy(columns);
    for (size_t k = 0; k < sample->problem.hypothesis->input_count; k++) {
        double *values = matrix_row(columns, k), low = 0, high = 0;
        gsl_stats_minmax(&low, &high, values, 1, columns->columns);
        const double size = high > low ? high - low : fmax(fabs(high), 1);
        for (size_t i = 0; i < columns->columns; i++) {
            values[i] += size * random_below(random, 1 << 20) * 0x1p-22;
        }
    }
    return original;
}

GuessRows row_sample_draw(RowSample *sample, uint64_t *random) {
    const RowSet *set = &sample->problem.training;
    const uint32_t count = (uint32_t)set->count, ordered = (uint32_t)sample->ordered_inputs;
    const size_t input = random_below(random, ordered);
    GuessRows rows = {.inputs = sample->drawn,
                      .places = ordered ? fmax(sample->places[input], 4) : 4};
    for (size_t i = 0; i < GUESS_ROWS; i++) {
        size_t row = random_below(random, count);
        for (int rival = 0; i % 2 == 1 && rival < 6; rival++) {
            const size_t other = random_below(random, count);
            row = fabs(sample->slopes[other]) > fabs(sample->slopes[row]) ? other : row;
        }
        rows.target[i] = set->target[row];
        for (size_t k = 0; k < sample->problem.hypothesis->input_count; k++) {
            const size_t own =
                i < 2 && k < ordered ? sample->order[k * count + i * (count - 1)] : row;
            sample->drawn[k * GUESS_ROWS + i] = matrix_row(&set->columns, k)[own];
        }
    }
    return rows;
}

double row_sample_score(RowSample *sample, Marquardt *fit, const double *coefficients,
                        double cost) {
    if (!loss_bears_outliers(&sample->problem) || !isfinite(cost)) {
        return cost;
    }
    marquardt_rows(fit, coefficients, sample->residuals, sample->spare);
    return outliers_capped_cost(fit->evaluator, sample->residuals, sample->spare);
}

double row_sample_flat_score(RowSample *sample, Marquardt *fit) {
    const RowSet *rows = &sample->problem.training;
    if (!loss_bears_outliers(&sample->problem)) {
        return baseline_cost(&sample->problem);
    }
    vector_copy(sample->spare, rows->target, rows->count);
    const double median = gsl_stats_median(sample->spare, 1, rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        sample->residuals[i] = median - rows->target[i];
    }
    return outliers_capped_cost(fit->evaluator, sample->residuals, sample->spare);
}

// Outliers would hide a pattern, and the bare signs that a kinked loss sees would make one up.
static void clip_residuals(RowSample *sample) {
    const RowSet *rows = &sample->problem.training;
    for (size_t i = 0; i < rows->count; i++) {
        sample->slopes[i] = sample->residuals[i] * sqrt(rows_weight(rows, i));
        sample->spare[i] = fabs(sample->slopes[i]);
    }
    const double most = 2 * gsl_stats_select(sample->spare, 1, rows->count, rows->count * 9 / 10);
    for (size_t i = 0; i < rows->count; i++) {
        sample->slopes[i] = CLAMP(sample->slopes[i], -most, most);
    }
}

double row_sample_pattern(RowSample *sample, Marquardt *fit, const double *coefficients) {
    const size_t rows = sample->problem.rows;
    marquardt_rows(fit, coefficients, sample->residuals, sample->slopes);
    if (loss_bears_outliers(&sample->problem)) {
        clip_residuals(sample);
    }
    const double size = vector_norm(sample->slopes, rows);
    double pattern = 0;
    for (size_t k = 0; k < sample->ordered_inputs; k++) {
        const double along = residual_pattern(sample->slopes, size, sample->order + k * rows, rows);
        // Among several inputs, one with few values only tells groups apart.
        const bool is_axis = sample->ordered_inputs == 1 || 2 * sample->places[k] > (double)rows;
        pattern = is_axis ? fmax(pattern, along) : pattern;
    }
    return pattern;
}
