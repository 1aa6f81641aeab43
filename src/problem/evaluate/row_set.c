#include "problem/evaluate/row_set.h"

#include "problem/scale/term_scan.h"

#include <math.h>

Quadratic quadratic_new(const Matrix *triangle, double weight) {
    const size_t size = triangle->rows - 1;
    const double rest = matrix_row(triangle, size)[size];
    Quadratic quadratic = {.matrix = matrix_corner(triangle, size, size),
                           .target = doubles_new(size),
                           .floor = weight * rest * rest,
                           .weight = weight};
    quadratic.transposed = matrix_transposed(&quadratic.matrix);
    for (size_t k = 0; k < size; k++) {
        quadratic.target[k] = matrix_row(triangle, k)[size];
    }
    return quadratic;
}

void quadratic_clear(Quadratic *quadratic) {
    matrix_clear(&quadratic->matrix);
    matrix_clear(&quadratic->transposed);
    g_clear_pointer(&quadratic->target, free);
}

static size_t first_stored_input(const Design *design) {
    return design->hypothesis.kind->linear ? design->input_count : 0;
}

static bool lacks_memory(const RowSet *set, GError **error) {
    return fail(error, "there is not enough memory for %zu rows of %zu terms", set->count,
                set->terms.columns);
}

bool row_set_init(RowSet *set, const Problem *problem, size_t count, GError **error) {
    const Design *design = problem->task.design;
    const size_t columns = design->input_count + design->extra_count - first_stored_input(design);
    *set = (RowSet){.count = count,
                    .terms =
                        matrix_try_new(problem_is_linear(problem) ? count : 0, problem->dimension),
                    .columns = matrix_try_new(columns, count),
                    .target = doubles_try_new(count),
                    .weights = design->weights ? doubles_try_new(count) : NULL};
    return (set->terms.values && set->columns.values && set->target &&
            (set->weights || !design->weights)) ||
           lacks_memory(set, error);
}

bool row_set_keep_by_term(RowSet *set, GError **error) {
    set->by_term = matrix_try_new(set->terms.columns, set->count);
    return set->by_term.values || lacks_memory(set, error);
}

void row_set_clear(RowSet *set) {
    matrix_clear(&set->terms);
    matrix_clear(&set->by_term);
    matrix_clear(&set->columns);
    free(set->target);
    free(set->weights);
    quadratic_clear(&set->quadratic);
    *set = (RowSet){0};
}

static bool is_wanted(RowSource source, size_t row) {
    return (source.held_out && source.held_out[row]) == source.wants_held_out;
}

void row_set_fill_columns(RowSet *set, RowSource source) {
    g_autoptr(DesignReader) reader = design_reader_new(source.design);
    size_t position = source.position;
    for (size_t first = 0; first < source.design->rows; first += PROGRAM_BLOCK) {
        const DesignBlock block = design_read(reader, first);
        const double *const *inputs = block.inputs + first_stored_input(source.design);
        for (size_t i = 0; i < block.count; i++) {
            if (!is_wanted(source, first + i)) {
                continue;
            }
            for (size_t k = 0; k < set->columns.rows; k++) {
                matrix_row(&set->columns, k)[position] = inputs[k][i];
            }
            set->target[position++] = block.target[i];
        }
    }
}

typedef struct {
    RowSet *set;
    const Problem *problem;
    size_t position;
} Filling;

static void store_block(G_GNUC_UNUSED size_t part, size_t position, Matrix *block, void *data) {
    const Filling *filling = data;
    const Problem *problem = filling->problem;
    const Coordinates *coordinates = &problem->coordinates;
    for (size_t i = 0; i < block->rows; i++) {
        const size_t row = filling->position + position + i;
        double *seen = matrix_row(block, i), *terms = matrix_row(&filling->set->terms, row);
        filling->set->target[row] = seen[problem->coefficient_count];
        double *chosen = coordinates->mixing.values ? seen : terms;
        for (size_t k = 0; k < problem->dimension; k++) {
            chosen[k] = coordinates->target_size * seen[problem->coefficient_of[k]];
        }
        if (coordinates->mixing.values) {
            vector_zero(terms, problem->dimension);
            matrix_add_rows(&coordinates->mixing, chosen, terms);
        }
        for (size_t k = 0; k < filling->set->by_term.rows; k++) {
            matrix_row(&filling->set->by_term, k)[row] = terms[k];
        }
    }
}

double row_source_mean_weight(RowSource source) {
    double mean = 0, count = 0;
    for (size_t row = 0; source.design->weights && row < source.design->rows; row++) {
        if (is_wanted(source, row)) {
            mean += (source.design->weights[row] - mean) / ++count;
        }
    }
    return count > 0 ? mean : 1;
}

void row_source_weights(RowSource source, double mean, double *weights) {
    for (size_t row = 0, position = source.position; row < source.design->rows; row++) {
        if (is_wanted(source, row)) {
            weights[position++] = source.design->weights[row] / mean;
        }
    }
}

bool row_set_fill(RowSet *set, const Problem *problem, RowSource source, const Job *job,
                  GError **error) {
    if (set->weights) {
        // The rows held out have a mean of their own, but a sum is in the training rows' unit.
        const bool stands_apart = source.wants_held_out && !problem->options.sum;
        row_source_weights(source,
                           stands_apart ? row_source_mean_weight(source) : problem->mean_weight,
                           set->weights);
    }
    if (set->columns.rows > 0 || !problem_is_linear(problem)) {
        row_set_fill_columns(set, source);
    }
    if (!problem_is_linear(problem)) {
        return true;
    }
    // The target keeps the user's units, so that every loss is worked out in them.
    const size_t count = problem->coefficient_count;
    g_auto(Doubles) sizes = doubles_new(count + 1);
    vector_copy(sizes, problem->coordinates.frame.sizes, count);
    sizes[count] = 1;
    const Frame frame = {problem->coordinates.frame.centres, sizes};
    Filling filling = {set, problem, source.position};
    const TermScan scan = {
        source.design, source.held_out, source.wants_held_out, &frame, store_block, &filling, NULL};
    return term_scan(&scan, job, error);
}

void block_weigh(Matrix *block, const double *weights, size_t first) {
    for (size_t i = 0; weights && i < block->rows; i++) {
        const double root = sqrt(weights[first + i]);
        double *row = matrix_row(block, i);
        for (size_t j = 0; j < block->columns; j++) {
            row[j] *= root;
        }
    }
}

Quadratic row_set_quadratic(const RowSet *set, double weight) {
    const size_t size = set->terms.columns;
    g_auto(Matrix) triangle = matrix_new(size + 1, size + 1);
    g_auto(Matrix) block = matrix_new(PROGRAM_BLOCK, size + 1);
    for (size_t first = 0; first < set->count; first += PROGRAM_BLOCK) {
        block.rows = MIN(set->count - first, (size_t)PROGRAM_BLOCK);
        for (size_t i = 0; i < block.rows; i++) {
            vector_copy(matrix_row(&block, i), matrix_row(&set->terms, first + i), size);
            matrix_row(&block, i)[size] = set->target[first + i];
        }
        block_weigh(&block, set->weights, first);
        triangle_absorb(&triangle, &block);
    }
    matrix_scale(&triangle, 1 / sqrt((double)set->count));
    return quadratic_new(&triangle, weight);
}

void row_set_copy_rows(RowSet *to, size_t place, const RowSet *from, size_t first, size_t count) {
    if (from->terms.rows > 0) {
        vector_copy(matrix_row(&to->terms, place), matrix_row(&from->terms, first),
                    count * from->terms.stride);
    }
    for (size_t k = 0; k < from->columns.rows; k++) {
        vector_copy(matrix_row(&to->columns, k) + place, matrix_row(&from->columns, k) + first,
                    count);
    }
    vector_copy(to->target + place, from->target + first, count);
    if (from->weights) {
        vector_copy(to->weights + place, from->weights + first, count);
    }
}

static size_t round_in_units(const Precision *precision, double *values, size_t count,
                             double unit) {
    for (size_t i = 0; i < count; i++) {
        values[i] /= unit;
    }
    const size_t overflows = precision_round(precision, values, count);
    for (size_t i = 0; i < count; i++) {
        values[i] *= unit;
    }
    return overflows;
}

size_t row_set_round(RowSet *set, const Problem *problem, const Precision *precision) {
    const double unit = problem->coordinates.target_size;
    const size_t terms = set->terms.rows * set->terms.stride;
    return round_in_units(precision, set->terms.values, terms, unit) +
           round_in_units(precision, set->target, set->count, unit) +
           precision_round(precision, set->columns.values, set->columns.rows * set->columns.stride);
}

RowSet row_set_rounded(const Problem *problem, const Precision *precision, size_t *overflows) {
    const RowSet *exact = &problem->training;
    RowSet rounded;
    if (!row_set_init(&rounded, problem, exact->count, NULL)) {
        g_error("out of memory");
    }
    row_set_copy_rows(&rounded, 0, exact, 0, exact->count);
    *overflows = row_set_round(&rounded, problem, precision);
    return rounded;
}
