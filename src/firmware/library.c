#include "firmware/library.h"

#include <string.h>

// Each file's path after an @, and then its lines.
static const char *const lines[] = {
#include "firmware_sources.inc"
    "@", NULL};

static const char *const *first_line_of(const char *path) {
    for (const char *const *line = lines; *line; line++) {
        if (**line == '@' && g_str_equal(*line + 1, path)) {
            return line + 1;
        }
    }
    g_error("%s is not among the 0BSD files", path);
}

static void append_gap(GString *text) {
    if (!g_str_has_suffix(text->str, "\n\n")) {
        g_string_append_c(text, '\n');
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the includes go
void library_append(GString *text, GHashTable *written, const char *path) {
    static const char include[] = "#include \"";
    if (!g_hash_table_add(written, g_strdup(path))) {
        return;
    }
    // What describes the file waits for the includes at its top, so that it stands above its code.
    g_autoptr(GString) heading = g_string_new(NULL);
    const char *const *line = first_line_of(path) + 1;
    for (; !g_str_equal(*line, "#pragma once"); line++) {
        g_string_append_printf(heading, "%s\n", *line);
    }
    for (line++; **line != '@'; line++) {
        if (g_str_has_prefix(*line, include)) {
            g_autofree char *other =
                g_strndup(*line + strlen(include), strlen(*line) - sizeof include);
            library_append(text, written, other);
        } else if (**line == '\0') {
            append_gap(text);
        } else if (!g_str_has_prefix(*line, "#include <")) {
            if (heading->len > 0) {
                g_string_append_printf(text, "// ---- %s\n%s\n", path, heading->str);
                g_string_truncate(heading, 0);
            }
            g_string_append_printf(text, "%s\n", *line);
        }
    }
    append_gap(text);
}
