#include "problem/scale/scaling.h"

#include "problem/evaluate/row_set.h"
#include "problem/scale/term_summary.h"

#include <math.h>

// Keeps whitening finite where terms depend on each other.
static const double RIDGE_ROOT = 1e-3;

// The size at which a term's coefficient moves the prediction about as much as the target varies.
static double standard_size(const Problem *problem, size_t j) {
    const Frame *standard = &problem->terms->standard;
    if (isfinite(standard->sizes[j])) {
        return standard->sizes[j];
    }
    const double *start = problem->anchor;
    const double target_size = standard->sizes[problem->coefficient_count];
    return start && start[j] != 0 ? target_size / fabs(start[j]) : target_size;
}

static void choose_frame(const Problem *problem, ScaleKind scale, Frame *frame) {
    const Design *design = problem->task.design;
    const TermSummary *summary = problem->terms;
    const size_t count = problem->coefficient_count;
    if (scale == SCALE_DIVISOR && design->degrees) {
        for (size_t j = 0; j < count; j++) {
            frame->sizes[j] = pow(problem->options.divisor, design->degrees[j]);
        }
    }
    if (!scale_is_measured(scale)) {
        return;
    }
    // A loss that is not one of the residual needs the target as it is.
    const size_t scaled = problem->loss_shape.degree > 0 ? count + 1 : count;
    for (size_t j = design->has_intercept; j < scaled; j++) {
        frame->centres[j] = summary->standard.centres[j];
        frame->sizes[j] = standard_size(problem, j);
        const double low = summary->low[j], high = summary->high[j];
        // The intercept would take up the term's centre, and then its bound would be no box.
        const bool centred =
            design->has_intercept && (j == count || !problem_bounds_coefficient(problem, 0));
        if (!centred && frame->centres[j] != 0) {
            frame->sizes[j] = hypot(frame->centres[j], high > low ? frame->sizes[j] : 0);
            frame->centres[j] = 0;
        }
        const double reach = centred ? high / 2 - low / 2 : fmax(high, -low);
        if (scale == SCALE_RANGE && reach > 0) {
            frame->centres[j] = centred ? low / 2 + high / 2 : 0;
            frame->sizes[j] = reach;
        }
    }
}

static Matrix whitening_factor(const Problem *problem, double ridge) {
    Matrix factor = matrix_corner(&problem->terms->factor, problem->dimension, problem->dimension);
    if (ridge > 0) {
        g_auto(Matrix) identity = matrix_identity(problem->dimension);
        triangle_absorb_scaled(&factor, &identity, ridge);
    }
    return factor;
}

// Takes coefficients of terms seen in one frame to those in another, times `factor`. A NULL frame
// is the user's.
static ScaleMap frame_change(const Problem *problem, const Frame *from, const Frame *to,
                             double factor) {
    const size_t dimension = problem->dimension;
    ScaleMap map = {dimension, doubles_new(dimension),
                    .first_row =
                        problem->task.design->has_intercept ? doubles_new(dimension) : NULL};
    for (size_t k = 0; k < dimension; k++) {
        const size_t j = problem->coefficient_of[k];
        const double from_size = from ? from->sizes[j] : 1;
        const double to_size = !to                   ? 1
                               : isinf(to->sizes[j]) ? standard_size(problem, j)
                                                     : to->sizes[j];
        const double shift = (to ? to->centres[j] : 0) - (from ? from->centres[j] : 0);
        map.diagonal[k] = factor * (to_size / from_size);
        if (map.first_row) {
            map.first_row[k] = k == 0 ? map.diagonal[0] : factor * (shift / from_size);
        }
    }
    return map;
}

// The same from theta, so with any whitening.
static ScaleMap from_theta(const Problem *problem, const Coordinates *coordinates,
                           const Frame *to) {
    ScaleMap map = frame_change(problem, &coordinates->frame, to, coordinates->target_size);
    if (coordinates->mixing.values) {
        g_auto(Matrix) unmixed = scale_map_matrix(&map);
        map.dense = matrix_product(&unmixed, &coordinates->mixing);
    }
    return map;
}

static void leave_out_intercept(ScaleMap *map) {
    map->diagonal[0] = 0;
    g_clear_pointer(&map->first_row, free);
    if (map->dense.values) {
        vector_zero(map->dense.values, map->dense.columns);
    }
}

// Makes a factor triangular again, with the same product R'R and no negative entry on its diagonal.
static void make_triangular(Matrix *factor) {
    g_auto(Matrix) rows = *factor;
    *factor = matrix_new(rows.columns, rows.columns);
    triangle_absorb(factor, &rows);
    for (size_t i = 0; i < factor->rows; i++) {
        double *row = matrix_row(factor, i);
        const double sign = row[i] < 0 ? -1 : 1;
        for (size_t j = i; j < factor->columns; j++) {
            row[j] *= sign;
        }
    }
}

// The permutation P for which a factor times P has the bounded coordinates' columns last.
static Matrix bounded_last(const Problem *problem, size_t *free_count) {
    Matrix permutation = matrix_new(problem->dimension, problem->dimension);
    size_t place = 0;
    for (int bounded = 0; bounded <= 1; bounded++) {
        *free_count = place;
        for (size_t k = 0; k < problem->dimension; k++) {
            if (problem_bounds_coefficient(problem, problem->coefficient_of[k]) == bounded) {
                matrix_row(&permutation, k)[place++] = 1;
            }
        }
    }
    return permutation;
}

static Matrix in_own_order(const Matrix *permuted, const Matrix *permutation) {
    g_auto(Matrix) back = matrix_transposed(permutation);
    g_auto(Matrix) half = matrix_product(permuted, &back);
    return matrix_product(permutation, &half);
}

// The free coordinates are whitened, and take up all that they can of the bounded ones. Those are
// only scaled, so that each stands for its own coefficient alone. It replaces `whitening`.
static void whiten_free_coordinates(const Problem *problem, Coordinates *made, Matrix *whitening) {
    ScaleMap to_standard = frame_change(problem, &made->frame, &made->standard, 1);
    size_t free_count = 0;
    g_auto(Matrix) permutation = bounded_last(problem, &free_count);
    g_auto(Matrix) change = scale_map_matrix(&to_standard);
    g_auto(Matrix) in_frame = matrix_product(whitening, &change);
    g_auto(Matrix) factor = matrix_product(&in_frame, &permutation);
    make_triangular(&factor);
    for (size_t k = free_count; k < factor.rows; k++) {
        for (size_t i = free_count; i < k; i++) {
            matrix_row(&factor, k)[k] = hypot(matrix_row(&factor, k)[k], matrix_row(&factor, i)[k]);
            matrix_row(&factor, i)[k] = 0;
        }
    }
    g_auto(Matrix) inverse = triangle_inverse(&factor);
    made->mixing = in_own_order(&inverse, &permutation);
    matrix_clear(whitening);
    *whitening = in_own_order(&factor, &permutation);
    scale_map_clear(&to_standard);
}

static double diagonal_of(const ScaleMap *map, size_t k) {
    return map->dense.values ? matrix_row(&map->dense, k)[k] : map->diagonal[k];
}

// A formula may have no value just past a bound, so rounding must not put its end there.
static double end_in_theta(const Coordinates *coordinates, size_t k, double end, double inwards) {
    const double shifted = end - (k == 0 ? coordinates->target_centre : 0);
    double theta = diagonal_of(&coordinates->from_user, k) * shifted;
    while (inwards * (diagonal_of(&coordinates->to_user, k) * theta - shifted) < 0) {
        theta = nextafter(theta, inwards * INFINITY);
    }
    return theta;
}

static void bound_theta(const Problem *problem, Coordinates *made) {
    if (!problem_is_bounded(problem)) {
        return;
    }
    made->bounds = bounds_new(problem->dimension);
    for (size_t k = 0; k < problem->dimension; k++) {
        const size_t j = problem->coefficient_of[k];
        if (problem_bounds_coefficient(problem, j)) {
            const double low = end_in_theta(made, k, problem->bounds.low[j], 1);
            const double high = end_in_theta(made, k, problem->bounds.high[j], -1);
            made->bounds.low[k] = low;
            made->bounds.high[k] = bounds_fix(&problem->bounds, j) ? low : fmax(low, high);
        }
    }
}

Coordinates scaling_coordinates(const Problem *problem, ScaleKind scale) {
    const size_t target = problem->coefficient_count;
    Coordinates made = {.frame = frame_new(target), .standard = problem->terms->standard};
    choose_frame(problem, scale, &made.frame);
    made.target_centre = made.frame.centres[target];
    made.target_size = made.frame.sizes[target];
    made.loss_unit = pow(made.target_size, problem->loss_shape.degree);
    made.from_user = frame_change(problem, NULL, &made.frame, 1 / made.target_size);
    if (scale == SCALE_WHITEN) {
        made.ridge = problem->terms->singular || !problem_is_linear(problem) ? RIDGE_ROOT : 0;
        g_auto(Matrix) whitening = whitening_factor(problem, made.ridge);
        g_auto(Matrix) unmixed = scale_map_matrix(&made.from_user);
        if (problem_is_bounded(problem)) {
            whiten_free_coordinates(problem, &made, &whitening);
        } else {
            made.mixing = triangle_inverse(&whitening);
        }
        made.from_user.dense = matrix_product(&whitening, &unmixed);
    }
    made.to_user = from_theta(problem, &made, NULL);
    made.to_standard = from_theta(problem, &made, &made.standard);
    made.penalised = from_theta(problem, &made, &made.standard);
    if (problem->task.design->has_intercept) {
        leave_out_intercept(&made.penalised);
    }
    bound_theta(problem, &made);
    return made;
}

Coordinates scaling_identity(const Problem *problem) {
    const size_t dimension = problem->dimension;
    Coordinates made = {.target_size = 1,
                        .loss_unit = 1,
                        .to_user = {dimension, .diagonal = doubles_new(dimension)},
                        .from_user = {dimension, .diagonal = doubles_new(dimension)}};
    for (size_t k = 0; k < dimension; k++) {
        made.to_user.diagonal[k] = made.from_user.diagonal[k] = 1;
    }
    bound_theta(problem, &made);
    return made;
}

// Keeps a value that is on or within its own bounds exactly so in other coordinates.
static void carry_bounds(const Bounds *own, size_t place, double value, const Bounds *other,
                         size_t other_place, double *image) {
    const double low = other->low[other_place], high = other->high[other_place];
    if (value >= own->low[place] && value <= own->high[place] && isfinite(value)) {
        *image = value == own->low[place]    ? low
                 : value == own->high[place] ? high
                                             : CLAMP(*image, low, high);
    }
}

void problem_to_coefficients(const Problem *problem, const double *theta, double *coefficients) {
    scale_map_apply(&problem->coordinates.to_user, theta, coefficients);
    // From the last to the first, each moves up past the terms that are left out.
    for (size_t j = problem->coefficient_count, k = problem->dimension; j-- > k;) {
        coefficients[j] = k > 0 && problem->coefficient_of[k - 1] == j ? coefficients[--k] : 0;
    }
    coefficients[0] += problem->coordinates.target_centre;
    const Bounds *bounds = &problem->coordinates.bounds;
    for (size_t k = 0; k < bounds->size; k++) {
        const size_t j = problem->coefficient_of[k];
        carry_bounds(bounds, k, theta[k], &problem->bounds, j, &coefficients[j]);
    }
}

void problem_to_theta(const Problem *problem, const double *coefficients, double *theta) {
    double in_use[MOST_TERMS + 1] = {0};
    for (size_t k = 0; k < problem->dimension; k++) {
        in_use[k] = coefficients[problem->coefficient_of[k]];
    }
    in_use[0] -= problem->coordinates.target_centre;
    const GArray *left_out = problem->terms->left_out;
    for (guint i = 0; left_out && i < left_out->len; i++) {
        const LeftOutTerm *term = &g_array_index(left_out, LeftOutTerm, i);
        vector_add(in_use, coefficients[term->coefficient], term->shares, problem->dimension);
    }
    scale_map_apply(&problem->coordinates.from_user, in_use, theta);
    const Bounds *bounds = &problem->coordinates.bounds;
    for (size_t k = 0; k < bounds->size; k++) {
        const size_t j = problem->coefficient_of[k];
        carry_bounds(&problem->bounds, j, coefficients[j], bounds, k, &theta[k]);
    }
}

// Whitening within bounds takes the coordinates out of their order.
static Matrix as_triangle(const Problem *problem, Matrix factor) {
    if (problem_is_bounded(problem) && problem->coordinates.mixing.values) {
        make_triangular(&factor);
    }
    return factor;
}

static Matrix gram_rows(const Problem *problem) {
    Matrix gram = matrix_new(problem->dimension, problem->dimension);
    for (size_t k = 0; k < gram.rows; k++) {
        scale_map_backward(&problem->coordinates.to_standard,
                           matrix_row(&problem->terms->factor, k), matrix_row(&gram, k));
    }
    return gram;
}

Matrix scaling_gram(const Problem *problem) {
    return as_triangle(problem, gram_rows(problem));
}

// The gram factor with a last column for the target.
static Matrix target_triangle(const Problem *problem) {
    const TermSummary *summary = problem->terms;
    const size_t dimension = problem->dimension, target = problem->coefficient_count;
    g_auto(Matrix) gram = gram_rows(problem);
    Matrix triangle = matrix_corner(&gram, dimension + 1, dimension + 1);
    for (size_t k = 0; k <= dimension; k++) {
        matrix_row(&triangle, k)[dimension] =
            summary->standard.sizes[target] * matrix_row(&summary->factor, k)[dimension];
    }
    triangle.values[dimension] += summary->factor.values[0] * (summary->standard.centres[target] -
                                                               problem->coordinates.target_centre);
    return as_triangle(problem, triangle);
}

void scaling_least_squares(const Problem *problem, double l2, double *theta) {
    g_auto(Matrix) triangle = target_triangle(problem);
    if (l2 > 0) {
        g_auto(Matrix) penalised = scale_map_matrix(&problem->coordinates.penalised);
        triangle_absorb_scaled(&triangle, &penalised, sqrt(l2));
    }
    const Bounds *bounds = &problem->coordinates.bounds;
    const size_t dimension = problem->dimension;
    g_auto(Doubles) step = doubles_new(dimension);
    vector_zero(theta, dimension);
    bounds_project(bounds, theta);
    for (size_t k = 0; k < dimension; k++) {
        const double *row = matrix_row(&triangle, k);
        step[k] = row[dimension] - vector_dot(row, theta, dimension);
    }
    bounds_solve(bounds, theta, &triangle, dimension, step);
    bounds_move(bounds, theta, 1, step, dimension);
}

Quadratic scaling_quadratic(const Problem *problem) {
    g_auto(Matrix) triangle = target_triangle(problem);
    return quadratic_new(&triangle, problem->loss_shape.square);
}
