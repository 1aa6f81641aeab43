#include "sets/solve_each.h"
#include "shell/report/fit_result.h"
#include "shell/report/standing.h"
#include "shell/session/many_sets.h"
#include "shell/session/racers.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

static bool solve_one(Session *session, GError **error) {
    const Run *run = racers_can_repeat(session, error) ? session_run(session, error) : NULL;
    if (!run) {
        return false;
    }
    const Problem *problem = run_problem(run);
    g_autoptr(Derived) derived = derived_new(problem->task.design, model_clauses(session->model));
    const FitExtras extras = {derived, session->frontend.json};
    g_auto(Fit) fit = {0};
    if (!fit_solve(problem, run_theta(run), &extras, session_job(session), &fit, error)) {
        return false;
    }
    g_auto(FitNames) names = fit_names_new(problem->names, derived, &problem->task);
    json_t *result = result_new("solve");
    fit_to_json(result, &fit, &names);
    standing_add_origin(result, problem->task.design);
    session_report(session, result, fit_describe);
    session_note_once(session, derived->notes);
    if (!fit_has_values(&fit)) {
        const bool was_noted = g_hash_table_contains(session->noted, fit.reason);
        return fail(error, "the fit is degenerate%s%s", was_noted ? "" : ": ",
                    was_noted ? "" : fit.reason);
    }
    if (fit.state == FIT_DOUBTFUL && doubt_fails(problem->task.design)) {
        return fail(error, "the fit is doubtful; give a start for each parameter to accept it");
    }
    if (!problem->convex && fit.state == FIT_CONVERGED) {
        session_note(session, "this cost may have several minima; this is only the lowest found");
    }
    Racer *racer = racers_leader(racers_addressed(session));
    g_free(racer->solution);
    racer->solution = g_steal_pointer(&fit.coefficients);
    return true;
}

// The commands that set up this task from the defaults.
static char *setup_of(const Choices *choices, const char *model) {
    g_autofree char *clauses = clauses_text(model_clauses(choices->model));
    g_autofree char *loss = words_quote_formula(choices->loss->text);
    g_autofree char *formula = words_quote_formula(model);
    GString *setup = g_string_new(clauses);
    g_string_append_printf(setup, "%sloss %s; model %s; set", clauses ? "; " : "", loss, formula);
    settings_append(setup, &choices->settings, PROBLEM_KEYS & ~SETTING_BIT(SETTING_SCALE));
    return g_string_free(setup, FALSE);
}

static Fits *solve_sets(Session *session, SetRequest *request, GError **error) {
    const Choices choices = task_choices(session);
    const SolveRequest solving = {choices.model, choices.loss, &choices.settings,
                                  session->frontend.json};
    g_autoptr(DataSets) sets = set_request_open(request, session, error);
    Fits *fits = sets ? solve_each(sets, &solving, session_job(session), error) : NULL;
    if (fits) {
        fits->load_options = g_strdupv(request->load_options);
        fits->setup = fits->model ? setup_of(&choices, fits->model) : NULL;
    }
    if (fits && fits->model && !model_text(choices.model)) {
        session_note(session, "model %s", fits->model);
    }
    if (fits && fits->notes) {
        session_note_once(session, fits->notes);
    }
    return fits;
}

static size_t place_of_set(const Fits *fits, const char *wanted) {
    size_t index = 0;
    for (; index < fits->sets->len; index++) {
        g_autofree char *name = fits_set_name(fits, index);
        if (g_str_equal(name, wanted)) {
            break;
        }
    }
    return index;
}

// After a merge, or later changes, the session's task may not be that of the fits.
static bool open_set(Session *session, const char *name, GError **error) {
    const Fits *fits = session->fits;
    const size_t index = fits ? place_of_set(fits, name) : 0;
    if (!fits || index == fits->sets->len) {
        return fail(error, "no data set named '%s' has been solved", name);
    }
    const SetFit *set = fits_set(fits, index);
    const Choices choices = task_choices(session);
    const char *model = model_text(choices.model) ? model_text(choices.model) : fits->model;
    g_autofree char *setup = fits->setup ? setup_of(&choices, model) : NULL;
    g_autofree char *load = set_load_command(set->file, fits->load_options, set->group);
    g_autoptr(GString) line = g_string_new(NULL);
    if (g_strcmp0(setup, fits->setup) != 0) {
        g_string_printf(line, "forget; %s; ", fits->setup);
    }
    g_string_append_printf(line, "%s%s", load, set->fit.state == FIT_ERROR ? "" : "; run");
    session_confirm(session, "`view fits` returns to the table");
    Script *script = script_from_text(NULL, line->str);
    script->typed = session_script(session)->typed;
    session_play(session, script);
    return true;
}

static void report(Session *session, const Fits *fits) {
    if (!session->frontend.json) {
        g_autofree char *text = fits_describe(fits, session_has_screen(session));
        session_print(session, CHANNEL_RESULT, text);
        return;
    }
    for (size_t i = 0; i < fits->sets->len; i++) {
        if (job_cancelled(session_job(session))) {
            return;
        }
        session_report(session, fits_set_to_json(fits, i), NULL);
    }
    session_report(session, fits_summary_to_json(fits), NULL);
}

static bool handle(Session *session, const Call *call, GError **error) {
    if (call->count == 0) {
        return solve_one(session, error);
    }
    if (session_script(session)->racer) {
        return fail(error, "many data sets are not solved for one racer; leave out `racer`");
    }
    if (call->count == 2 && g_str_equal(call->words[0], "open")) {
        return open_set(session, call->words[1], error);
    }
    const bool merges = g_str_equal(call->words[0], "merge");
    g_auto(SetRequest) request = {0};
    if (!set_request_read(&request, session, call->words + merges, NULL, error)) {
        return false;
    }
    if (merges && (*request.load_options || *request.other_words)) {
        return fail(error, "`solve merge` takes only files, since they hold their own settings");
    }
    if (*request.other_words) {
        return fail(error, "'%s' is neither by=COLUMN nor an option of `load`",
                    *request.other_words);
    }
    Fits *fits = merges ? fits_merge(request.paths, session_job(session), error)
                        : solve_sets(session, &request, error);
    if (!fits) {
        return false;
    }
    fits_unref(session->fits);
    session->fits = fits;
    session_keep_summary(session, fits_summary_to_json(fits));
    session->failed |= fits_count_failed(fits) > 0 || fits_fail_by_doubt(fits);
    session_drop_waiting(session);
    view_feature(&session->view, PANEL_FITS);
    report(session, fits);
    if (fits_fail_by_doubt(fits)) {
        session_note(session, "a doubtful set fails; give a start for each parameter to accept it");
    }
    return true;
}

static void complete(Typing *typing) {
    if (g_str_has_prefix(typing->word, "by=")) {
        const Table *table = typing->scene ? scene_table(typing->scene) : NULL;
        for (size_t j = 0; table && j < table->column_count; j++) {
            g_autofree char *word = g_strconcat("by=", table->columns[j].name, NULL);
            offer(typing, word);
        }
        return;
    }
    typing->files = true;
    offer_key(typing, "by");
    if (typing->count == 0) {
        offer_all(typing, (const char *[]){"merge", "open", NULL});
    }
}

const Command command_solve = {
    .name = "solve",
    .usage = "[GLOB...] [by=COLUMN] [options of load] | open SET | merge FILE...",
    .summary = "The optimum, directly",
    .help =
        "Finds the optimum by a direct method, with standard errors where they apply. The run "
        "is not moved; `start best` moves it there. It fails as `degenerate` if the data does not fix the fit. A formula is `doubtful` if it has several minima and the lowest found leaves a plain pattern; that fails only if a start was left out.\n"
        "With files, it fits the present model to each. With `by`, it fits each group of rows "
        "that share a label in that column, up to 1,000,000 in a file; `by` alone takes the "
        "loaded table. A set that is `degenerate` or an `error` never stops "
        "the rest or the script, but makes the exit status 1, as does a `doubtful` one if a "
        "start was left out. `export fits` writes the "
        "results, and `expect each` checks them.\n"
        "`solve open A17` loads that set and runs on it. `solve merge` joins the `--json` output of such commands on different files.",
    .most = ANY_NUMBER,
    .per_racer = true,
    .handle = handle,
    .complete = complete,
};
