#include "shell/report/layout.h"
#include "shell/session/change.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

#include <string.h>

enum { LONGEST_ECHOED = 8 };

static void describe(GString *text, json_t *result) {
    json_t *shown = json_object_get(result, "shown");
    g_autoptr(Grid) grid = grid_new("llll");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(shown, name, value) {
        grid_add(grid, name);
        grid_add(grid, json_string_value(value));
    }
    grid_add_all(grid, (const char *[]){"", "", NULL});
    grid_write(grid, text);
}

static bool show(Session *session, SettingMask wanted) {
    const Settings settings = change_settings(session);
    json_t *result = result_new("set"), *values = json_object(), *shown = json_object();
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (wanted & SETTING_BIT(key)) {
            g_autofree char *described = change_describe(session, key);
            json_object_set_new(values, setting_table[key].name,
                                result_from_setting(&settings, key));
            result_set_text(shown, setting_table[key].name, described);
        }
    }
    json_object_set_new(result, "settings", values);
    json_object_set_new(result, "shown", shown);
    session_report(session, result, describe);
    return true;
}

// KEY VALUE, KEY=VALUE, KEY = VALUE, KEY*2 and KEY * 2 all become KEY=VALUE.
static char **assignments_of(char *const *words) {
    g_autoptr(GStrvBuilder) assignments = g_strv_builder_new();
    while (*words) {
        g_autoptr(GString) assignment = g_string_new(*words++);
        const size_t name_length = strcspn(assignment->str, "=*/");
        const char *after = assignment->str[name_length] ? assignment->str + name_length : *words;
        if (after && *after != '=') {
            g_string_insert_c(assignment, (gssize)name_length, '=');
        }
        while (*words && (!strchr(assignment->str, '=') ||
                          strchr("=*/", assignment->str[assignment->len - 1]))) {
            g_string_append(assignment, *words++);
        }
        g_strv_builder_add(assignments, assignment->str);
    }
    return g_strv_builder_end(assignments);
}

static void confirm(Session *session, char *const *assignments) {
    // Of a long list, as from a survey's row, only what is not the default is news.
    const Settings usual = settings_default(), now = change_settings(session);
    const SettingMask news = g_strv_length((char **)assignments) > LONGEST_ECHOED
                                 ? settings_difference(&usual, &now)
                                 : ~(SettingMask)0;
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *assignments; assignments++) {
        const char *typed = NULL;
        g_autofree char *name = words_key(*assignments, &typed);
        SettingKey key = 0;
        // Each racer makes its own of a relative value.
        const bool is_one = racers_addressed(session).count == 1 && setting_find(name, &key, NULL);
        if (is_one && !(news & SETTING_BIT(key))) {
            continue;
        }
        g_autofree char *value = is_one ? change_describe(session, key) : g_strdup(typed);
        g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", name, value);
    }
    session_confirm(session, "%s", text->str);
}

static bool handle(Session *session, const Call *call, GError **error) {
    if (call->count == 0) {
        return show(session, ~(SettingMask)0);
    }
    if (call->count == 1 && !strpbrk(call->words[0], "=*/")) {
        SettingKey key = 0;
        return setting_find(call->words[0], &key, error) && show(session, SETTING_BIT(key));
    }
    g_auto(GStrv) assignments = assignments_of(call->words);
    if (!change_apply(session, assignments, error)) {
        return false;
    }
    confirm(session, assignments);
    return true;
}

static void complete(Typing *typing) {
    SettingKey key = 0;
    if (typing->count > 0 && setting_find(typing->words[typing->count - 1], &key, NULL)) {
        g_auto(GStrv) words = setting_words(key);
        offer_all(typing, (const char *const *)words);
    } else if (typing->count > 0 || strchr(typing->word, '=')) {
        offer_assignments(typing);
    } else {
        for (key = 0; key < SETTING_COUNT; key++) {
            offer(typing, setting_table[key].name);
        }
    }
}

const Command command_set = {
    .name = "set",
    .usage = "[KEY [VALUE] | KEY=VALUE...]",
    .summary = "List or change settings",
    .help = "Changes settings, which `help settings` explains, or shows them. `*2` and `/2` are "
            "relative. A setting's name works without `set`, as in `lr 0.1`.\n"
            "A change takes effect on the very next step, and keeps the coefficients and the "
            "optimizer's memory; a new `scale` clears the memory. After `lr` the schedule counts "
            "from the new rate, and after `decay` or `schedule` the rate in force carries on. "
            "`loss=` changes the loss in the same breath.\n"
            "On the screen, a change typed after the run has ended starts it again.",
    .most = ANY_NUMBER,
    .per_racer = true,
    .handle = handle,
    .complete = complete,
};
