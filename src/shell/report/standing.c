#include "shell/report/standing.h"

#include "advice/advice.h"
#include "base/number.h"
#include "model/derived.h"
#include "model/shapes/shape.h"
#include "problem/optimum/quality.h"
#include "run/arithmetic.h"
#include "run/online.h"
#include "shell/report/layout.h"
#include "shell/session/racers.h"
#include "shell/syntax/command.h"

#include <math.h>
#include <string.h>

static void set_operations(json_t *object, const char *key, Arithmetic arithmetic) {
    result_set_count(object, key, round(arithmetic_operations(arithmetic)));
}

static json_t *cost_of(const Run *run, RunStatus status) {
    const Optimizer *optimizer = settings_optimizer(run_settings(run));
    const size_t bytes = optimizer_numbers_kept(optimizer, run_problem(run)->dimension) *
                         run_problem(run)->dimension * settings_precision(run_settings(run))->bytes;
    json_t *cost = json_pack("{sisisisI}", "multiplies", optimizer->cost.multiplies, "divides",
                             optimizer->cost.divides, "roots", optimizer->cost.roots, "state_bytes",
                             (json_int_t)bytes);
    const Problem *problem = run_problem(run);
    const Settings *settings = run_settings(run);
    set_operations(cost, "setup", arithmetic_of_setup(problem, settings));
    set_operations(cost, "step", arithmetic_of_step(problem, settings));
    set_operations(cost, "to_target",
                   arithmetic_of_run(problem, settings, status.target_step, status.target_epoch));
    return cost;
}

static json_t *advice_on(const Session *session, Run *run) {
    g_auto(Advice) advice = advice_for(run, session_job(session));
    json_t *object = json_object();
    result_set_text(object, "diagnosis", advice.diagnosis);
    result_set_text(object, "explanation", advice.explanation);
    g_autofree char *command = remedy_command(&advice.remedy);
    result_set_text(object, "command", command);
    return object;
}

void standing_add_loss_option(json_t *result, const Problem *problem) {
    const LossKind *kind = problem->task.design ? problem->task.loss->kind : NULL;
    if (kind && kind->option) {
        result_set_number(result, kind->option, problem->loss_option);
    }
}

void standing_add_quality(json_t *result, const Problem *problem, const double *coefficients) {
    if (problem->task.design) {
        const FitQuality quality = quality_of_fit(problem, coefficients);
        result_set_number(result, "rmse", quality.rmse);
        result_set_number(result, "mae", quality.mae);
        result_set_number(result, "r_squared", quality.r_squared);
        result_set_number(result, "accuracy", quality.accuracy);
    }
}

void standing_add_origin(json_t *result, const Design *design) {
    if (design && design->shape) {
        json_t *origin = json_array();
        for (int i = 0; i < design->shape->axes; i++) {
            json_array_append_new(origin, result_from_number(design->shape->origin[i]));
        }
        json_object_set_new(result, "origin", origin);
    }
}

void standing_add_derived(json_t *result, const Session *session, const Problem *problem,
                          const double *coefficients) {
    g_autoptr(Derived) derived = derived_new(problem->task.design, model_clauses(session->model));
    g_autofree double *values = g_new(double, derived->count);
    derived_evaluate(derived, problem->task.design, coefficients, NULL, values, NULL);
    json_object_set_new(result, "derived",
                        result_from_values((const char *const *)derived->names, values));
    standing_add_origin(result, problem->task.design);
}

static json_t *standing_of(const Session *session, Run *run, bool running) {
    const RunStatus status = run_status(run);
    const Problem *problem = run_problem(run);
    const bool moving = running && !run_state_is_end(status.state);
    json_t *object = json_object();
    result_set_text(object, "state", run_state_name(moving ? RUN_RUNNING : status.state));
    result_set_text(object, "optimizer", settings_optimizer(run_settings(run))->name);
    result_set_count(object, "step", (double)status.step);
    result_set_number(object, "epoch", status.epoch);
    result_set_count(object, "rows",
                     (double)(run_is_online(run) ? online_rows(run) : problem->rows));
    result_set_number(object, "lr", status.rate);
    result_set_number(object, "loss", status.loss);
    result_set_number(object, "best", status.best);
    result_set_number(object, "perfect", problem_known_reference(problem)->perfect);
    result_set_number(object, "excess", status.excess);
    result_set_number(object, "holdout_loss", status.holdout_loss);
    g_autofree double *coefficients = run_coefficients(run);
    json_object_set_new(object, "params", result_from_coefficients(problem, coefficients));
    standing_add_derived(object, session, problem, coefficients);
    json_object_set_new(object, "convex", json_boolean(problem->convex));
    result_set_number(object, "tol", status.tolerance);
    result_set_number(object, "target", status.target);
    result_set_number(object, "stable_rate", status.stable_rate);
    result_set_count(object, "target_step", status.target_step);
    result_set_number(object, "target_epoch", status.target_epoch);
    result_set_count(object, "overflows", (double)status.overflows);
    result_set_count(object, "vanished_updates", (double)status.vanished_updates);
    json_object_set_new(object, "cost", cost_of(run, status));
    standing_add_loss_option(object, problem);
    return object;
}

json_t *standing_new(Session *session, const char *command, bool running) {
    const Racers racers = racers_addressed(session);
    json_t *result = result_new(command);
    json_object_update_new(result, standing_of(session, racers_leader(racers)->run, running));
    if (session->racer_count && !session_script(session)->racer) {
        json_t *runs = json_array();
        for (size_t i = 0; i < racers.count; i++) {
            json_t *run = standing_of(session, racers.at[i].run, running);
            g_autofree char *label = racer_label(session, &racers.at[i]);
            result_set_text(run, "name", label);
            json_array_append_new(runs, run);
        }
        json_object_set_new(result, "runs", runs);
    }
    return result;
}

// With `brief`, a racer is named by its optimizer alone.
static Grid *race_grid(json_t *runs, bool brief) {
    Grid *grid = grid_new("rllrrrrrr");
    grid_add_all(grid, (const char *[]){"", "", "state", "step", "loss", "target", "passes", "ops",
                                        "bytes", NULL});
    size_t index = 0;
    json_t *run = NULL;
    json_array_foreach(runs, index, run) {
        const json_t *cost = json_object_get(run, "cost");
        grid_add_count(grid, (double)index + 1);
        grid_add(grid, result_text(run, brief ? "optimizer" : "name"));
        grid_add(grid, result_text(run, "state"));
        grid_add_count(grid, result_number(run, "step"));
        grid_add_number(grid, result_number(run, "loss"), 5);
        grid_add_count(grid, result_number(run, "target_step"));
        grid_add_number(grid, result_number(run, "target_epoch"), 3);
        grid_add_count(grid, result_number(cost, "to_target"));
        grid_add_count(grid, result_number(cost, "state_bytes"));
    }
    return grid;
}

static void describe_race(GString *text, json_t *runs) {
    g_autoptr(Grid) full = race_grid(runs, false);
    g_autoptr(Grid) brief = race_grid(runs, true);
    g_autoptr(GString) legend = g_string_new(NULL);
    grid_write(grid_fits(full) ? full : brief, text);
    for (size_t i = 0; i < json_array_size(runs) && !grid_fits(full); i++) {
        const char *name = result_text(json_array_get(runs, i), "name");
        if (strchr(name, ' ')) {
            g_string_append_printf(legend, "%s%zu is %s", legend->len ? "; " : "", i + 1, name);
        }
    }
    if (legend->len > 0) {
        layout_wrap(text, legend->str, 0);
    }
    const bool is_usual = result_number(json_array_get(runs, 0), "target") == RUN_TARGET;
    g_string_append_printf(text, "target, passes, ops: steps, passes and all arithmetic to %s\n",
                           is_usual ? "an excess of 0.001" : "a millionfold fall");
}

static void describe_briefly(GString *text, json_t *result) {
    json_t *runs = json_object_get(result, "runs");
    if (runs) {
        describe_race(text, runs);
        return;
    }
    g_string_append_printf(text, "%s at step %s: %s", result_text(result, "state"),
                           number_count((uint64_t)result_number(result, "step")).text,
                           result_text(result, "optimizer"));
    layout_figure(text, "lr", result_number(result, "lr"), 4);
    if (result_number(result, "epoch") != result_number(result, "step")) {
        layout_figure(text, "epoch", result_number(result, "epoch"), 4);
    }
    layout_figure(text, "delta", result_number(result, "delta"), 4);
    g_string_append_c(text, '\n');
    const bool convex = json_is_true(json_object_get(result, "convex"));
    layout_figure(text, "loss", result_number(result, "loss"), 7);
    layout_figure(text, convex ? "best" : "lowest found", result_number(result, "best"), 7);
    layout_figure(text, "excess", result_number(result, "excess"), 2);
    layout_figure(text, "hold-out loss", result_number(result, "holdout_loss"), 5);
}

static void name_winner(GString *text, const json_t *runs) {
    const json_t *winner = NULL;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        if (result_number(run, "target_step") <
            (winner ? result_number(winner, "target_step") : INFINITY)) {
            winner = run;
        }
    }
    if (winner) {
        g_string_append_printf(text, "first on target: %s, at step %s; ",
                               result_text(winner, "name"),
                               number_count((uint64_t)result_number(winner, "target_step")).text);
    }
}

// A table that nobody asked for would cover the race, whose panels hold the standings anyway.
static void describe_on_screen(GString *text, json_t *result) {
    if (json_object_get(result, "runs") && !g_str_equal(result_text(result, "command"), "status")) {
        name_winner(text, json_object_get(result, "runs"));
        g_string_append(text, "`status` gives the standings");
    } else {
        describe_briefly(text, result);
    }
}

// `errors` may be NULL.
static void add_values(Grid *grid, json_t *values, const json_t *errors) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(values, name, value) {
        grid_add(grid, name);
        grid_add_number(grid, result_value(value), 8);
        if (errors) {
            grid_add_number(grid, result_number(errors, name), 4);
        }
    }
}

void standing_describe_params(GString *text, json_t *result) {
    const json_t *errors = json_object_get(result, "stderr");
    json_t *derived = json_object_get(result, "derived");
    g_autoptr(Grid) grid = grid_new(errors ? "lrr" : "lr");
    if (errors) {
        grid_add_all(grid, (const char *[]){"", "value", "std. error", NULL});
    }
    // A shape is fitted for its calibration, so only `params` shows its coefficients beside that.
    const bool is_shape = json_object_get(result, "origin") != NULL;
    const bool has_derived = is_shape ? json_is_number(json_object_get(derived, "radius"))
                                      : json_object_size(derived) > 0;
    if (!is_shape || !has_derived || g_strcmp0(result_text(result, "command"), "params") == 0) {
        add_values(grid, json_object_get(result, "params"), errors);
        if (has_derived) {
            grid_add_all(grid, (const char *[]){"derived:", "", errors ? "" : NULL, NULL});
        }
    }
    if (has_derived) {
        add_values(grid, derived, json_object_get(result, "derived_stderr"));
    }
    grid_write(grid, text);
}

static void describe_with_params(GString *text, json_t *result) {
    describe_briefly(text, result);
    if (!json_object_get(result, "runs") &&
        !g_str_equal(result_text(result, "state"), run_state_name(RUN_DIVERGED))) {
        g_string_append(text, g_str_has_suffix(text->str, "\n") ? "" : "\n");
        standing_describe_params(text, result);
    }
}

static void describe_advice(GString *text, const json_t *advice, size_t racer, const Run *run) {
    if (racer) {
        g_string_append_printf(text, "racer %zu (%s): ", racer,
                               settings_optimizer(run_settings(run))->name);
    }
    g_string_append_printf(text, "%s\n", result_text(advice, "explanation"));
    if (result_text(advice, "command")) {
        g_autofree char *line = command_for_racer(result_text(advice, "command"), racer);
        g_string_append_printf(text, "Try: %s\n", line);
    }
}

void standing_report(Session *session, const char *command, bool running) {
    standing_report_result(session, standing_new(session, command, running));
}

void standing_report_result(Session *session, json_t *result) {
    const json_t *runs = json_object_get(result, "runs");
    const Racers racers = racers_addressed(session);
    g_autoptr(GString) advice = g_string_new(NULL);
    for (size_t i = 0; i < racers.count; i++) {
        if (run_state_is_bad_end(run_status(racers.at[i].run).state)) {
            json_t *given = advice_on(session, racers.at[i].run);
            // On the screen, more would push the standings out of sight.
            if (advice->len == 0 || !session_has_screen(session)) {
                describe_advice(advice, given, runs ? i + 1 : 0, racers.at[i].run);
            }
            json_object_set_new(runs ? json_array_get(runs, i) : result, "advice", given);
        }
    }
    // The screen has the coefficients on show, and few lines to spare.
    session_report(session, result,
                   session_has_screen(session) ? describe_on_screen : describe_with_params);
    if (advice->len > 0) {
        session_print(session, CHANNEL_NOTE, advice->str);
    }
}
