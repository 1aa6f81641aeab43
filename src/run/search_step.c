// Steps of the `auto` optimizer. Given a small batch, it doubles it at each step until it has all
// the rows, since a line search means little on noise.
#include "optim/lbfgs.h"
#include "run/state.h"

#include <math.h>

static const double ASIDE = 1e-6;

typedef struct {
    Run *run;
    Batch batch;
} Objective;

static double cost_at(void *data, const double *theta, double *gradient) {
    const Objective *objective = data;
    Run *run = objective->run;
    run->progress.rows_seen += objective->batch.count;
    const double loss =
        run->evaluator->kernels->evaluate(run->evaluator, theta, objective->batch, gradient);
    if (run->plan.precision) {
        run->progress.overflows +=
            precision_round(run->plan.precision, gradient, run->problem->dimension);
    }
    return loss / run->problem->core->loss_unit;
}

static Batch next_batch(Run *run) {
    Progress *progress = &run->progress;
    const double size = (double)sampler_size(&run->plan, progress->step) * exp2(progress->count);
    return size >= (double)run->problem->rows
               ? batch_of_all(run->rows)
               : sampler_take(&run->sampler, &progress->place, run->rows, (size_t)size);
}

void run_search_step(Run *run, const Batch *rows) {
    Progress *progress = &run->progress;
    const size_t dimension = run->problem->dimension;
    Objective objective = {run, rows ? *rows : next_batch(run)};
    const bool has_all = !rows && batch_is_all(objective.batch);
    const Lbfgs lbfgs = {&run->whitening, run->problem->task.surface != NULL,
                         run_vector(run, VECTOR_MEMORY), cost_at, &objective};
    double *theta = run_vector(run, VECTOR_THETA), *gradient = run_vector(run, VECTOR_GRADIENT);
    progress->step++;
    progress->count++;
    if (progress->stuck) {
        return;
    }
    if (!progress->has_gradient || !has_all) {
        progress->search_cost = cost_at(&objective, theta, gradient);
    }
    vector_copy(run_vector(run, VECTOR_EARLIER), theta, dimension);
    const bool moved = lbfgs_step(&lbfgs, theta, &progress->search_cost, gradient);
    // Just on a kink, as l1 is at the start, the gradient need not point uphill. Beside it, it
    // does.
    const bool steps_aside = !moved && !run->problem->smooth && progress->count == 1;
    if (steps_aside) {
        vector_add(theta, -ASIDE, gradient, dimension);
    }
    progress->stuck = has_all && !moved && !steps_aside;
    progress->has_gradient = has_all && !run->plan.precision && !steps_aside;
    if (!has_all) {
        lbfgs_forget(&lbfgs);
    }
    if (run->plan.precision) {
        progress->overflows += precision_round(run->plan.precision, theta, dimension);
    }
}
