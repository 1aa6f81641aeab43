#include "advice/level_ground.h"

#include "problem/evaluate/evaluate.h"

static double gradient_length(const Evidence *evidence) {
    g_autoptr(Evaluator) evaluator = evaluator_new(evidence->problem);
    g_auto(Doubles) gradient = doubles_new(evidence->problem->dimension);
    evaluate_training(evaluator, run_theta(evidence->run), gradient);
    // What presses against a bound moves nothing.
    for (size_t k = 0; k < evidence->problem->dimension; k++) {
        const bool is_held = bounds_block(&evidence->problem->coordinates.bounds, k,
                                          run_theta(evidence->run)[k], -gradient[k]);
        gradient[k] = is_held ? 0 : gradient[k];
    }
    return vector_norm(gradient, evidence->problem->dimension);
}

// Flat, for how far above the best it is, on a cost that is not one bowl.
static bool is_on_level_ground(const Evidence *evidence) {
    const Problem *problem = evidence->problem;
    if (problem->convex || !problem_optimum(problem) || !(evidence->status.excess > RUN_TARGET)) {
        return false;
    }
    g_auto(Doubles) way = doubles_new(problem->dimension);
    vector_copy(way, problem_optimum(problem), problem->dimension);
    vector_add(way, -1, run_theta(evidence->run), problem->dimension);
    const double height =
        (evidence->status.loss - problem_best(problem)) / problem->coordinates.loss_unit;
    return gradient_length(evidence) * vector_norm(way, problem->dimension) < 0.1 * height;
}

static bool is_on_a_bound(const Problem *problem, const double *theta) {
    bool is_on = false;
    for (size_t k = 0; k < problem->dimension; k++) {
        is_on |= bounds_block(&problem->coordinates.bounds, k, theta[k], 0);
    }
    return is_on;
}

bool is_in_local_minimum(const Evidence *evidence, Finding *finding) {
    const RunStatus *status = &evidence->status;
    if (!is_on_level_ground(evidence)) {
        return false;
    }
    g_auto(Doubles) theta = doubles_new(evidence->problem->dimension);
    vector_copy(theta, run_theta(evidence->run), evidence->problem->dimension);
    g_auto(Minimum) below = minimum_below(evidence->problem, theta, evidence->job);
    const Curvature curvature = curvature_at(evidence->problem, theta);
    if (below.fault || !(status->loss - below.loss < 0.1 * (status->loss - status->best)) ||
        !(curvature.flattest > 0 || is_on_a_bound(evidence->problem, theta))) {
        return false;
    }
    say(finding,
        "In a local minimum: the loss is %s here and rises in every direction, but %s has been found elsewhere. Only another start gets there.",
        BRIEF(evidence->status.loss), BRIEF(problem_best(evidence->problem)));
    finding->remedy.kind = REMEDY_BEST_START;
    return true;
}

static void suggest_leaving_level_ground(const Evidence *evidence, Finding *finding) {
    say(finding, " The gradient is only %s long, with the loss %s above the best.",
        BRIEF(gradient_length(evidence)),
        BRIEF(evidence->status.loss - problem_best(evidence->problem)));
    suggest(finding, TO_WORD(SETTING_OPTIMIZER, OPTIMIZER_adam), TO_AUTO_RATE);
}

bool is_on_saddle(const Evidence *evidence, Finding *finding) {
    const Curvature curvature = evidence->curvature;
    if (!(curvature.flattest < 0 && curvature.steepest > -0.3 * curvature.flattest) ||
        !is_on_level_ground(evidence)) {
        return false;
    }
    say(finding, "On a saddle: the ground curves up one way (%s) and down another (%s).",
        BRIEF(curvature.steepest), BRIEF(curvature.flattest));
    suggest_leaving_level_ground(evidence, finding);
    return true;
}

bool is_on_plateau(const Evidence *evidence, Finding *finding) {
    if (!is_on_level_ground(evidence)) {
        return false;
    }
    say(finding, "On a plateau: steps that follow the gradient's size barely move.");
    suggest_leaving_level_ground(evidence, finding);
    if (evidence->problem->task.design) {
        say(finding, " The start is to blame: it lies too far from the fit.");
    }
    return true;
}
