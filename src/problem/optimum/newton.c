#include "problem/optimum/newton.h"

#include "problem/evaluate/curvature.h"
#include "problem/evaluate/tangent.h"
#include "problem/optimum/smoothing.h"

#include <gsl/gsl_blas.h>
#include <math.h>

// A share of the usual curvature that is added in every direction, so that a step always exists.
static const double DAMPING = 1e-13;
static const double NARROWING = 0.1, NARROWEST = 1e-12;
enum { MOST_BACKTRACKS = 30 };

typedef struct {
    const Problem *problem;
    const Job *job;
    Tangent tangent;
    Smoothing smoothing;
    Matrix penalised; // empty with no penalty
    double *theta, *trial, *direction, *coefficients, *coefficient_moves;
    double *slopes, *curvatures;
    double loss, mean_slope, reach; // `reach` is the size of a large change of prediction
} SmoothedNewton;

static void add_penalty(SmoothedNewton *newton, Matrix *factor, double *gradient) {
    const Matrix *penalised = &newton->penalised;
    g_auto(Matrix) rows = matrix_new(penalised->rows, penalised->columns);
    matrix_times(penalised, newton->theta, newton->coefficients);
    for (size_t k = 0; k < rows.rows; k++) {
        double curvature = 0;
        const double slope =
            smoothing_penalty(newton->smoothing, newton->coefficients[k], &curvature);
        vector_add(gradient, slope, matrix_row(penalised, k), rows.columns);
        vector_add(matrix_row(&rows, k), sqrt(curvature), matrix_row(penalised, k), rows.columns);
    }
    triangle_absorb(factor, &rows);
}

// A diagonal of how much each coordinate moves the predictions. Whitened terms all move them alike.
static Matrix column_sizes(const Tangent *tangent) {
    const Problem *problem = tangent->evaluator->problem;
    Matrix sizes = matrix_new(problem->dimension, problem->dimension);
    for (size_t k = 0; k < problem->dimension; k++) {
        double size = 0;
        if (!problem_is_linear(problem)) {
            const gsl_matrix_view jacobian = matrix_view(&tangent->jacobian);
            const gsl_vector_const_view column = gsl_matrix_const_column(&jacobian.matrix, k);
            size = gsl_blas_dnrm2(&column.vector) / sqrt((double)problem->rows);
        }
        matrix_row(&sizes, k)[k] = size > 0 ? size : problem->coordinates.target_size;
    }
    return sizes;
}

// Returns how much the mean cost would fall if it were quadratic, doubled.
static double find_direction(SmoothedNewton *newton) {
    const Problem *problem = newton->problem;
    const size_t dimension = problem->dimension;
    tangent_move(&newton->tangent, newton->theta, true);
    smoothing_rows(newton->smoothing, newton->tangent.predictions, newton->slopes,
                   newton->curvatures);
    newton->mean_slope = vector_norm(newton->slopes, problem->rows) / sqrt((double)problem->rows);
    double *direction = newton->direction;
    vector_zero(direction, dimension);
    matrix_add_rows(&newton->tangent.jacobian, newton->slopes, direction);
    for (size_t k = 0; k < dimension; k++) {
        direction[k] /= (double)problem->rows;
    }
    g_auto(Matrix) factor = problem->training.quadratic.target
                                ? curvature_factor(problem, newton->theta)
                                : tangent_factor(&newton->tangent, newton->curvatures, newton->job);
    if (problem_is_penalised(problem)) {
        add_penalty(newton, &factor, direction);
        // Where the loss is flat on every row, the penalty alone pulls.
        const double pull = vector_norm(direction, dimension) / problem->coordinates.target_size;
        newton->mean_slope = fmax(newton->mean_slope, pull);
    }
    g_auto(Matrix) sizes = column_sizes(&newton->tangent);
    const double usual = newton->mean_slope / newton->reach;
    triangle_absorb_scaled(&factor, &sizes, sqrt(DAMPING * usual));
    double *gradient = newton->trial;
    for (size_t k = 0; k < dimension; k++) {
        gradient[k] = direction[k];
        direction[k] = -direction[k];
    }
    triangle_solve_transposed(&factor, dimension, direction);
    const double decrement = vector_dot(direction, direction, dimension);
    bounds_solve(&problem->coordinates.bounds, newton->theta, &factor, dimension, direction);
    return problem_is_bounded(problem) ? -vector_dot(gradient, direction, dimension) : decrement;
}

static double find_distance(SmoothedNewton *newton) {
    const Problem *problem = newton->problem;
    double *moves = newton->slopes;
    matrix_times(&newton->tangent.jacobian, newton->direction, moves);
    Line line = {newton->tangent.predictions, moves, NULL, NULL};
    if (problem_is_penalised(problem)) {
        matrix_times(&newton->penalised, newton->direction, newton->coefficient_moves);
        line.coefficients = newton->coefficients;
        line.coefficient_moves = newton->coefficient_moves;
    }
    const double move = vector_norm(moves, problem->rows) / sqrt((double)problem->rows);
    const double farthest =
        problem->loss_shape.smooth ? newton->reach : 10 * newton->smoothing.width;
    return fmin(smoothing_line_minimum(newton->smoothing, line, fmin(1, farthest / move)),
                bounds_room(&problem->coordinates.bounds, newton->theta, newton->direction));
}

// The line search trusts the tangent, so the true loss has the last word.
static bool take_step(SmoothedNewton *newton, double distance) {
    const Problem *problem = newton->problem;
    const double blur =
        newton->smoothing.width * (newton->mean_slope * problem_row_weight(problem, problem->rows) +
                                   problem->options.l1 * (double)problem->dimension);
    for (int i = 0; i < MOST_BACKTRACKS && distance > 0; i++) {
        vector_copy(newton->trial, newton->theta, problem->dimension);
        bounds_move(&problem->coordinates.bounds, newton->trial, ldexp(distance, -i),
                    newton->direction, problem->dimension);
        const double loss = evaluate_training(newton->tangent.evaluator, newton->trial, NULL);
        if (isfinite(loss) && loss <= newton->loss + blur + 1e-14 * fabs(newton->loss)) {
            vector_copy(newton->theta, newton->trial, problem->dimension);
            newton->loss = loss;
            return true;
        }
    }
    return false;
}

// Minimises at the present width of smoothing.
static void settle(SmoothedNewton *newton) {
    const Problem *problem = newton->problem;
    const double rows = (double)problem->rows, weight = problem_row_weight(problem, problem->rows);
    int idle = 0;
    for (size_t i = 0; i < 100 + 5 * problem->dimension && idle < 2; i++) {
        const double decrement = find_direction(newton), before = newton->loss;
        const double blur = 1e-3 * newton->smoothing.width * newton->mean_slope / rows;
        if (!(decrement > blur + 1e-26 * fabs(before) / weight) || job_cancelled(newton->job) ||
            !take_step(newton, find_distance(newton))) {
            return;
        }
        const bool is_idle = fabs(before - newton->loss) <= 1e-15 * fabs(before);
        idle = is_idle ? idle + 1 : 0;
    }
}

static void follow_narrowing_widths(SmoothedNewton *newton) {
    const Problem *problem = newton->problem;
    g_auto(Doubles) lowest_theta = doubles_new(problem->dimension);
    vector_copy(lowest_theta, newton->theta, problem->dimension);
    double lowest = newton->loss;
    const double widest = fmax(tangent_residual_size(&newton->tangent), 1e-3 * newton->reach);
    const int stages = (int)lround(log(NARROWEST) / log(NARROWING));
    for (int stage = 0; stage <= stages && !job_cancelled(newton->job); stage++) {
        job_progress(newton->job, "finding the optimum", (double)stage / stages);
        newton->smoothing.width = widest * pow(NARROWING, stage);
        const double before = newton->loss;
        settle(newton);
        if (newton->loss < lowest) {
            lowest = newton->loss;
            vector_copy(lowest_theta, newton->theta, problem->dimension);
        }
        if (stage > 4 && fabs(before - newton->loss) < 1e-13 * fabs(before)) {
            break;
        }
    }
    newton->loss = lowest;
    vector_copy(newton->theta, lowest_theta, problem->dimension);
}

double newton_minimise(const Problem *problem, double *theta, const Job *job) {
    g_auto(Matrix) points = matrix_new(4, problem->dimension);
    g_auto(Matrix) rows = matrix_new(2, problem->rows);
    SmoothedNewton newton = {.problem = problem,
                             .job = job,
                             .tangent = tangent_new(problem),
                             .theta = theta,
                             .trial = matrix_row(&points, 0),
                             .direction = matrix_row(&points, 1),
                             .coefficients = matrix_row(&points, 2),
                             .coefficient_moves = matrix_row(&points, 3),
                             .slopes = matrix_row(&rows, 0),
                             .curvatures = matrix_row(&rows, 1),
                             .reach = problem_target_spread(problem)};
    if (problem_is_penalised(problem)) {
        newton.penalised = scale_map_matrix(&problem->coordinates.penalised);
    }
    newton.reach *= problem->loss_shape.degree > 0 ? 1 : 10;
    newton.smoothing.evaluator = newton.tangent.evaluator;
    bounds_project(&problem->coordinates.bounds, theta);
    newton.loss = evaluate_training(newton.tangent.evaluator, theta, NULL);
    tangent_move(&newton.tangent, theta, false);
    if (problem->smooth) {
        settle(&newton);
    } else {
        follow_narrowing_widths(&newton);
    }
    tangent_clear(&newton.tangent);
    matrix_clear(&newton.penalised);
    return newton.loss;
}
