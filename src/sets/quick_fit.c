#include "sets/quick_fit.h"

#include "linalg/matrix.h"
#include "model/shapes/shape.h"
#include "problem/covariance.h"

#include <math.h>

enum { MOST_COEFFICIENTS = 64, MOST_PASSES = 24 };

// The normal equations lose as many digits as a variance is inflated by the other terms.
static const double MOST_INFLATION = 1e7;
// It has arrived when a step removes no more than this share of the squared residuals, or no more
// than rounding leaves of the squared targets.
static const double REMOVABLE = 1e-14, ROUNDING = 1e-28;

struct QuickFitter {
    size_t count; // of coefficients
    double weight;
    bool sum;
    const FitExtras *extras;
    ModelPass pass;
    DesignReader *reader;
    DesignBlock block; // the last that was read

    Matrix gram;  // of the derivatives
    double *root; // of its inverse, as covariance.h lays that out
    double *coefficients, *gradient, *step, *products;
    double *residuals;
    double squares, sizes; // sums over the residuals
    double target_squares, target_spread;
};

QuickFitter *quick_fitter_new(const Task *task, const Settings *settings, const FitExtras *extras) {
    const size_t count = task->design->coefficient_count;
    const ProblemOptions options = settings_problem_options(settings);
    const LossKind *kind = task->loss->kind;
    if (!kind || kind->shape.square == 0 || options.l1 > 0 || options.l2 > 0 ||
        options.holdout > 0 || task->design->low || task->design->weights ||
        count > MOST_COEFFICIENTS) {
        return NULL;
    }
    QuickFitter *fitter = g_new(QuickFitter, 1);
    *fitter = (QuickFitter){.count = count,
                            .weight = kind->shape.square,
                            .sum = options.sum,
                            .extras = extras,
                            .pass = model_pass_new(&task->design->hypothesis),
                            .reader = design_reader_new(task->design),
                            .gram = matrix_new(count, count),
                            .root = doubles_new(count * count),
                            .coefficients = doubles_new(count),
                            .gradient = doubles_new(count),
                            .step = doubles_new(count),
                            .products = doubles_new(count),
                            .residuals = doubles_new(PROGRAM_BLOCK)};
    return fitter;
}

void quick_fitter_free(QuickFitter *fitter) {
    model_pass_clear(&fitter->pass);
    design_reader_free(fitter->reader);
    matrix_clear(&fitter->gram);
    free(fitter->root);
    free(fitter->coefficients);
    free(fitter->gradient);
    free(fitter->step);
    free(fitter->products);
    free(fitter->residuals);
    g_free(fitter);
}

static void add_products(QuickFitter *fitter, size_t from, const double *values, double *sums) {
    vectors_dot(fitter->pass.derivatives + from, fitter->count - from, values, fitter->block.count,
                fitter->products);
    for (size_t j = from; j < fitter->count; j++) {
        sums[j] += fitter->products[j - from];
    }
}

// A set of one block is read only once.
static void read_block(QuickFitter *fitter, const Design *design, size_t first) {
    if (fitter->block.count < design->rows) {
        fitter->block = design_read(fitter->reader, first);
    }
}

static void measure_target(QuickFitter *fitter, const Design *design) {
    double origin = 0, sum = 0, squares = 0;
    for (size_t first = 0; first < design->rows; first += PROGRAM_BLOCK) {
        read_block(fitter, design, first);
        const double *target = fitter->block.target;
        origin = first == 0 ? target[0] : origin;
        for (size_t i = 0; i < fitter->block.count; i++) {
            sum += target[i] - origin;
            squares += (target[i] - origin) * (target[i] - origin);
        }
    }
    const double rows = (double)design->rows, mean = origin + sum / rows;
    fitter->target_spread = squares - sum * sum / rows;
    fitter->target_squares = fitter->target_spread + rows * mean * mean;
}

// The sums at the present coefficients; of the Gram matrix, only the upper triangle.
static void pass_over_rows(QuickFitter *fitter, const Design *design, bool with_gram) {
    double *residuals = fitter->residuals, squares = 0, sizes = 0;
    vector_zero(fitter->gradient, fitter->count);
    vector_zero(fitter->gram.values, with_gram ? fitter->count * fitter->gram.stride : 0);
    for (size_t first = 0; first < design->rows; first += PROGRAM_BLOCK) {
        read_block(fitter, design, first);
        const DesignBlock block = fitter->block;
        model_predict(&fitter->pass, fitter->coefficients, block.inputs, block.count, residuals,
                      true);
        for (size_t i = 0; i < block.count; i++) {
            residuals[i] = block.target[i] - residuals[i];
            squares += residuals[i] * residuals[i];
            sizes += fabs(residuals[i]);
        }
        add_products(fitter, 0, residuals, fitter->gradient);
        for (size_t j = 0; with_gram && j < fitter->count; j++) {
            add_products(fitter, j, fitter->pass.derivatives[j], matrix_row(&fitter->gram, j));
        }
    }
    fitter->squares = squares;
    fitter->sizes = sizes;
}

// Returns how much of the squared residuals the step would remove if the model were linear.
static double find_step(QuickFitter *fitter) {
    const size_t count = fitter->count;
    double removed = 0;
    vector_zero(fitter->step, count);
    for (size_t k = 0; k < count; k++) {
        double along = 0;
        for (size_t j = 0; j <= k; j++) {
            along += fitter->root[j * count + k] * fitter->gradient[j];
        }
        for (size_t j = 0; j <= k; j++) {
            fitter->step[j] += fitter->root[j * count + k] * along;
        }
        removed += along * along;
    }
    return removed;
}

static bool is_well_conditioned(const QuickFitter *fitter) {
    covariance_errors(fitter->root, fitter->count, fitter->products);
    bool sound = true;
    for (size_t j = 0; j < fitter->count; j++) {
        const double error = fitter->products[j];
        sound &= matrix_row(&fitter->gram, j)[j] * error * error < MOST_INFLATION;
    }
    return sound;
}

static void move_by(QuickFitter *fitter, double share) {
    for (size_t j = 0; j < fitter->count; j++) {
        fitter->coefficients[j] += share * fitter->step[j];
    }
}

static bool descend(QuickFitter *fitter, const Design *design) {
    const bool linear = design->hypothesis.kind->linear;
    double lowest = INFINITY, share = 1;
    for (int i = 0; i < MOST_PASSES; i++) {
        const bool with_gram = i == 0 || !linear;
        const double rounding = ROUNDING * fitter->target_squares;
        pass_over_rows(fitter, design, with_gram);
        if (i > 0 && !(fitter->squares <= lowest * (1 + 1e-12) + rounding)) {
            share /= 2;
            move_by(fitter, -share);
            continue;
        }
        if (!isfinite(fitter->squares) ||
            (with_gram && !gram_inverse_root(&fitter->gram, fitter->root))) {
            return false;
        }
        const double removed = find_step(fitter);
        lowest = fitter->squares;
        share = 1;
        move_by(fitter, share);
        if (removed <= REMOVABLE * fitter->squares + rounding) {
            return is_well_conditioned(fitter);
        }
    }
    return false;
}

static Fit fit_of(const QuickFitter *fitter, const Design *design) {
    const size_t count = fitter->count;
    const double rows = (double)design->rows, squares = fitter->squares;
    const double deviation = sqrt(squares / (rows - (double)count));
    Fit fit = fit_new(FIT_CONVERGED, NULL);
    fit.convex = design->hypothesis.kind->linear;
    fit.rank = count;
    fit.rows = rows;
    fit.loss = fitter->weight * squares / (fitter->sum ? 1 : rows);
    fit.quality.rmse = sqrt(squares / rows);
    fit.quality.mae = fitter->sizes / rows;
    fit.quality.r_squared = fitter->target_spread > 0 ? 1 - squares / fitter->target_spread : NAN;
    fit.coefficients = g_memdup2(fitter->coefficients, count * sizeof(double));
    for (size_t i = 0; i < count * count; i++) {
        fitter->root[i] *= deviation;
    }
    fit_complete(&fit, fitter->extras, design, fitter->root);
    return fit;
}

// A shape was solved when its points were judged.
static bool take_shape(QuickFitter *fitter, const Design *design, Fit *fit) {
    ShapeSolution solution;
    if (design->shape->flaw) {
        *fit = fit_new(FIT_DEGENERATE, design->shape->flaw);
        fit->rows = (double)design->rows;
        return true;
    }
    if (!shape_solution(design->shape, &solution, fitter->root)) {
        return false;
    }
    vector_copy(fitter->coefficients, solution.coefficients, fitter->count);
    fitter->squares = solution.squares;
    fitter->sizes = solution.sizes;
    fitter->target_spread = solution.target_spread;
    *fit = fit_of(fitter, design);
    return true;
}

bool quick_fit(QuickFitter *fitter, const Design *design, const double *start, Fit *fit) {
    if (design->rows <= fitter->count) {
        return false;
    }
    if (design->shape) {
        return take_shape(fitter, design, fit);
    }
    for (size_t j = 0; j < fitter->count; j++) {
        fitter->coefficients[j] = start ? start[j] : 0;
    }
    design_reader_move(fitter->reader, design);
    fitter->block.count = 0;
    measure_target(fitter, design);
    if (!descend(fitter, design)) {
        return false;
    }
    *fit = fit_of(fitter, design);
    return true;
}
