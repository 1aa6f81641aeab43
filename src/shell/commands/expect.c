#include "base/number.h"
#include "shell/report/fit_result.h"
#include "shell/report/standing.h"
#include "shell/session/change.h"
#include "shell/syntax/claim.h"
#include "shell/syntax/command.h"

#include <math.h>

// Everything that a key may name. A coefficient never hides a figure: `params.NAME` reaches it.
static json_t *facts_new(Session *session, const Run *run) {
    json_t *facts = standing_new(session, "expect", activity_is_moving(session));
    g_autofree double *coefficients = run_coefficients(run);
    standing_add_quality(facts, run_problem(run), coefficients);
    g_autoptr(json_t) params = json_incref(json_object_get(facts, "params"));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(params, name, value) {
        g_autofree char *full_name = g_strconcat("params.", name, NULL);
        json_object_set(facts, full_name, value);
    }
    json_object_update_missing(facts, params);
    const Settings settings = change_settings(session);
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (!json_object_get(facts, setting_table[key].name)) {
            json_object_set_new(facts, setting_table[key].name,
                                result_from_setting(&settings, key));
        }
    }
    void *next = NULL;
    json_object_foreach_safe(facts, next, name, value) {
        if (json_is_object(value) || json_is_array(value) || json_is_boolean(value)) {
            json_object_del(facts, name);
        }
    }
    return facts;
}

static bool fail_unknown_key(json_t *facts, const char *key, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(facts, name, value) {
        g_ptr_array_add(names, (gpointer)name);
    }
    g_ptr_array_add(names, NULL);
    return fail_unknown(error, "key", key, (const char *const *)names->pdata);
}

static bool find_in_json(const char *name, void *facts, Fact *fact) {
    const json_t *value = json_object_get(facts, name);
    *fact = (Fact){result_value(value), json_string_value(value)};
    return value != NULL;
}

// A count of the last summary needs no run, and there may be nothing to make one of.
static json_t *facts_for(Session *session, const Claim *claim, GError **error) {
    const bool has_task = session->table || session->surface || session->solo.run;
    if (session->summary &&
        (!has_task || json_is_integer(json_object_get(session->summary, claim->key)))) {
        return json_incref(session->summary);
    }
    const Run *run = session_run(session, error);
    return run ? facts_new(session, run) : NULL;
}

static bool expect_once(Session *session, const Claim *claim, GError **error) {
    g_autoptr(json_t) facts = facts_for(session, claim, error);
    Fact found;
    if (!facts) {
        return false;
    }
    if (!find_in_json(claim->key, facts, &found)) {
        return fail_unknown_key(facts, claim->key, error);
    }
    // Someone who has steered a lesson has left its claims behind, and it should play on.
    if (claim_holds(claim, find_in_json, facts) || session_script(session)->steered) {
        return true;
    }
    g_autofree char *said = claim_text(claim), *text = fact_text(found);
    return fail(error, "expected %s, but %s is %s", said, claim->key, text);
}

typedef struct {
    GHashTable *columns; // by name
    const SetFit *set;
} SetFacts;

static bool find_in_set(const char *name, void *data, Fact *fact) {
    const SetFacts *facts = data;
    const SetFit *set = facts->set;
    const char *const texts[][2] = {
        {"state", fit_state_names[set->fit.state]}, {"file", set->file}, {"group", set->group}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (g_str_equal(name, texts[i][0])) {
            *fact = (Fact){NAN, texts[i][1]};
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

static bool expect_each(const Fits *fits, const Claim *claim, GError **error) {
    if (!fits) {
        return fail(error, "there are no data sets to check; `solve FILES` or `solve by=COLUMN` "
                           "fits them");
    }
    g_autoptr(GHashTable) columns = columns_by_name(fits);
    SetFacts facts = {columns, fits_set(fits, 0)};
    if (!find_in_set(claim->key, &facts, &(Fact){0}) && fits->counts[FIT_CONVERGED] > 0) {
        g_autofree gpointer *names = g_hash_table_get_keys_as_array(columns, NULL);
        return fail_unknown(error, "key", claim->key, (const char *const *)names);
    }
    // A set with no fit bears out no claim about its numbers, not even that one differs.
    const FitColumn *column = g_hash_table_lookup(columns, claim->key);
    const bool is_about_text = !column && find_in_set(claim->key, &facts, &(Fact){0});
    g_autoptr(GArray) failing = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < fits->sets->len; i++) {
        facts.set = fits_set(fits, i);
        const bool has_fact = is_about_text || facts.set->fit.state == FIT_CONVERGED ||
                              (column && !isnan(fit_value(&facts.set->fit, column)));
        if (!has_fact || !claim_holds(claim, find_in_set, &facts)) {
            g_array_append_val(failing, i);
        }
    }
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree char *said = claim_text(claim);
    fits_name_some(names, fits, failing, column);
    return failing->len == 0 ||
           fail(error, "expected each %s, but not so for %s of %s sets: %s", said,
                number_count(failing->len).text, number_count(fits->sets->len).text, names->str);
}

static bool handle(Session *session, const Call *call, GError **error) {
    Claim claim;
    const bool each = g_str_equal(call->words[0], "each") && claim_read(&claim, call->words + 1);
    if (!each && !claim_read(&claim, call->words)) {
        return fail_usage(&command_expect, error);
    }
    if (!(each ? expect_each(session->fits, &claim, error) : expect_once(session, &claim, error))) {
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
    .usage = "[each] KEY <|<=|>|>=|==|!=|~ VALUE [within=1e-6]",
    .summary = "Check a claim",
    .help =
        "Fails unless the claim holds, as in `expect state == converged` or `expect x ~ 120`. "
        "KEY is a JSON key of `status` or `params`, a coefficient (also as `params.NAME`) or a "
        "setting. VALUE is a number, a word, `null` or another key. `~` allows a relative "
        "difference of `within`, and an absolute one from 0.\n"
        "After a `solve` of many data sets or a `survey`, KEY may be a count of its summary, as "
        "in `expect degenerate == 0`. With `each`, KEY is a column of `export fits`, and the "
        "sets for which the claim fails are named.",
    .least = 3,
    .most = 5,
    .per_racer = true,
    .handle = handle,
    .complete = complete,
};
