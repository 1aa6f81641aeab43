#include "shell/help/lessons.h"

#include "shell/syntax/paths.h"

#include <string.h>

// A title begins with the lesson's number.
static int by_title(const void *a, const void *b, void *titles) {
    return strcmp(g_hash_table_lookup(titles, *(char *const *)a),
                  g_hash_table_lookup(titles, *(char *const *)b));
}

// A folder of one's own, named by RAVINE_DATA, may hold its lessons directly.
static char *lessons_folder(void) {
    g_autofree char *data = path_of_data();
    g_autofree char *folder = g_build_filename(data, "lessons", NULL);
    return g_strdup(g_file_test(folder, G_FILE_TEST_IS_DIR) ? folder : data);
}

char **lessons_list(void) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) titles = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *path = lessons_folder();
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *file = NULL; folder && (file = g_dir_read_name(folder));) {
        g_autofree char *name =
            g_str_has_suffix(file, ".rv") ? g_strndup(file, strlen(file) - strlen(".rv")) : NULL;
        if (name && lesson_is_paged(name)) {
            g_hash_table_insert(titles, name, lesson_title(name));
            g_ptr_array_add(names, g_steal_pointer(&name));
        }
    }
    g_ptr_array_sort_with_data(names, by_title, titles);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

char *lesson_path(const char *name) {
    g_autofree char *folder = lessons_folder();
    return g_strdup_printf("%s/%s.rv", folder, name);
}

static char **read_lines(const char *name) {
    g_autofree char *path = lesson_path(name), *text = NULL;
    return g_strsplit_set(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\r\n", -1);
}

bool lesson_is_paged(const char *name) {
    g_auto(GStrv) lines = read_lines(name);
    return !g_strv_contains((const char *const *)lines, "# unpaged");
}

char *lesson_title(const char *name) {
    g_auto(GStrv) lines = read_lines(name);
    for (char **line = lines; *line; line++) {
        if (**line == '#' && !g_str_has_prefix(*line, SCRIPT_FORMAT_LINE)) {
            return g_strdup(g_strstrip(*line + 1));
        }
    }
    return g_strdup("");
}
