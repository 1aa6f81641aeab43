#include "base/number.h"
#include "shell/report/standing.h"
#include "shell/session/change.h"
#include "shell/syntax/command.h"

#include <math.h>
#include <string.h>

static const char WITHIN[] = "within=";
static const double USUAL_TOLERANCE = 1e-6;

// Which orders of the two sides an operator accepts.
typedef struct {
    const char *symbol;
    bool less, equal, greater;
} Comparison;

static const Comparison comparisons[] = {
    {"<", true, false, false}, {"<=", true, true, false},  {">", false, false, true},
    {">=", false, true, true}, {"==", false, true, false}, {"=", false, true, false},
    {"!=", true, false, true}, {"~", false, true, false},  {0},
};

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

static char *text_of(const json_t *value) {
    if (json_is_number(value)) {
        return g_strdup(number_exact(json_number_value(value)).text);
    }
    return g_strdup(json_is_string(value) ? json_string_value(value) : "null");
}

static bool holds(const json_t *found, const Comparison *comparison, const char *wanted,
                  const json_t *facts, double tolerance) {
    double number = 0;
    if (!number_parse(wanted, &number)) {
        number = result_number(facts, wanted);
    }
    if (!json_is_number(found) || isnan(number)) {
        g_autofree char *text = text_of(found);
        const bool is_equality = comparison->less == comparison->greater;
        return is_equality && g_str_equal(text, wanted) == comparison->equal;
    }
    const double difference = json_number_value(found) - number;
    if (fabs(difference) <= tolerance * (number == 0 ? 1 : fabs(number))) {
        return comparison->equal;
    }
    return difference < 0 ? comparison->less : comparison->greater;
}

static bool handle(Session *session, const Call *call, GError **error) {
    char *const *words = call->words;
    const Comparison *comparison = comparisons;
    while (comparison->symbol && !g_str_equal(comparison->symbol, words[1])) {
        comparison++;
    }
    double tolerance = g_str_equal(words[1], "~") ? USUAL_TOLERANCE : 0;
    if (!comparison->symbol ||
        (words[3] && (!g_str_has_prefix(words[3], WITHIN) ||
                      !number_parse(words[3] + strlen(WITHIN), &tolerance) || tolerance < 0))) {
        return fail_usage(&command_expect, error);
    }
    const Run *run = session_run(session, error);
    if (!run) {
        return false;
    }
    g_autoptr(json_t) facts = facts_new(session, run);
    const json_t *found = json_object_get(facts, words[0]);
    if (!found) {
        return fail_unknown_key(facts, words[0], error);
    }
    // Someone who has steered a lesson has left its claims behind, and it should play on.
    if (holds(found, comparison, words[2], facts, tolerance) || session_script(session)->steered) {
        session_confirm(session, "yes");
        return true;
    }
    g_autofree char *text = text_of(found);
    return fail(error, "expected %s %s %s, but %s is %s", words[0], words[1], words[2], words[0],
                text);
}

static void complete(Typing *typing) {
    if (typing->count == 0) {
        offer_all(typing, (const char *[]){"state", "step", "loss", "excess", "lr", NULL});
    }
    for (RunState state = RUN_READY; typing->count == 2 && state <= RUN_DIVERGED; state++) {
        offer(typing, run_state_name(state));
    }
}

const Command command_expect = {
    .name = "expect",
    .usage = "KEY <|<=|>|>=|==|!=|~ VALUE [within=1e-6]",
    .summary = "Check a claim",
    .help = "Fails unless the claim holds, as in `expect state == converged` or `expect x ~ 120`. "
            "KEY is a JSON key of `status` or `params`, a coefficient (also as `params.NAME`) or a "
            "setting. VALUE is a number, a word, `null` or another key. `~` allows a relative "
            "difference of `within`, and an absolute one from 0.",
    .least = 3,
    .most = 4,
    .per_racer = true,
    .handle = handle,
    .complete = complete,
};
