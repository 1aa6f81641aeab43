#include "base/number.h"
#include "shell/report/fit_result.h"
#include "shell/report/standing.h"
#include "shell/session/change.h"
#include "shell/syntax/claim.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

#include <math.h>
#include <string.h>

static bool is_fact(const json_t *value) {
    return json_is_number(value) || json_is_string(value) || json_is_null(value);
}

// Adds an object's values as facts, each also as GROUP.NAME. A bare name never hides another fact.
static void add_group(json_t *facts, const json_t *result, const char *group, const char *suffix) {
    const char *name = NULL;
    json_t *value = NULL;
    g_autoptr(json_t) values = json_incref(json_object_get(result, group));
    json_object_foreach(values, name, value) {
        g_autofree char *full_name = g_strjoin(".", group, name, NULL);
        g_autofree char *bare_name = g_strconcat(name, suffix, NULL);
        json_object_set(facts, full_name, value);
        if (!is_fact(json_object_get(facts, bare_name))) {
            json_object_set(facts, bare_name, value);
        }
    }
}

// Those of the optimum, as `solve` gives them.
static bool add_errors(json_t *facts, Session *session, const Run *run, GError **error) {
    const Problem *problem = run_problem(run);
    g_autoptr(Derived) derived = derived_new(problem->task.design, model_clauses(session->model));
    g_auto(Fit) fit = {0};
    if (!racers_can_repeat(session, error) ||
        !fit_solve(problem, run_theta(run), &(FitExtras){derived, false}, session_job(session),
                   &fit, error)) {
        return false;
    }
    if (!fit.errors) {
        return fail(error, "this fit has no standard errors%s%s", fit.reason ? ": " : "",
                    fit.reason ? fit.reason : "");
    }
    g_auto(FitNames) names = fit_names_new(problem->names, derived, &problem->task);
    g_autoptr(json_t) result = json_object();
    fit_to_json(result, &fit, &names);
    add_group(facts, result, "stderr", "_stderr");
    add_group(facts, result, "derived_stderr", "_stderr");
    return true;
}

// Everything that a key may name, but for the errors.
static json_t *facts_new(Session *session, const Run *run) {
    const Problem *problem = run_problem(run);
    json_t *facts = standing_new(session, "expect", activity_is_moving(session));
    g_autofree double *coefficients = session_fitted_coefficients(session, run);
    json_object_set_new(facts, "params", result_from_coefficients(problem, coefficients));
    standing_add_derived(facts, session, problem, coefficients);
    standing_add_quality(facts, problem, coefficients);
    add_group(facts, facts, "params", "");
    add_group(facts, facts, "derived", "");
    const Settings settings = change_settings(session);
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (!json_object_get(facts, setting_table[key].name)) {
            json_object_set_new(facts, setting_table[key].name,
                                result_from_setting(&settings, key));
        }
    }
    return facts;
}

// Free the array alone.
static const char **fact_names(json_t *facts) {
    const char **names = g_new0(const char *, json_object_size(facts) + 1);
    const char *name = NULL;
    json_t *value = NULL;
    size_t count = 0;
    json_object_foreach(facts, name, value) {
        if (is_fact(value)) {
            names[count++] = name;
        }
    }
    return names;
}

static bool find_in_json(const char *name, void *facts, Fact *fact) {
    const json_t *value = json_object_get(facts, name);
    *fact = (Fact){result_value(value), json_string_value(value)};
    return value != NULL;
}

static bool is_about_a_count(const Claim *claim, json_t *summary) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(summary, name, value) {
        if (json_is_integer(value) && claim_is_about(claim, name)) {
            return true;
        }
    }
    return false;
}

// A count of the last summary needs no run, and there may be nothing to make one of. The errors
// take a solve, so they are found only for a claim that speaks of them.
static json_t *facts_for(Session *session, const Claim *claim, GError **error) {
    const bool has_task = session->table || session->surface || session->solo.run;
    if (session->summary && (!has_task || is_about_a_count(claim, session->summary))) {
        return json_incref(session->summary);
    }
    const Run *run = session_run(session, error);
    g_autoptr(json_t) facts = run ? facts_new(session, run) : NULL;
    g_autofree char *said = claim_text(claim);
    return facts && (!strstr(said, "stderr") || add_errors(facts, session, run, error))
               ? g_steal_pointer(&facts)
               : NULL;
}

static bool expect_once(Session *session, Claim *claim, GError **error) {
    g_autoptr(json_t) facts = facts_for(session, claim, error);
    g_autofree const char **names = facts ? fact_names(facts) : NULL;
    if (!facts || !claim_bind(claim, names, model_clauses(session->model), error)) {
        return false;
    }
    // Someone who has steered a lesson has left its claims behind, and it should play on.
    if (claim_holds(claim, find_in_json, facts) || session_script(session)->steered) {
        return true;
    }
    g_autofree char *said = claim_text(claim), *found = claim_findings(claim, find_in_json, facts);
    return fail(error, "expected %s, but %s", said, found);
}

static const char *const SET_TEXTS[] = {"state", "file", "group"};

typedef struct {
    GHashTable *columns; // by name
    const SetFit *set;
} SetFacts;

static bool find_in_set(const char *name, void *data, Fact *fact) {
    const SetFacts *facts = data;
    const SetFit *set = facts->set;
    const char *const texts[] = {fit_state_names[set->fit.state], set->file, set->group};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (g_str_equal(name, SET_TEXTS[i])) {
            *fact = (Fact){NAN, texts[i]};
            return true;
        }
    }
    const FitColumn *column = g_hash_table_lookup(facts->columns, name);
    *fact = (Fact){column ? fit_value(&set->fit, column) : NAN, NULL};
    return column != NULL;
}

static GHashTable *columns_by_name(const Fits *fits) {
    GHashTable *columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t j = fits->columns->len; j-- > 0;) {
        FitColumn *column = &g_array_index(fits->columns, FitColumn, j);
        g_hash_table_insert(columns, g_strdup(column->name), column);
        if (column->kind == COEFFICIENT_COLUMN) {
            g_hash_table_insert(columns, g_strconcat("params.", column->name, NULL), column);
        }
    }
    return columns;
}

static bool bind_to_sets(Claim *claim, GHashTable *columns, const Clauses *clauses,
                         GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(SET_TEXTS); i++) {
        g_ptr_array_add(names, (gpointer)SET_TEXTS[i]);
    }
    g_autofree gpointer *keys = g_hash_table_get_keys_as_array(columns, NULL);
    for (gpointer *key = keys; *key; key++) {
        g_ptr_array_add(names, *key);
    }
    g_ptr_array_add(names, NULL);
    return claim_bind(claim, (const char *const *)names->pdata, clauses, error);
}

static bool expect_each(const Session *session, Claim *claim, GError **error) {
    const Fits *fits = session->fits;
    if (!fits) {
        return fail(error, "there are no data sets to check; `solve FILES` or `solve by=COLUMN` "
                           "fits them");
    }
    g_autoptr(GHashTable) columns = columns_by_name(fits);
    SetFacts facts = {columns, NULL};
    // Where no set has a fit, the names of its values may not be known.
    const bool has_fits = fits->counts[FIT_CONVERGED] > 0;
    const bool is_bound =
        bind_to_sets(claim, columns, model_clauses(session->model), has_fits ? error : NULL);
    if (!is_bound && has_fits) {
        return false;
    }
    bool is_about_text = false;
    for (size_t i = 0; i < G_N_ELEMENTS(SET_TEXTS); i++) {
        is_about_text |= claim_is_about(claim, SET_TEXTS[i]);
    }
    // A set with no fit bears out no claim about its numbers, not even that one differs.
    g_autoptr(GArray) failing = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < fits->sets->len; i++) {
        facts.set = fits_set(fits, i);
        const bool has_fact =
            is_bound && (is_about_text || facts.set->fit.state == FIT_CONVERGED ||
                         !isnan(claim_subject(claim, find_in_set, &facts).number));
        if (!has_fact || !claim_holds(claim, find_in_set, &facts)) {
            g_array_append_val(failing, i);
        }
    }
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree char *said = claim_text(claim);
    fits_name_some(names, fits, failing, g_hash_table_lookup(columns, claim_key(claim)));
    return failing->len == 0 ||
           fail(error, "expected each %s, but not so for %s of %s sets: %s", said,
                number_count(failing->len).text, number_count(fits->sets->len).text, names->str);
}

static bool handle(Session *session, const Call *call, GError **error) {
    static const char EACH[] = "each";
    const size_t length = words_span(call->text, " \t");
    const bool says_each = length == strlen(EACH) && g_str_has_prefix(call->text, EACH);
    const char *rest = call->text + length + strspn(call->text + length, " \t");
    g_autoptr(Claim) of_each = says_each ? claim_read(rest) : NULL;
    g_autoptr(Claim) claim = of_each ? NULL : claim_read(call->text);
    if (!of_each && !claim) {
        return fail_usage(&command_expect, error);
    }
    if (!(of_each ? expect_each(session, of_each, error) : expect_once(session, claim, error))) {
        return false;
    }
    session_confirm(session, "yes");
    return true;
}

static void complete(Typing *typing) {
    if (typing->count == 0) {
        offer_all(typing, (const char *[]){"each", "state", "step", "loss", "excess", "lr", NULL});
    }
    for (RunState state = RUN_READY; typing->count == 2 && state <= RUN_DIVERGED; state++) {
        offer(typing, run_state_name(state));
    }
}

const Command command_expect = {
    .name = "expect",
    .usage = "[each] LEFT <|<=|>|>=|==|!=|~ RIGHT [within=1e-6]",
    .summary = "Check a claim",
    .help =
        "Fails unless the claim holds, as in `expect state == converged` or `expect abs(x - 120) < "
        "2*x_stderr`. Each side is an expression of keys and lets, and the right one may also be a "
        "word or `null`. A key is a JSON key of `status` or `params`, a setting, a coefficient or "
        "a derived value (also as `params.NAME` or `derived.NAME`), or the standard error of one "
        "as `NAME_stderr`. `~` allows a relative difference of `within`, and an absolute one from "
        "0. If the run is still at its start after `solve`, the coefficients are those of `solve`.\n"
        "After a `solve` of many data sets or a `survey`, a key may be a count of its summary, as "
        "in `expect degenerate == 0`. With `each`, the keys are the columns of `export fits`, and "
        "the sets for which the claim fails are named.",
    .takes_text = true,
    .per_racer = true,
    .handle = handle,
    .complete = complete,
};
