#include "shell/help/lessons.h"

#include "shell/syntax/paths.h"

#include <string.h>

// A title begins with the lesson's number.
static int by_title(const void *a, const void *b, void *titles) {
    return strcmp(g_hash_table_lookup(titles, *(char *const *)a),
                  g_hash_table_lookup(titles, *(char *const *)b));
}

char **lessons_list(void) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) titles = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *path = path_of_data();
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *file = NULL; folder && (file = g_dir_read_name(folder));) {
        if (g_str_has_suffix(file, ".rv") && !g_str_equal(file, "demo.rv")) {
            char *name = g_strndup(file, strlen(file) - strlen(".rv"));
            g_ptr_array_add(names, name);
            g_hash_table_insert(titles, name, lesson_title(name));
        }
    }
    g_ptr_array_sort_with_data(names, by_title, titles);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

char *lesson_path(const char *name) {
    g_autofree char *folder = path_of_data();
    return g_strdup_printf("%s/%s.rv", folder, name);
}

char *lesson_title(const char *name) {
    g_autofree char *path = lesson_path(name);
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line == '#' && !g_str_has_prefix(*line, SCRIPT_FORMAT_LINE)) {
            return g_strdup(g_strstrip(*line + 1));
        }
    }
    return g_strdup("");
}
