// The optimum of a linear model.
#include "base/random.h"
#include "problem/evaluate/evaluate.h"
#include "problem/optimum/check.h"
#include "problem/optimum/direct.h"
#include "problem/optimum/newton.h"
#include "problem/scale/scaling.h"
#include "problem/scale/term_summary.h"

#include <math.h>

// Under a loss with several minima: fits through a few rows that are tried, and how many of them
// compete for each descent.
enum { MOST_SUBSETS = 400, SUBSETS_A_DESCENT = 25 };
static const double MOST_WORK = 2e8;

static void fit_roughly(const Problem *problem, double *theta, G_GNUC_UNUSED const Job *job) {
    const double weight = problem_row_weight(problem, problem->rows);
    const double l2 = problem->options.l2 / weight / fmax(1, 2 * problem->loss_shape.square);
    scaling_least_squares(problem, l2 == 0 && problem->terms->singular ? 1e-6 : l2, theta);
}

// A sum of squares is the same over the few rows of its factor as over all the data.
static double minimise_over_factor(const Problem *problem, double *theta, const Job *job) {
    const double weight = problem_row_weight(problem, problem->rows);
    Problem few = *problem;
    few.rows = problem->dimension + 1;
    few.options = (ProblemOptions){.l1 = few.options.l1 / weight, .l2 = few.options.l2 / weight};
    const Quadratic *quadratic = &problem->training.quadratic;
    g_auto(Matrix) terms = matrix_corner(&quadratic->matrix, few.rows, few.dimension);
    g_auto(Doubles) target = doubles_new(few.rows);
    const double root = sqrt((double)few.rows);
    matrix_scale(&terms, root);
    vector_add(target, root, quadratic->target, few.dimension);
    target[few.dimension] = root * sqrt(quadratic->floor / quadratic->weight);
    few.training =
        (RowSet){.count = few.rows, .terms = terms, .target = target, .quadratic = *quadratic};
    return weight * newton_minimise(&few, theta, job);
}

// The least squares of a few rows, which with luck hold no outlier.
static void fit_subset(const Problem *problem, uint64_t *random, double *theta) {
    const size_t size = problem->dimension;
    g_auto(Matrix) triangle = matrix_new(size + 1, size + 1);
    g_auto(Matrix) rows = matrix_new(size + 1, size + 1);
    for (size_t k = 0; k <= size; k++) {
        const size_t row = random_below(random, (uint32_t)problem->rows);
        matrix_row(&triangle, k)[k] = 1e-9 * problem->coordinates.target_size;
        vector_copy(matrix_row(&rows, k), matrix_row(&problem->training.terms, row), size);
        matrix_row(&rows, k)[size] = problem->training.target[row];
    }
    triangle_absorb(&triangle, &rows);
    for (size_t k = 0; k < size; k++) {
        theta[k] = matrix_row(&triangle, k)[size];
    }
    triangle_solve(&triangle, size, theta);
}

static void descend_and_keep(const Problem *problem, double *other, double *theta, double *lowest,
                             const Job *job) {
    const double loss = newton_minimise(problem, other, job);
    if (!(loss >= *lowest - 1e-12 * fabs(*lowest)) && !(isnan(loss) && isfinite(*lowest))) {
        *lowest = loss;
        vector_copy(theta, other, problem->dimension);
    }
}

static void try_subsets(const Problem *problem, double *theta, double *lowest, const Job *job) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    g_auto(Doubles) point = doubles_new(problem->dimension);
    g_auto(Doubles) chosen = doubles_new(problem->dimension);
    const double affordable = MOST_WORK / (evaluate_work(problem, 0) * (double)problem->dimension);
    const int count = (int)CLAMP(affordable, SUBSETS_A_DESCENT, MOST_SUBSETS);
    uint64_t random = 1;
    double least = INFINITY;
    for (int i = 1; i <= count && !job_cancelled(job); i++) {
        fit_subset(problem, &random, point);
        const double loss = evaluate_training(evaluator, point, NULL);
        if (loss < least) {
            least = loss;
            vector_copy(chosen, point, problem->dimension);
        }
        if (i % SUBSETS_A_DESCENT == 0 && isfinite(least)) {
            descend_and_keep(problem, chosen, theta, lowest, job);
            least = INFINITY;
        }
    }
}

static Minimum find_below(const Problem *problem, double *theta, const Job *job) {
    const double loss = newton_minimise(problem, theta, job);
    return (Minimum){.loss = loss, .fault = check_linear(problem, theta, loss)};
}

static Minimum find_lowest(const Problem *problem, double *theta, const Job *job) {
    // Terms that only bounds tell apart were fitted under a slight penalty.
    if (problem->quadratic && (!problem->terms->singular || problem_is_penalised(problem))) {
        g_autoptr(Evaluator) evaluator = evaluator_new(problem);
        return (Minimum){.loss = evaluate_training(evaluator, theta, NULL)};
    }
    if (problem->training.quadratic.target) {
        return (Minimum){.loss = minimise_over_factor(problem, theta, job)};
    }
    const bool is_of_residual = problem->loss_shape.degree > 0;
    double lowest = is_of_residual ? newton_minimise(problem, theta, job) : NAN;
    if (!isfinite(lowest) || !problem->convex) {
        g_auto(Doubles) start = doubles_new(problem->dimension);
        vector_copy(start, problem->start, problem->dimension);
        descend_and_keep(problem, start, theta, &lowest, job);
    }
    if (is_of_residual && !problem->convex) {
        try_subsets(problem, theta, &lowest, job);
    }
    return (Minimum){.loss = lowest, .fault = check_linear(problem, theta, lowest)};
}

const DirectMethod direct_for_terms = {SCALE_WHITEN, fit_roughly, find_lowest, find_below};
