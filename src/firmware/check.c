#include "firmware/check.h"

#include "base/number.h"
#include "model/shapes/shape.h"
#include "problem/evaluate/evaluate.h"
#include "problem/optimum/reference.h"
#include "run/online.h"
#include "run/plan.h"

#include <float.h>
#include <math.h>

// Past this ratio of a term's mean to its spread, a float keeps under two digits of the spread.
static const double LARGEST_OFFSET = 0.01 / FLT_EPSILON;
// The loss in float may be above ravine's by this share, or by the square of FLOAT_NOISE times the
// target's spread, which is as near as a float comes to an exact fit.
static const double FLOAT_EXCESS = 1e-4, FLOAT_NOISE = 1e-5;
// Of a term, what the others must not make up: as a rule, and at the limit of a float.
static const double USUAL_SHARE = 1e-4, FLOAT_SHARE = 2e-6;
// For trying an update rule, whose export does not hang on the outcome.
static const double AFFORDABLE_WORK = 2e7;
enum { MOST_JUDGED = 300 }; // parameters

static bool check_settings(const Settings *settings, GError **error) {
    const Precision *precision = settings_precision(settings);
    if (settings_optimizer(settings)->rule && plan_schedule(settings, 1).code == SCHEDULE_plateau) {
        return fail(error, "cannot export schedule plateau as C: it watches the loss; choose "
                           "another, such as `set schedule step`");
    }
    if (precision->digits < FLT_MANT_DIG) {
        return fail(error,
                    "cannot export precision %s as C: the file works in float; `set precision f32`",
                    precision->name);
    }
    return true;
}

// Value `j` is a term or, past the last, the target.
static bool check_fits_float(const Problem *problem, size_t j, const char *name, GError **error) {
    const Frame *standard = &problem->coordinates.standard;
    const double centre = fabs(standard->centres[j]), size = standard->sizes[j];
    if (isfinite(size) && centre > LARGEST_OFFSET * size) {
        return fail(error,
                    "cannot export %s as C: it varies by %s around %s, which a float cannot tell "
                    "apart; subtract the offset from the data",
                    name, number_brief(size, 2).text, number_brief(standard->centres[j], 3).text);
    }
    if (isfinite(size) && (size < FLT_MIN / FLT_EPSILON || size > FLT_MAX * FLT_EPSILON)) {
        return fail(error,
                    "cannot export %s as C: values near %s are beyond a float; use other units",
                    name, number_brief(size, 2).text);
    }
    return true;
}

bool check_exportable(const Run *run, GError **error) {
    const Problem *problem = run_problem(run);
    const Design *design = problem->task.design;
    if (!design) {
        return fail(error, "cannot export a surface as C: load data and give it a model");
    }
    if (design->shape && (design->shape->flaw || problem->dimension < problem->coefficient_count)) {
        return fail(error, "cannot export this shape as C: %s",
                    design->shape->flaw ? design->shape->flaw
                                        : "the points do not fix all its terms");
    }
    if (design->low && problem->options.scale == SCALE_WHITEN &&
        settings_optimizer(run_settings(run))->rule) {
        return fail(
            error,
            "cannot export bounds under scale whiten as C; choose another scale, or `optimizer newton`");
    }
    for (size_t k = design->has_intercept; k < problem->dimension; k++) {
        const size_t j = problem->coefficient_of[k];
        if (!check_fits_float(problem, j, problem->names[j], error)) {
            return false;
        }
    }
    if (problem->coordinates.loss_unit < FLT_MIN) {
        return fail(error,
                    "cannot export the loss as C: it is too small for a float; give %s "
                    "other units",
                    design->target_name);
    }
    return check_fits_float(problem, problem->coefficient_count, design->target_name, error) &&
           check_settings(run_settings(run), error);
}

typedef struct {
    Blueprint *blueprint;
    Emulator *emulator;
    const Run *run;
    const double *end;
    DeviceFit *fit;
    double *b;
    double share;
    size_t weakest; // the coordinate with that share
} Trial;

static bool check_rounding(Trial *trial, GError **error) {
    const Problem *problem = trial->blueprint->problem;
    const Rounding rounding = emulator_rounding(trial->emulator, trial->b);
    if (rounding.error <= fmax(sqrt(FLOAT_EXCESS) * rounding.residual,
                               FLOAT_NOISE * problem_target_spread(problem))) {
        return true;
    }
    if (!isfinite(rounding.error)) {
        return fail(error,
                    "cannot export this fit as C: its numbers are beyond a float; use other units");
    }
    return fail(error,
                "cannot export this fit as C: a float would put its predictions out by %s, beside "
                "residuals of %s; subtract an offset from the inputs%s",
                number_brief(rounding.error, 2).text, number_brief(rounding.residual, 2).text,
                trial->blueprint->optimizer->rule
                    ? ", or try `optimizer newton`, whose file can centre them"
                    : "");
}

// ravine's own loss at the listed coefficients.
static double loss_at(Trial *trial, bool in_float) {
    const Problem *problem = trial->blueprint->problem;
    g_auto(Doubles) coefficients = doubles_new(problem->coefficient_count);
    g_auto(Doubles) theta = doubles_new(problem->dimension);
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    emulator_listed(trial->emulator, trial->b, in_float, coefficients);
    problem_to_theta(problem, coefficients, theta);
    return evaluate_training(evaluator, theta, NULL);
}

static bool is_near(const Problem *problem, double loss, double lowest) {
    const Reference *reference = problem_known_reference(problem);
    const double noise = pow(FLOAT_NOISE, MAX(problem->loss_shape.degree, 1)) *
                         pow(problem_target_spread(problem), problem->loss_shape.degree) *
                         problem_row_weight(problem, problem->rows);
    return loss - lowest <=
           fmax(FLOAT_EXCESS * fabs(lowest - reference->perfect - reference->outliers), noise);
}

static bool check_newton(Trial *trial, GError **error) {
    const Problem *problem = trial->blueprint->problem;
    *trial->fit = emulator_run(trial->emulator, trial->b);
    if (run_is_online(trial->run)) {
        // These were only the first rows of a stream, and need not fix its fit.
        return true;
    }
    const char *reason = problem_known_reference(problem)->reason;
    if (trial->fit->verdict != DEVICE_CONVERGED && reason) {
        return fail(error, "cannot export this fit as C: %s", reason);
    }
    if (trial->fit->verdict == DEVICE_DEGENERATE && trial->blueprint->shape_axes &&
        trial->share > 0) {
        return fail(error, "cannot export this shape as C: the file would find that these points "
                           "hold a stray, or barely fix the shape; load a cleaner log");
    }
    if (trial->fit->verdict == DEVICE_DEGENERATE) {
        return fail(error,
                    "cannot export this fit as C: to a float's accuracy the rows do not fix %s; %s",
                    problem->names[problem->coefficient_of[trial->weakest]],
                    problem->convex ? "leave it out, or `set l2 1e-4`"
                                    : "give a better start, such as `start best`");
    }
    if (!check_rounding(trial, error)) {
        return false;
    }
    const double loss = loss_at(trial, false), best = problem_best(problem);
    const bool has_all = emulator_rows(trial->emulator) == problem->rows;
    if (trial->fit->verdict != DEVICE_CONVERGED ||
        (has_all && !isnan(best) && !is_near(problem, loss, best))) {
        return fail(
            error,
            "cannot export this fit as C: in float, newton %s at a loss of %s, and the best "
            "is %s%s",
            trial->fit->verdict == DEVICE_CONVERGED ? "ends" : "gives up",
            number_brief(loss, 6).text, isnan(best) ? "not known" : number_brief(best, 6).text,
            problem->convex ? "" : "; give a better start, such as `start best`");
    }
    trial->blueprint->loses_digits = !is_near(problem, loss_at(trial, true), loss);
    return true;
}

static bool check_descent(Trial *trial, GError **error) {
    const Blueprint *blueprint = trial->blueprint;
    blueprint_fitted_at(blueprint, trial->end, trial->b);
    if (!check_rounding(trial, error)) {
        return false;
    }
    const double rows =
        blueprint->batches ? blueprint->batch_high : (double)emulator_rows(trial->emulator);
    const bool affordable =
        blueprint->steps * rows * (blueprint->dimension + 10) < AFFORDABLE_WORK &&
        blueprint->dimension <= MOST_JUDGED;
    *trial->fit = affordable ? emulator_run(trial->emulator, trial->b) : (DeviceFit){.steps = NAN};
    return true;
}

// The last of a shape's values are its spread, its coverage and its strays.
static void add_quality(Blueprint *blueprint, const double *coefficients) {
    g_autofree double *values = g_new(double, blueprint->derived->count);
    derived_evaluate(blueprint->derived, blueprint->problem->task.design, coefficients, NULL,
                     values, NULL);
    g_array_append_vals(blueprint->quality, values + blueprint->computed - 3, 2);
}

static bool try_blueprint(Trial *trial, GError **error) {
    Blueprint *blueprint = trial->blueprint;
    emulator_measure(trial->emulator);
    // Other rows may fix the fit a good deal less well than these before it is called degenerate.
    blueprint->least_share = FLOAT_SHARE;
    const bool is_judged = !blueprint->optimizer->rule || blueprint->dimension <= MOST_JUDGED;
    trial->share = is_judged ? emulator_least_share(trial->emulator, &trial->weakest) : 0;
    blueprint->least_share = CLAMP(trial->share / 100, FLOAT_SHARE, USUAL_SHARE);

    blueprint_fitted_at(blueprint, run_theta(trial->run), trial->b);
    if (blueprint->shape_axes) {
        add_quality(blueprint, trial->b);
    }
    g_array_set_size(blueprint->fitted, (guint)blueprint->dimension);
    emulator_weights(trial->emulator, trial->b, table_values(blueprint->fitted));
    return check_rounding(trial, error) &&
           (blueprint->optimizer->rule ? check_descent : check_newton)(trial, error);
}

bool check_in_float(Blueprint *blueprint, const Run *run, const double *end, DeviceFit *fit,
                    const Job *job, GError **error) {
    g_autoptr(Emulator) emulator = emulator_new(blueprint, job);
    g_auto(Doubles) b = doubles_new((size_t)blueprint->dimension);
    Trial trial = {blueprint, emulator, run, end, fit, b, 0, 0};
    g_autoptr(GError) fault = NULL;
    const bool is_firm = try_blueprint(&trial, &fault) && trial.share > 10 * USUAL_SHARE;
    if (!is_firm && blueprint_centre_inputs(blueprint)) {
        g_clear_error(&fault);
        try_blueprint(&trial, &fault);
    }
    return job_continues(job, error) && (!fault || fail(error, "%s", fault->message));
}
