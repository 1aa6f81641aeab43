// Readline runs in its ordinary blocking form, with the event loop inside its getc. In callback
// form some of its commands still block on a read, which would freeze the panels.
#include "tui/editor.h"

#include "base/text.h"

#include <stdio.h>

#include <readline/readline.h>

static struct {
    EditorPump *pump;
    void *owner;
    GString *keys;
    char **matches;
    bool abandoned;
} editor;

// Readline unwinds from any state when its input fails, as rl_getc reports it.
static int next_byte(G_GNUC_UNUSED FILE *stream) {
    while (editor.keys->len == 0 && !editor.abandoned) {
        editor.pump(editor.owner);
    }
    if (editor.keys->len == 0) {
        return RL_ISSTATE(RL_STATE_READCMD) ? READERR : EOF;
    }
    const unsigned char byte = (unsigned char)editor.keys->str[0];
    g_string_erase(editor.keys, 0, 1);
    return byte;
}

static int has_bytes(void) {
    return editor.keys->len > 0;
}

static void draw_nothing(void) {
}

// The first entry is the matches' common beginning.
static void keep_matches(char **matches, int count, G_GNUC_UNUSED int longest) {
    g_strfreev(editor.matches);
    editor.matches = g_new0(char *, (size_t)count + 1);
    for (int i = 0; i < count; i++) {
        const char *match = matches[i + 1];
        const char *folder_end = rl_filename_completion_desired ? strrchr(match, '/') : NULL;
        editor.matches[i] = g_strdup(folder_end ? folder_end + 1 : match);
    }
}

// Without terminfo Readline knows only some of the forms that these keys take.
static void bind_editing_keys(void) {
    static const struct {
        const char *sequence;
        rl_command_func_t *command;
    } bindings[] = {
        {"\\e[3~", rl_delete},      {"\\e[1~", rl_beg_of_line}, {"\\e[7~", rl_beg_of_line},
        {"\\e[4~", rl_end_of_line}, {"\\e[8~", rl_end_of_line},
    };
    const Keymap maps[] = {emacs_standard_keymap, vi_insertion_keymap, vi_movement_keymap};
    for (size_t map = 0; map < G_N_ELEMENTS(maps); map++) {
        for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++) {
            rl_bind_keyseq_if_unbound_in_map(bindings[i].sequence, bindings[i].command, maps[map]);
        }
    }
}

void editor_open(EditorPump *pump, SceneGetter *get_scene, void *owner) {
    editor.pump = pump;
    editor.owner = owner;
    editor.keys = g_string_new(NULL);
    prompt_open(get_scene, owner);
    rl_catch_signals = 0;
    rl_catch_sigwinch = 0;
    rl_prep_term_function = NULL;
    rl_deprep_term_function = NULL;
    rl_outstream = fopen("/dev/null", "we");
    rl_getc_function = next_byte;
    rl_input_available_hook = has_bytes;
    rl_redisplay_function = draw_nothing;
    rl_completion_display_matches_hook = keep_matches;
    rl_variable_bind("show-all-if-ambiguous", "on");
    rl_initialize();
    bind_editing_keys();
}

char *editor_read(void) {
    editor.abandoned = false;
    g_autofree char *line = prompt_read();
    g_clear_pointer(&editor.matches, g_strfreev);
    return editor.abandoned ? NULL : g_steal_pointer(&line);
}

bool editor_was_abandoned(void) {
    return editor.abandoned;
}

// Readline would type the tail of a function key that it does not know.
static bool is_unknown_sequence(const char *bytes, size_t length) {
    int type = ISFUNC;
    return length > 2 && bytes[0] == ESC &&
           (!rl_function_of_keyseq_len(bytes, length, NULL, &type) || type == ISKMAP);
}

void editor_key(const char *bytes, size_t length) {
    g_clear_pointer(&editor.matches, g_strfreev);
    if (!is_unknown_sequence(bytes, length)) {
        g_string_append_len(editor.keys, bytes, (gssize)length);
    }
}

void editor_paste(const char *bytes, size_t length) {
    g_autoptr(GString) pasted = g_string_new_len(bytes, (gssize)length);
    g_string_replace(pasted, "\r\n", "\n", 0);
    g_autofree char *text = g_strchomp(text_printable(g_strdelimit(pasted->str, "\r", '\n')));
    g_clear_pointer(&editor.matches, g_strfreev);
    if (RL_ISSTATE(RL_STATE_ISEARCH | RL_STATE_NSEARCH)) {
        g_string_append(editor.keys, g_strdelimit(text, "\n", ' '));
    } else {
        rl_insert_text(text);
    }
}

void editor_abandon(void) {
    editor.abandoned = true;
    // These have a prompt of their own, which only Readline's abort key frees.
    const bool nested = RL_ISSTATE(RL_STATE_ISEARCH | RL_STATE_NSEARCH | RL_STATE_NUMERICARG);
    g_string_assign(editor.keys, nested ? "\a" : "");
}

bool editor_is_idle(void) {
    return rl_end == 0 && RL_ISSTATE(RL_STATE_READCMD);
}

bool editor_is_vi(void) {
    return rl_get_keymap() == vi_insertion_keymap || rl_get_keymap() == vi_movement_keymap;
}

EditorState editor_state(void) {
    return (EditorState){.prompt = rl_display_prompt ? rl_display_prompt : PROMPT,
                         .line = rl_line_buffer,
                         .point = (size_t)CLAMP(rl_point, 0, rl_end),
                         .matches = editor.matches,
                         .vi_command = rl_get_keymap() == vi_movement_keymap};
}
