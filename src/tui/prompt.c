#include "tui/prompt.h"

#include "shell/syntax/complete.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include <readline/history.h>
#include <readline/readline.h>

enum { MOST_HISTORY = 2000 };

// Readline's callbacks carry no pointer.
static struct {
    SceneGetter *get_scene;
    void *owner;
    char *history_path;
    char **next_word;
} prompt;

static char formula_breaks[] = " \t\n;,=~+*/(", file_breaks[] = " \t\n;";

static Completions completions_between(int start, int end) {
    g_autoptr(Scene) scene = prompt.get_scene(prompt.owner);
    g_autofree char *text = g_strndup(rl_line_buffer, (size_t)start);
    g_autofree char *word = g_strndup(rl_line_buffer + start, (size_t)(end - start));
    const char *newline = strrchr(text, '\n');
    return complete_word(scene, newline ? newline + 1 : text, word);
}

// A file's name may hold the marks that part the words of a formula.
static char *choose_word_breaks(void) {
    int start = rl_point;
    while (start > 0 && !strchr(file_breaks, rl_line_buffer[start - 1])) {
        start--;
    }
    const Completions completions = completions_between(start, rl_point);
    g_strfreev(completions.words);
    return completions.files ? file_breaks : formula_breaks;
}

static char *next_word(G_GNUC_UNUSED const char *word, G_GNUC_UNUSED int state) {
    return prompt.next_word && *prompt.next_word ? strdup(*prompt.next_word++) : NULL;
}

static char **complete(const char *word, int start, int end) {
    const int quote = rl_completion_quote_character ? 1 : 0;
    const Completions completions = completions_between(MAX(start - quote, 0), end);
    prompt.next_word = completions.words;
    char **matches = rl_completion_matches(word, next_word);
    g_strfreev(completions.words);
    if (matches && g_str_has_suffix(matches[0], "=")) {
        rl_completion_suppress_append = 1;
    }
    rl_attempted_completion_over = !completions.files;
    return matches;
}

// A history that cannot be kept is no reason to stop, so failures pass in silence.
static void load_history(void) {
    const char *state = g_getenv("XDG_STATE_HOME");
    g_autofree char *folder = state && g_path_is_absolute(state)
                                  ? g_build_filename(state, "ravine", NULL)
                                  : g_build_filename(g_get_home_dir(), ".local/state/ravine", NULL);
    prompt.history_path = g_build_filename(folder, "history", NULL);
    g_mkdir_with_parents(folder, 0700);
    const int file = g_open(prompt.history_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file >= 0) {
        g_close(file, NULL);
    }
    using_history();
    read_history(prompt.history_path);
    if (history_length > 2 * MOST_HISTORY) {
        history_truncate_file(prompt.history_path, MOST_HISTORY);
    }
}

// Each line is saved at once, so neither a crash nor a second ravine loses any.
static void remember(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const HIST_ENTRY *last = history_get(history_base + history_length - 1);
        if (*g_strstrip(*line) && (!last || strcmp(last->line, *line) != 0)) {
            add_history(*line);
            append_history(1, prompt.history_path);
        }
    }
}

void prompt_open(SceneGetter *get_scene, void *owner) {
    prompt.get_scene = get_scene;
    prompt.owner = owner;
    rl_readline_name = "ravine";
    rl_attempted_completion_function = complete;
    rl_completion_word_break_hook = choose_word_breaks;
    rl_completer_quote_characters = "\"'";
    rl_filename_quote_characters = " \t;#'";
    rl_change_environment = 0;
    load_history();
}

char *prompt_read(void) {
    char *typed = readline(PROMPT);
    if (!typed) {
        return NULL;
    }
    remember(typed);
    char *line = prompt_to_utf8(typed, -1);
    free(typed);
    return line;
}

char *prompt_to_utf8(const char *text, gssize length) {
    char *converted = g_locale_to_utf8(text, length, NULL, NULL, NULL);
    return converted ? converted : g_strndup(text, length < 0 ? strlen(text) : (size_t)length);
}
