#include "shell/syntax/command.h"

#include "base/text.h"
#include "shell/syntax/words.h"

#include <string.h>

static const char BLANKS[] = " \t\r\v\f";

const Command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "shell/commands/list.h"
#undef COMMAND
    NULL,
};

enum { COMMAND_COUNT = G_N_ELEMENTS(commands) - 1 };

static const Command *command_named(const char *name) {
    for (const Command *const *command = commands; *command; command++) {
        if (g_str_equal((*command)->name, name) || g_strcmp0((*command)->alias, name) == 0) {
            return *command;
        }
    }
    return NULL;
}

// The name of a command or setting that `word` stands for.
static const char *full_name(const char *word, GError **error) {
    const char *names[COMMAND_COUNT + SETTING_COUNT + 1] = {0};
    g_autoptr(GPtrArray) begun = g_ptr_array_new();
    for (size_t i = 0; i < COMMAND_COUNT + SETTING_COUNT; i++) {
        names[i] = i < COMMAND_COUNT ? commands[i]->name : setting_table[i - COMMAND_COUNT].name;
        if (g_str_equal(names[i], word)) {
            return names[i];
        }
        // Only commands have prefixes: a setting is typed in full.
        if (i < COMMAND_COUNT && *word && g_str_has_prefix(names[i], word)) {
            g_ptr_array_add(begun, (gpointer)names[i]);
        }
    }
    if (begun->len == 1) {
        return begun->pdata[0];
    }
    const char *nearest = text_nearest(word, names);
    g_ptr_array_add(begun, NULL);
    g_autofree char *choices = g_strjoinv(", ", (char **)begun->pdata);
    if (*choices) {
        (void)fail(error, "'%s' could be any of %s; type more of it", word, choices);
    } else if (settings_set(&(Settings){0}, SETTING_OPTIMIZER, word, 0, NULL)) {
        (void)fail(error, "unknown command '%s'; did you mean 'optimizer %s'?", word, word);
    } else if (nearest) {
        (void)fail_unknown(error, "command", word, names);
    } else {
        (void)fail(error, "unknown command '%s'; `help` lists them", word);
    }
    return NULL;
}

const Command *command_find(const char *line, const char **rest, GError **error) {
    line += strspn(line, BLANKS);
    const size_t length = *line ? 1 + strcspn(line + 1, " \t\r\v\f=*/") : 0;
    g_autofree char *word = g_strndup(line, length);
    const char *name = command_named(word) ? word : full_name(word, error);
    if (!name) {
        return NULL;
    }
    const Command *command = command_named(name);
    *rest = command ? line + length + strspn(line + length, BLANKS) : line;
    return command ? command : &command_set;
}

char *command_for_racer(const char *line, size_t racer) {
    GString *addressed = g_string_new(NULL);
    while (*line) {
        const char *rest = NULL;
        const Command *command = command_find(line, &rest, NULL);
        if (racer && command && command->per_racer) {
            g_string_append_printf(addressed, "racer %zu ", racer);
        }
        size_t length = words_span(line, ";");
        length += line[length] == ';' ? strspn(line + length, "; ") : strlen(line + length);
        g_string_append_len(addressed, line, (gssize)length);
        line += length;
    }
    return g_string_free(addressed, FALSE);
}

bool fail_usage(const Command *command, GError **error) {
    return *command->usage ? fail(error, "usage: %s %s", command->name, command->usage)
                           : fail(error, "`%s` takes nothing after it", command->name);
}

bool command_execute(Session *session, const char *line, GError **error) {
    Call call = {0};
    const Command *command = command_find(line, &call.text, error);
    if (!command) {
        return false;
    }
    if (session_script(session)->racer && !command->per_racer) {
        return fail(error, "`%s` is not for one racer; leave out `racer`", command->name);
    }
    g_auto(GStrv) words = words_split(command->takes_text ? "" : call.text, error);
    if (!words) {
        return false;
    }
    call.words = words;
    call.count = g_strv_length(words);
    if (call.count < command->least || call.count > command->most) {
        return fail_usage(command, error);
    }
    return command->handle(session, &call, error);
}
