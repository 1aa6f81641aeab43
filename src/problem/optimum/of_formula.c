// The optimum of a formula.
#include "problem/optimum/direct.h"
#include "problem/optimum/newton.h"
#include "problem/optimum/round_start.h"
#include "problem/optimum/search.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static Problem without_penalty(const Problem *problem) {
    Problem plain = *problem;
    plain.options.l1 = plain.options.l2 = 0;
    plain.smooth = plain.loss_shape.smooth;
    return plain;
}

// Under a delta far below the noise, since outliers can drag least squares off to infinity.
static void fit_roughly(const Problem *problem, double *theta, const Job *job) {
    if (problem->loss_shape.square > 0 || !loss_leaves_option(problem->task.loss)) {
        return;
    }
    g_auto(Doubles) work = doubles_new(problem->rows);
    const double spread = gsl_stats_mad(problem->training.target, 1, problem->rows, work);
    Problem robust = without_penalty(problem);
    robust.loss_option = 1e-2 * (spread > 0 ? spread : problem_target_spread(problem));
    Findings findings = search_formula(&robust, problem->anchor, job);
    problem_to_theta(problem, findings.lowest.coefficients, theta);
    landing_clear(&findings.lowest);
}

static Minimum minimum_of(const Problem *problem, Landing *landing, double *theta, const Job *job) {
    problem_to_theta(problem, landing->coefficients, theta);
    if (problem_is_penalised(problem)) {
        return (Minimum){.loss = newton_minimise(problem, theta, job)};
    }
    g_auto(Marquardt) fit = marquardt_new(problem);
    g_autofree bool *is_redundant = g_new0(bool, problem->coefficient_count);
    const bool is_loose = !landing->fault && check_rank(&fit, landing->coefficients, is_redundant) <
                                                 problem->coefficient_count;
    return (Minimum){.loss = evaluate_training(fit.evaluator, theta, NULL),
                     .fault = g_steal_pointer(&landing->fault),
                     .redundant = is_loose ? check_names(problem, is_redundant) : NULL};
}

static Minimum find_below(const Problem *problem, double *theta, const Job *job) {
    if (problem_is_penalised(problem)) {
        return (Minimum){.loss = newton_minimise(problem, theta, job)};
    }
    g_auto(Marquardt) fit = marquardt_new(problem);
    g_auto(Doubles) coefficients = doubles_new(problem->coefficient_count);
    fit.job = job;
    problem_to_coefficients(problem, theta, coefficients);
    g_auto(Landing) landing = search_below(&fit, coefficients);
    return minimum_of(problem, &landing, theta, job);
}

static Minimum find_lowest(const Problem *problem, double *theta, const Job *job) {
    const Problem plain = without_penalty(problem);
    Findings findings = search_formula(&plain, problem->anchor, job);
    g_auto(Landing) landing = findings.lowest;
    Minimum minimum = minimum_of(problem, &landing, theta, job);
    minimum.is_doubtful = findings.is_doubtful && !minimum.fault;
    // A penalty can favour another basin than the data alone does.
    g_auto(Doubles) other = doubles_new(problem->dimension);
    vector_copy(other, problem->start, problem->dimension);
    const double loss = problem_is_penalised(problem) ? newton_minimise(problem, other, job) : NAN;
    if (loss < minimum.loss - 1e-12 * fabs(minimum.loss) ||
        (isfinite(loss) && !isfinite(minimum.loss))) {
        minimum.loss = loss;
        vector_copy(theta, other, problem->dimension);
    }
    return minimum;
}

const DirectMethod direct_for_formula = {SCALE_NONE, fit_roughly, find_lowest, find_below};

void optimum_choose_anchor(const Problem *problem, const double *theta, bool is_minimum) {
    const Problem plain = without_penalty(problem);
    g_auto(Doubles) coefficients = doubles_new(problem->coefficient_count);
    problem_to_coefficients(problem, theta, coefficients);
    round_start(&plain, coefficients, is_minimum, problem->anchor);
    bounds_project(&problem->bounds, problem->anchor);
}
