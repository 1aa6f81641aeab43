#include "shell/syntax/paths.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool commands_use_stdin(const Session *session) {
    for (const GList *link = session->scripts.head; link; link = link->next) {
        if (((const Script *)link->data)->file == stdin) {
            return true;
        }
    }
    return session->frontend.interactive && isatty(STDIN_FILENO);
}

char *path_expand(const char *path) {
    return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                        : g_strdup(path);
}

char *path_of_input(const Session *session, const char *path, GError **error) {
    const bool is_stdin = g_str_equal(path, "-");
    if (is_stdin && commands_use_stdin(session)) {
        (void)fail(error, "standard input is where the commands come from; name a file, "
                          "or give the commands with -e");
        return NULL;
    }
    const char *folder = session_script(session)->folder;
    if (folder && !is_stdin && !g_path_is_absolute(path) && !g_str_equal(folder, ".")) {
        g_autofree char *beside = g_build_filename(folder, path, NULL);
        if (g_file_test(beside, G_FILE_TEST_EXISTS)) {
            return g_steal_pointer(&beside);
        }
    }
    return path_expand(path);
}

static bool add_matches(const char *folder, const char *pattern, GPtrArray *paths) {
    // Only the pattern has wildcards, not the folder's name.
    g_autoptr(GString) full = g_string_new(NULL);
    for (const char *letter = folder; letter && *letter; letter++) {
        g_string_append_printf(full, strchr("*?[{\\", *letter) ? "\\%c" : "%c", *letter);
    }
    g_string_append_printf(full, "%s%s", folder && !g_str_has_suffix(folder, "/") ? "/" : "",
                           pattern);
    glob_t found = {0};
    const guint before = paths->len;
    glob(full->str, GLOB_MARK | GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (!g_str_has_suffix(found.gl_pathv[i], "/")) {
            g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
        }
    }
    globfree(&found);
    return paths->len > before;
}

bool paths_matching(const Session *session, const char *pattern, GPtrArray *paths, GError **error) {
    g_autofree char *path = path_of_input(session, pattern, error);
    if (!path) {
        return false;
    }
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return add_matches(path, "*", paths) || fail(error, "there are no files in %s", path);
    }
    if (g_file_test(path, G_FILE_TEST_EXISTS) || !strpbrk(path, "*?[{")) {
        g_ptr_array_add(paths, g_steal_pointer(&path));
        return true;
    }
    const char *folder = session_script(session)->folder;
    const bool is_beside = folder && !g_path_is_absolute(path) && !g_str_equal(folder, ".");
    return (is_beside && add_matches(folder, path, paths)) || add_matches(NULL, path, paths) ||
           fail(error, "no file matches %s", pattern);
}

// With links resolved, since `..` leads out of where a folder really is.
static char **folder_names(const char *folder) {
    char *real = realpath(folder, NULL);
    g_autofree char *absolute = g_canonicalize_filename(real ? real : folder, NULL);
    free(real);
    return g_strsplit(absolute + 1, "/", -1);
}

char *path_from_folder(const char *folder, const char *path) {
    g_autofree char *home = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) from = folder_names(folder);
    g_auto(GStrv) to = folder_names(home);
    size_t shared = 0;
    while (from[shared] && g_strcmp0(from[shared], to[shared]) == 0) {
        shared++;
    }
    GString *way = g_string_new(shared ? "" : "/");
    for (size_t i = shared; shared && from[i]; i++) {
        g_string_append(way, "../");
    }
    for (size_t i = shared; to[i]; i++) {
        g_string_append_printf(way, "%s/", to[i]);
    }
    g_string_append(way, name);
    if (way->str[0] == '~' || g_str_equal(way->str, "-")) {
        g_string_prepend(way, "./");
    }
    return g_string_free(way, FALSE);
}

char *path_of_data(void) {
    const char *chosen = g_getenv("RAVINE_DATA");
    if (chosen && *chosen) {
        return g_strdup(chosen);
    }
    // The build leaves this link to the source tree's data beside the program.
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    g_autofree char *link = g_build_filename(folder, "uninstalled-data", NULL);
    char *uninstalled = g_file_read_link(link, NULL);
    return uninstalled ? uninstalled : g_strdup(PKGDATADIR);
}
