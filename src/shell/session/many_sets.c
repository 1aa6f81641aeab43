#include "shell/session/many_sets.h"

#include "shell/report/result.h"
#include "shell/session/task.h"
#include "shell/syntax/paths.h"
#include "shell/syntax/words.h"

#include <string.h>

bool set_request_read(SetRequest *request, Session *session, char *const *words,
                      bool (*is_own)(const char *word), GError **error) {
    g_autoptr(GStrvBuilder) loading = g_strv_builder_new();
    g_autoptr(GStrvBuilder) others = g_strv_builder_new();
    request->paths = g_ptr_array_new_with_free_func(g_free);
    for (; *words; words++) {
        g_autofree char *key = words_key(*words, &(const char *){NULL});
        const bool is_option = key ? !strpbrk(key, "/*.") : is_own && is_own(*words);
        if (is_option && !g_file_test(*words, G_FILE_TEST_IS_REGULAR)) {
            const bool loads =
                key && (g_str_equal(key, "by") || g_strv_contains(table_option_names, key));
            g_strv_builder_add(loads ? loading : others, *words);
        } else if (!paths_matching(session, *words, request->paths, error)) {
            return false;
        }
    }
    request->load_options = g_strv_builder_end(loading);
    request->other_words = g_strv_builder_end(others);
    return true;
}

void set_request_clear(SetRequest *request) {
    g_clear_pointer(&request->paths, g_ptr_array_unref);
    g_strfreev(request->load_options);
    g_strfreev(request->other_words);
    table_options_clear(&request->reading);
}

static void take_loaded_file(SetRequest *request, const Session *session) {
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (char *const *option = session->load_options; *option; option++) {
        if (!g_str_has_prefix(*option, "by=") && !g_str_has_prefix(*option, "group=")) {
            g_strv_builder_add(options, *option);
        }
    }
    g_strv_builder_addv(options, (const char **)request->load_options);
    g_strfreev(request->load_options);
    request->load_options = g_strv_builder_end(options);
    g_ptr_array_add(request->paths, g_strdup(session->table->path));
}

// The table in memory does not serve if it is one group, or has made numbers of labels like 007.
static bool must_read_again(const Session *session, const SetRequest *request) {
    const Column *column = table_find(session->table, request->reading.labels);
    const bool serves = column && column->levels && !words_value(session->load_options, "group");
    return !serves && g_file_test(session->table->path, G_FILE_TEST_IS_REGULAR);
}

// Patterns may overlap, and a set that is counted twice could stand in for one that is missing.
static void drop_repeats(SetRequest *request, Session *session) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) given = g_steal_pointer(&request->paths);
    g_autofree char *folder = g_get_current_dir();
    const char *repeated = NULL;
    request->paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < given->len; i++) {
        if (g_hash_table_add(seen, g_canonicalize_filename(given->pdata[i], folder))) {
            g_ptr_array_add(request->paths, g_strdup(given->pdata[i]));
        } else if (!repeated) {
            repeated = given->pdata[i];
        }
    }
    if (repeated) {
        session_note(session, "%s is named more than once; each file is taken once", repeated);
    }
}

DataSets *set_request_open(SetRequest *request, Session *session, GError **error) {
    const bool is_loaded = request->paths->len == 0;
    if (is_loaded && !(session->table && words_value(request->load_options, "by"))) {
        (void)fail(error, "name the files, or `load` one and give by=COLUMN");
        return NULL;
    }
    if (is_loaded) {
        take_loaded_file(request, session);
    }
    drop_repeats(request, session);
    request->reading.labels = words_value(request->load_options, "by");
    if (!task_table_options(&request->reading, request->load_options, error)) {
        return NULL;
    }
    DataSets *sets =
        is_loaded && !must_read_again(session, request)
            ? data_sets_of_table(session->table, request->reading.labels, error)
            : data_sets_of_files(request->paths, &request->reading, session_job(session), error);
    for (guint i = 0; sets && i < data_sets_notes(sets)->len; i++) {
        session_print(session, CHANNEL_NOTE, data_sets_notes(sets)->pdata[i]);
    }
    return sets;
}

static void add_word(GString *command, const char *before, const char *word) {
    g_autofree char *quoted = words_quote(word);
    g_string_append(g_string_append(command, before), quoted);
}

char *set_load_command(const char *path, char *const *load_options, const char *group) {
    GString *command = g_string_new(NULL);
    add_word(command, "load ", path);
    for (; *load_options; load_options++) {
        add_word(command, " ", *load_options);
    }
    if (group) {
        add_word(command, " group=", group);
    }
    return g_string_free(command, FALSE);
}
