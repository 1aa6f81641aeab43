#include "shell/syntax/script.h"

#include "shell/syntax/words.h"

#include <errno.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
static const char BETWEEN_COMMANDS[] = " \t\r\v\f;";

static Script *script_new(const char *name, FILE *file) {
    Script *script = g_new0(Script, 1);
    script->name = g_strdup(name);
    script->file = file;
    script->line = g_string_new(NULL);
    return script;
}

Script *script_from_text(const char *name, const char *text) {
    char *lines = g_strconcat(text, "\n", NULL);
    Script *script = script_new(name, fmemopen(lines, strlen(lines), "r"));
    script->text = lines;
    return script;
}

Script *script_from_file(const char *path, GError **error) {
    if (g_str_equal(path, "-")) {
        return script_new("stdin", stdin);
    }
    FILE *file = fopen(path, "re");
    if (!file) {
        (void)fail(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    Script *script = script_new(path, file);
    script->folder = g_path_get_dirname(path);
    return script;
}

void script_close(Script *script) {
    if (script->file && script->file != stdin) {
        (void)fclose(script->file);
    }
    script->file = NULL;
    script->taken = script->line->len;
}

bool script_replay(Script *script) {
    if (!script->file || fseek(script->file, 0, SEEK_SET) != 0) {
        return false;
    }
    script->replay_to = script->line_number;
    script->line_number = 0;
    script->taken = script->line->len;
    return true;
}

void script_end_activity(Script *script) {
    if (script->activity.kind) {
        script->activity.kind->free(script->activity.data);
    }
    script->activity = (Activity){0};
}

void script_free(Script *script) {
    script_end_activity(script);
    script_close(script);
    g_string_free(script->line, TRUE);
    g_free(script->name);
    g_free(script->folder);
    g_free(script->text);
    g_free(script);
}

static bool check_first_line(Script *script, GError **error) {
    if (g_str_has_prefix(script->line->str, BYTE_ORDER_MARK)) {
        g_string_erase(script->line, 0, (gssize)strlen(BYTE_ORDER_MARK));
    }
    if (!g_str_has_prefix(script->line->str, SCRIPT_FORMAT_LINE)) {
        return true;
    }
    const char *format = script->line->str + strlen(SCRIPT_FORMAT_LINE);
    return g_ascii_strtoull(format, NULL, 10) <= SCRIPT_FORMAT ||
           fail(error, "this script needs a newer ravine: this one reads formats up to %d",
                SCRIPT_FORMAT);
}

// False at the end, or with an error.
static bool read_line(Script *script, GError **error) {
    g_string_truncate(script->line, 0);
    script->taken = 0;
    script->line_number++;
    int byte = 0;
    while ((byte = getc(script->file)) != EOF && byte != '\n') {
        if (byte == '\0') {
            return fail(error, "this is not plain text; save the script as UTF-8");
        }
        if (script->line->len == LONGEST_LINE) {
            return fail(error, "this line is longer than the limit of 1 MiB");
        }
        g_string_append_c(script->line, (char)byte);
    }
    if (ferror(script->file)) {
        return fail(error, "cannot read the script: %s", g_strerror(errno));
    }
    return (byte != EOF || script->line->len > 0) &&
           (script->line_number > 1 || check_first_line(script, error));
}

// The rest of the line from its next command on, or NULL if it has none.
static const char *next_on_line(const Script *script) {
    const char *rest = script->line->str + script->taken;
    rest += strspn(rest, BETWEEN_COMMANDS);
    return *rest && *rest != '#' ? rest : NULL;
}

char *script_next(Script *script, GError **error) {
    while (!next_on_line(script)) {
        if (!script->file) {
            return NULL;
        }
        if (!read_line(script, error)) {
            script_close(script);
        }
    }
    const char *command = next_on_line(script);
    const bool is_say = g_str_has_prefix(command, "say") && g_ascii_isspace(command[3]);
    const size_t length = is_say ? strlen(command) : words_span(command, ";");
    script->taken = (size_t)(command - script->line->str) + length;
    return g_strchomp(g_strndup(command, length));
}

bool script_is_spent(const Script *script) {
    return script->typed && !next_on_line(script) &&
           (!script->file || script->text[ftell(script->file)] == '\0');
}
