#include "problem/evaluate/evaluate.h"

#include <math.h>

// Below this many operations, waking other threads costs more than it saves.
static const double WORK_WORTH_SHARING = 1e6;

size_t pack_size(void) {
    return PACK_VECTORS * isa_lanes();
}

static Evaluator *single_evaluator_new(const Problem *problem) {
    const Task *task = &problem->task;
    Evaluator *evaluator = g_new0(Evaluator, 1);
    evaluator->problem = problem;
    evaluator->kernels = ISA_PICK(evaluate_kernels);
    const Hypothesis *hypothesis = problem->hypothesis;
    const size_t outputs = hypothesis->output_count * PROGRAM_BLOCK;
    evaluator->predictions =
        doubles_new(2 * outputs + (size_t)6 * PROGRAM_BLOCK + (size_t)PACK_ROWS * LARGEST_PACK);
    evaluator->costs = evaluator->predictions + outputs;
    evaluator->targets = evaluator->costs + PROGRAM_BLOCK;
    evaluator->weights = evaluator->targets + PROGRAM_BLOCK;
    evaluator->loss_inputs = evaluator->weights + PROGRAM_BLOCK;
    evaluator->slopes = evaluator->loss_inputs + (size_t)3 * PROGRAM_BLOCK;
    evaluator->scratch =
        doubles_new(round_up(problem->coefficient_count, MOST_LANES) * MAX(PACK_ROWS, pack_size()));
    evaluator->point = doubles_new(problem->dimension);
    evaluator->point_gradient = doubles_new(problem->dimension);
    evaluator->model = model_pass_new(hypothesis);
    const size_t inputs = problem_is_linear(problem) ? 0 : hypothesis->input_count;
    const size_t extras = task->design ? task->design->extra_count : 0;
    evaluator->gathered = matrix_new(inputs + extras, PROGRAM_BLOCK);
    if (!problem_is_linear(problem)) {
        evaluator->coefficients = doubles_new(problem->coefficient_count);
        evaluator->model_inputs = g_new0(const double *, inputs);
    }
    if (task->loss && !task->loss->kind) {
        evaluator->cost = machine_new(task->loss->cost_and_slope);
        evaluator->curvature = machine_new(task->loss->curvature);
        evaluator->cost_inputs = g_new0(const double *, 3 + extras);
    }
    return evaluator;
}

Evaluator *evaluator_new(const Problem *problem) {
    Evaluator *evaluator = single_evaluator_new(problem);
    if (evaluate_work(problem, 0) > WORK_WORTH_SHARING && !problem->quadratic) {
        for (size_t i = 0; i < EVALUATOR_PARTS; i++) {
            evaluator->parts[i] = single_evaluator_new(problem);
        }
    }
    return evaluator;
}

static void single_evaluator_free(Evaluator *evaluator) {
    model_pass_clear(&evaluator->model);
    g_clear_pointer(&evaluator->cost, machine_free);
    g_clear_pointer(&evaluator->curvature, machine_free);
    matrix_clear(&evaluator->gathered);
    free(evaluator->predictions);
    free(evaluator->coefficients);
    free(evaluator->scratch);
    free(evaluator->point);
    free(evaluator->point_gradient);
    g_free(evaluator->model_inputs);
    g_free(evaluator->cost_inputs);
    g_free(evaluator);
}

void evaluator_free(Evaluator *evaluator) {
    for (size_t i = 0; i < EVALUATOR_PARTS; i++) {
        g_clear_pointer(&evaluator->parts[i], single_evaluator_free);
    }
    single_evaluator_free(evaluator);
}

double evaluate_training(Evaluator *evaluator, const double *theta, double *gradient) {
    const Batch all = batch_of_all(&evaluator->problem->training);
    return evaluator->kernels->evaluate(evaluator, theta, all, gradient);
}

double evaluate_holdout(Evaluator *evaluator, const double *theta) {
    const Batch all = batch_of_all(&evaluator->problem->holdout);
    return all.count ? evaluator->kernels->evaluate(evaluator, theta, all, NULL) : NAN;
}

double evaluate_work(const Problem *problem, size_t rows) {
    const double dimension = (double)problem->dimension;
    if (rows == 0 && problem->training.quadratic.target) {
        return 120 + dimension * dimension;
    }
    const double model = problem->hypothesis->kind->work * dimension,
                 loss = problem->loss_shape.work;
    return 20 + (double)(rows ? rows : problem->rows) * (model + loss);
}
