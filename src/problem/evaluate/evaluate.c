#include "problem/evaluate/evaluate.h"

#include <math.h>

// Below this many operations, waking other threads costs more than it saves.
static const double WORK_WORTH_SHARING = 1e6;

size_t pack_size(void) {
    return PACK_VECTORS * isa_lanes();
}

static void add_model(Evaluator *evaluator, const Design *design) {
    const size_t count = design->coefficient_count;
    evaluator->model = machine_new(design->predict);
    evaluator->model_gradient = machine_new(design->predict_gradient);
    evaluator->coefficients = doubles_new(count);
    evaluator->derivatives = matrix_new(count, PROGRAM_BLOCK);
    evaluator->model_inputs = g_new0(const double *, count + design->input_count);
    evaluator->model_outputs = g_new0(double *, count + 1);
    evaluator->model_outputs[0] = evaluator->predictions;
    for (size_t j = 0; j < count; j++) {
        evaluator->model_inputs[j] = &evaluator->coefficients[j];
        evaluator->model_outputs[j + 1] = matrix_row(&evaluator->derivatives, j);
    }
}

static Evaluator *single_evaluator_new(const Problem *problem) {
    const Task *task = &problem->task;
    Evaluator *evaluator = g_new0(Evaluator, 1);
    evaluator->problem = problem;
    evaluator->kernels = ISA_PICK(evaluate_kernels);
    evaluator->predictions =
        doubles_new((size_t)6 * PROGRAM_BLOCK + (size_t)PACK_ROWS * LARGEST_PACK);
    evaluator->costs = evaluator->predictions + PROGRAM_BLOCK;
    evaluator->targets = evaluator->costs + PROGRAM_BLOCK;
    evaluator->loss_inputs = evaluator->targets + PROGRAM_BLOCK;
    evaluator->slopes = evaluator->loss_inputs + (size_t)3 * PROGRAM_BLOCK;
    evaluator->scratch =
        doubles_new(round_up(problem->coefficient_count, MOST_LANES) * MAX(PACK_ROWS, pack_size()));
    evaluator->point = doubles_new(problem->dimension);
    evaluator->point_gradient = doubles_new(problem->dimension);
    if (task->surface) {
        evaluator->model = machine_new(task->surface->value);
        evaluator->model_gradient = machine_new(task->surface->value_and_gradient);
        evaluator->curvature = machine_new(task->surface->hessian);
        return evaluator;
    }
    const size_t inputs = task->design->predict ? task->design->input_count : 0;
    evaluator->gathered = matrix_new(inputs + task->design->extra_count, PROGRAM_BLOCK);
    if (task->design->predict) {
        add_model(evaluator, task->design);
    }
    if (!task->loss->kind) {
        evaluator->cost = machine_new(task->loss->cost_and_slope);
        evaluator->curvature = machine_new(task->loss->curvature);
        evaluator->cost_inputs = g_new0(const double *, 3 + task->design->extra_count);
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
    g_clear_pointer(&evaluator->model, machine_free);
    g_clear_pointer(&evaluator->model_gradient, machine_free);
    g_clear_pointer(&evaluator->cost, machine_free);
    g_clear_pointer(&evaluator->curvature, machine_free);
    matrix_clear(&evaluator->gathered);
    matrix_clear(&evaluator->derivatives);
    free(evaluator->predictions);
    free(evaluator->coefficients);
    free(evaluator->scratch);
    free(evaluator->point);
    free(evaluator->point_gradient);
    g_free(evaluator->model_inputs);
    g_free(evaluator->model_outputs);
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
    const Batch all = batch_of_all(&evaluator->problem->core->training);
    return evaluator->kernels->evaluate(evaluator, theta, all, gradient);
}

double evaluate_holdout(Evaluator *evaluator, const double *theta) {
    const Batch all = batch_of_all(&evaluator->problem->core->holdout);
    return all.count ? evaluator->kernels->evaluate(evaluator, theta, all, NULL) : NAN;
}

double evaluate_work(const Problem *problem, size_t rows) {
    const ProblemCore *core = problem->core;
    const double dimension = (double)problem->dimension;
    if (rows == 0 && core->training.quadratic.target) {
        return 120 + dimension * dimension;
    }
    const double model = core->kind == PROBLEM_LINEAR ? dimension : 20 * dimension;
    const double loss = core->loss_code >= LOSS_logistic ? 30 : 4;
    return 20 + (double)(rows ? rows : problem->rows) * (model + loss);
}
