#include "problem/optimum/quality.h"

#include "problem/evaluate/evaluate.h"
#include "problem/optimum/reference.h"
#include "problem/scale/term_scan.h"
#include "problem/scale/term_summary.h"

#include <math.h>

enum { MOST_REFINEMENTS = 5 };

FitQuality quality_of_fit(const Problem *problem, const double *coefficients) {
    FitQuality quality = {NAN, NAN, NAN, NAN};
    const Design *design = problem->task.design;
    if (!design) {
        return quality;
    }
    g_auto(Doubles) predictions = doubles_new(design->rows);
    design_predict(design, coefficients, predictions);
    g_autoptr(DesignReader) reader = design_reader_new(design);
    double squares = 0, sizes = 0, right = 0;
    for (size_t first = 0; first < design->rows; first += PROGRAM_BLOCK) {
        const DesignBlock block = design_read(reader, first);
        for (size_t i = 0; i < block.count; i++) {
            if (!problem_holds_out(problem, first + i)) {
                const double h = predictions[first + i], y = block.target[i];
                const double weight = block.weights ? block.weights[i] / problem->mean_weight : 1;
                squares += weight * (h - y) * (h - y);
                sizes += weight * fabs(h - y);
                right += weight * ((h > 0) == (y > 0));
            }
        }
    }
    const double rows = (double)problem->rows, spread = problem->terms->target_spread;
    if (design->class_names[0]) {
        quality.accuracy = right / rows;
        return quality;
    }
    quality.rmse = sqrt(squares / rows);
    quality.mae = sizes / rows;
    quality.r_squared = spread > 0 ? 1 - pow(quality.rmse / spread, 2) : NAN;
    return quality;
}

double residual_pattern(const double *residuals, double size, const size_t *order, size_t count) {
    double squares = 0;
    for (size_t i = 1; i < count; i++) {
        squares += pow((residuals[order[i]] - residuals[order[i - 1]]) / size, 2);
    }
    return 1 - squares / 2;
}

// Sums of standardised terms times residuals, in more bits than the data has.
typedef struct {
    const Problem *problem;
    long double *coefficients, *sums; // [dimension], [part][dimension]
} Refinement;

static void add_residuals(size_t part, size_t position, Matrix *block, void *data) {
    const Refinement *work = data;
    const Problem *problem = work->problem;
    const double *centres = problem->terms->standard.centres;
    long double *sums = work->sums + part * problem->dimension;
    for (size_t i = 0; i < block->rows; i++) {
        const double *row = matrix_row(block, i);
        long double residual = row[problem->coefficient_count];
        for (size_t k = 0; k < problem->dimension; k++) {
            residual -= work->coefficients[k] * row[problem->coefficient_of[k]];
        }
        residual *= problem->terms->weights ? problem->terms->weights[position + i] : 1;
        for (size_t k = 0; k < problem->dimension; k++) {
            const size_t j = problem->coefficient_of[k];
            sums[k] += residual * ((long double)row[j] - centres[j]);
        }
    }
}

// Returns the size of the correction, in the target's units.
static double refine_once(Refinement *work) {
    const Problem *problem = work->problem;
    const TermSummary *summary = problem->terms;
    const size_t dimension = problem->dimension;
    g_autofree long double *sums = g_new0(long double, SCAN_PARTS *dimension);
    work->sums = sums;
    const TermScan scan = {
        problem->task.design, problem->held_out, false, NULL, add_residuals, work, NULL};
    term_scan(&scan, NULL, NULL);
    g_auto(Doubles) correction = doubles_new(dimension);
    for (size_t k = 0; k < dimension; k++) {
        for (size_t part = 1; part < SCAN_PARTS; part++) {
            sums[k] += sums[part * dimension + k];
        }
        correction[k] = (double)(sums[k] / summary->standard.sizes[problem->coefficient_of[k]] /
                                 (long double)problem->rows);
    }
    triangle_solve_transposed(&summary->factor, dimension, correction);
    triangle_solve(&summary->factor, dimension, correction);
    for (size_t k = 0; k < dimension; k++) {
        const size_t j = problem->coefficient_of[k];
        const long double change = (long double)correction[k] / summary->standard.sizes[j];
        work->coefficients[k] += change;
        work->coefficients[0] -= change * summary->standard.centres[j];
    }
    return vector_norm(correction, dimension);
}

static void refine_least_squares(const Problem *problem, double *coefficients) {
    g_autofree long double *exact = g_new(long double, problem->dimension);
    Refinement work = {problem, exact, NULL};
    for (size_t k = 0; k < problem->dimension; k++) {
        exact[k] = coefficients[problem->coefficient_of[k]];
    }
    const double enough = 1e-13 * problem_target_spread(problem);
    for (int i = 0; i < MOST_REFINEMENTS && refine_once(&work) > enough; i++) {
    }
    for (size_t k = 0; k < problem->dimension; k++) {
        coefficients[problem->coefficient_of[k]] = (double)exact[k];
    }
}

// What is left of a coefficient that l1 holds at zero is only the width of the smoothing.
static void zero_what_l1_removes(const Problem *problem, double *coefficients) {
    const double *sizes = problem->terms->standard.sizes;
    for (size_t j = problem->task.design->has_intercept; j < problem->coefficient_count; j++) {
        if (fabs(coefficients[j]) * sizes[j] < 1e-10 * sizes[problem->coefficient_count]) {
            coefficients[j] = 0;
        }
    }
}

// A descent may have `reached` the slopes of a minimum that the search missed.
static bool take_lower_minimum(const Problem *problem, const double *reached, const Job *job,
                               Solution *solution) {
    const Reference *reference = problem_known_reference(problem);
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    const double loss = evaluate_training(evaluator, reached, NULL);
    if (!isfinite(loss) || !(reference->theta ? problem_excess(problem, loss) < -BELOW_BEST
                                              : !(loss >= reference->limit))) {
        return false;
    }
    vector_copy(solution->theta, reached, problem->dimension);
    g_auto(Minimum) minimum = minimum_below(problem, solution->theta, job);
    solution->loss = minimum.loss;
    problem_to_coefficients(problem, solution->theta, solution->coefficients);
    return !minimum.fault;
}

bool quality_solve(const Problem *problem, const double *reached, const Job *job,
                   Solution *solution, GError **error) {
    if (!problem_prepare_reference(problem, job, error)) {
        return false;
    }
    const Reference *reference = problem_known_reference(problem);
    *solution = (Solution){.theta = doubles_new(problem->dimension),
                           .coefficients = doubles_new(problem->coefficient_count)};
    double *coefficients = solution->coefficients;
    if (problem->convex || !reached || !take_lower_minimum(problem, reached, job, solution)) {
        if (!reference->theta) {
            g_set_error_literal(error, RAVINE_ERROR, ERROR_DEGENERATE, reference->reason);
            return false;
        }
        solution->loss = reference->best;
        solution->is_doubtful = reference->is_doubtful;
        vector_copy(solution->theta, reference->theta, problem->dimension);
        vector_copy(coefficients, reference->coefficients, problem->coefficient_count);
    }
    if (problem->quadratic && !problem_is_penalised(problem) && !problem_is_bounded(problem)) {
        refine_least_squares(problem, coefficients);
    } else if (problem->options.l1 > 0) {
        zero_what_l1_removes(problem, coefficients);
    }
    return job_continues(job, error);
}

void solution_clear(Solution *solution) {
    free(solution->theta);
    free(solution->coefficients);
}
