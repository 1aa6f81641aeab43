#include "shell/syntax/complete.h"

#include "base/text.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

#include <string.h>

static const char *last_command(const char *line) {
    for (size_t length = 0; line[length = words_span(line, ";")] == ';';) {
        line += length + 1;
    }
    return line;
}

static const char *last_word(const char *command) {
    for (size_t length = 0; command[length = words_span(command, " ")] == ' ';) {
        command += length + 1;
    }
    return command;
}

static void offer_commands(Typing *typing) {
    for (const Command *const *command = commands; *command; command++) {
        offer(typing, (*command)->name);
    }
    for (SettingKey key = SETTING_LR; key < SETTING_COUNT; key++) {
        offer(typing, setting_table[key].name);
    }
}

// `before` is the command up to the word.
static void offer_in_command(Typing *typing, const char *before) {
    const char *rest = NULL;
    const Command *command = command_find(before, &rest, NULL);
    while (command == &command_racer && strchr(rest, ' ')) {
        before = strchr(rest, ' ');
        command = command_find(before, &rest, NULL);
    }
    if (before[strspn(before, " \t")] == '\0') {
        (strchr(typing->word, '=') ? offer_assignments : offer_commands)(typing);
        return;
    }
    g_auto(GStrv) words = command && command->complete ? words_split(rest, NULL) : NULL;
    if (words) {
        typing->words = words;
        typing->count = g_strv_length(words);
        command->complete(typing);
    }
}

Completions complete_word(const Scene *scene, const char *before, const char *word) {
    // The caller's idea of a word may be shorter than ours, as in `scale=wh`.
    const char *command = last_command(before);
    const char *stem = last_word(command);
    g_autofree char *whole_word = g_strconcat(stem, word, NULL);
    g_autofree char *earlier = g_strndup(command, (size_t)(stem - command));
    g_autoptr(GPtrArray) offers = g_ptr_array_new_with_free_func(g_free);
    Typing typing = {.scene = scene, .word = whole_word, .offers = offers};
    offer_in_command(&typing, earlier);

    char **words = g_new0(char *, offers->len + 1);
    for (guint i = 0; i < offers->len; i++) {
        words[i] = text_printable((const char *)offers->pdata[i] + strlen(stem));
    }
    return (Completions){.words = words, .files = typing.files};
}
