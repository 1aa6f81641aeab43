// The `auto` optimizer. Its batches double, since a line search means little on noise.
#include "optim/descent.h"
#include "optim/methods/lbfgs.h"
#include "problem/evaluate/curvature.h"

static const double ASIDE = 1e-6;

// The rows of its state. The first holds only the cost that goes with the gradient.
enum { KNOWN_COST = VECTOR_STATE, KNOWN_GRADIENT, LBFGS_MEMORY };

static size_t state_rows(G_GNUC_UNUSED size_t dimension) {
    return LBFGS_MEMORY - VECTOR_STATE + LBFGS_MEMORY_ROWS;
}

static void *whitening_new(const Problem *problem) {
    const Matrix whitening = curvature_whitening(problem, problem->start);
    return g_memdup2(&whitening, sizeof whitening);
}

static void whitening_free(void *whitening) {
    matrix_clear(whitening);
    g_free(whitening);
}

typedef struct {
    const Descent *descent;
    Batch batch;
} Objective;

static double cost_at(void *data, const double *theta, double *gradient) {
    const Objective *objective = data;
    const Descent *descent = objective->descent;
    Evaluator *evaluator = descent->evaluator;
    descent->counters->rows_seen += objective->batch.count;
    const double loss = evaluator->kernels->evaluate(evaluator, theta, objective->batch, gradient);
    descent_round(descent, gradient);
    return loss / evaluator->problem->coordinates.loss_unit;
}

static double iterate(const Descent *descent, Batch batch, G_GNUC_UNUSED double share) {
    const Problem *problem = descent->evaluator->problem;
    Counters *counters = descent->counters;
    Objective objective = {descent, batch};
    const bool has_all = batch_is_all(batch) && !descent->plan->endless;
    const Lbfgs lbfgs = {descent->workspace,
                         !problem->task.design,
                         descent_vector(descent, LBFGS_MEMORY),
                         cost_at,
                         &objective,
                         &problem->coordinates.bounds};
    double *theta = descent_vector(descent, VECTOR_THETA);
    double *cost = descent_vector(descent, KNOWN_COST);
    double *gradient = descent_vector(descent, KNOWN_GRADIENT);
    counters->step++;
    counters->count++;
    if (!counters->stuck && (!counters->has_gradient || !has_all)) {
        *cost = cost_at(&objective, theta, gradient);
    }
    const double loss = *cost * problem->coordinates.loss_unit;
    vector_copy(descent_vector(descent, VECTOR_GRADIENT), gradient, problem->dimension);
    if (counters->stuck) {
        return loss;
    }
    const bool moved = lbfgs_step(&lbfgs, theta, cost, gradient);
    // Just on a kink, as l1 is at the start, the gradient need not point uphill. Beside it, it
    // does.
    const bool steps_aside = !moved && !problem->smooth && counters->count == 1;
    if (steps_aside) {
        vector_add(theta, -ASIDE, gradient, problem->dimension);
    }
    counters->stuck = has_all && !moved && !steps_aside;
    counters->has_gradient = has_all && !descent->plan->precision && !steps_aside;
    if (!has_all) {
        lbfgs_forget(&lbfgs);
    }
    descent_round_theta(descent);
    return loss;
}

const Method auto_method = {state_rows, whitening_new, whitening_free, iterate, NULL};
