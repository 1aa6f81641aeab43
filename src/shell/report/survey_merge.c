#include "shell/report/survey_lines.h"

#include <math.h>

static const char DAMAGED[] = "this is not a whole survey result; survey that shard again";

typedef struct {
    Survey *survey;
    json_t *terms;         // of the first line, which all must share
    GHashTable *by_path;   // SurveyFile
    GPtrArray *unfinished; // paths, which another shard may have
    bool is_closed;        // by a summary, which a survey writes last
} Merge;

static bool read_value(Settings *settings, const char *name, const json_t *text, SettingKey *key,
                       GError **error) {
    if (!name || !json_is_string(text)) {
        return fail(error, DAMAGED);
    }
    return setting_find(name, key, error) &&
           settings_set(settings, *key, json_string_value(text), NAN, error);
}

static bool read_axis(Search *search, const json_t *axis, GError **error) {
    const json_t *texts = json_object_get(axis, "values");
    const size_t count = json_array_size(texts);
    g_autofree SettingValue *values = g_new(SettingValue, count);
    SettingKey key = 0;
    for (size_t place = 0; place < count; place++) {
        Settings settings = search->base;
        if (!read_value(&settings, result_text(axis, "key"), json_array_get(texts, place), &key,
                        error)) {
            return false;
        }
        values[place] = settings.values[key];
    }
    if (count == 0) {
        return fail(error, DAMAGED);
    }
    search_set_axis(search, key, g_steal_pointer(&values), count);
    return search_check_size(search, error);
}

static Search *read_search(json_t *terms, GError **error) {
    const Settings defaults = settings_default();
    g_autoptr(Search) search = search_new(&defaults);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(terms, "settings"), name, value) {
        if (!read_value(&search->base, name, value, &(SettingKey){0}, error)) {
            return NULL;
        }
    }
    const json_t *grid = json_object_get(terms, "grid");
    for (size_t i = 0; i < json_array_size(grid); i++) {
        if (!read_axis(search, json_array_get(grid, i), error)) {
            return NULL;
        }
    }
    search->steps = result_number(terms, "steps");
    search->epochs = result_number(terms, "epochs");
    search->target = result_number(terms, "target");
    search->seeds = (unsigned)json_integer_value(json_object_get(terms, "seeds"));
    return g_steal_pointer(&search);
}

static bool begin(Merge *merge, json_t *terms, GError **error) {
    if (!result_text(terms, "loss")) {
        return fail(error, DAMAGED);
    }
    Search *search = read_search(terms, error);
    if (!search) {
        return false;
    }
    const json_t *words = json_object_get(terms, "load");
    g_autofree const char **options = g_new0(const char *, json_array_size(words) + 1);
    for (size_t i = 0; i < json_array_size(words); i++) {
        options[i] = json_string_value(json_array_get(words, i));
    }
    merge->survey = survey_new(search, result_text(terms, "model"), result_text(terms, "loss"),
                               (char *const *)options);
    merge->terms = json_incref(terms);
    return true;
}

static bool read_trials(const Survey *survey, const json_t *line, SurveyFile *file,
                        GError **error) {
    const json_t *trials = json_object_get(line, "trials");
    const double best = result_number(line, "trial"), rows = result_number(line, "rows");
    const size_t count = survey->search->size;
    if (json_array_size(trials) != count ||
        !(best >= 0 && best < (double)count && rows >= 0 && rows < 1e18)) {
        return fail(error, DAMAGED);
    }
    if (!survey_file_make_room(file, count, error)) {
        return false;
    }
    for (size_t trial = 0; trial < count; trial++) {
        const json_t *steps = json_array_get(trials, trial);
        const bool reached = json_is_integer(steps) && json_integer_value(steps) >= 0;
        file->steps[trial] = reached ? result_value(steps) : json_is_false(steps) ? INFINITY : NAN;
        if (reached) {
            g_clear_pointer(&file->fault, g_free);
        }
    }
    file->rows = (size_t)rows;
    file->closest = (size_t)best;
    file->excess[file->closest] = result_number(json_object_get(line, "best"), "excess");
    return true;
}

static void read_texts(const json_t *array, GPtrArray *texts) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text) {
            g_ptr_array_add(texts, g_strdup(text));
        }
    }
}

static bool read_line(Merge *merge, const char *text, GError **error) {
    g_autoptr(json_t) line = json_loads(text, 0, NULL);
    if (!json_is_object(line)) {
        return fail(error, "this is not a whole line of JSON; a shard is the output of "
                           "`ravine --json -e 'survey ...'`");
    }
    const char *path = result_text(line, "file");
    if (g_strcmp0(result_text(line, "command"), "survey") != 0) {
        return true;
    }
    const json_t *summary = json_object_get(line, "summary");
    merge->is_closed = summary != NULL;
    if (summary) {
        read_texts(json_object_get(summary, "unfinished"), merge->unfinished);
        return true;
    }
    if (result_number(line, "format") > SURVEY_FORMAT) {
        return fail(error,
                    "this survey has format %g, from a newer ravine; this one reads up to %d",
                    result_number(line, "format"), SURVEY_FORMAT);
    }
    json_t *terms = json_object_get(line, "search");
    if (!path || !terms || !result_text(line, "reason")) {
        return fail(error, DAMAGED);
    }
    if (!merge->survey && !begin(merge, terms, error)) {
        return false;
    }
    if (!json_equal(terms, merge->terms)) {
        return fail(error,
                    "%s was surveyed with another model, loss, settings or grid than the "
                    "files before it, so the two cannot be joined",
                    path);
    }
    SurveyFile *file = g_hash_table_lookup(merge->by_path, path);
    file = file ? file : survey_add_file(merge->survey, path);
    g_hash_table_insert(merge->by_path, file->path, file);
    g_clear_pointer(&file->steps, g_free);
    g_free(file->fault);
    file->fault = g_strdup(result_text(line, "reason"));
    g_free(file->advice);
    file->advice = g_strdup(result_text(line, "advice"));
    file->finished = true;
    g_ptr_array_set_size(file->notes, 0);
    read_texts(json_object_get(line, "notes"), file->notes);
    return json_is_null(json_object_get(line, "trials")) ||
           read_trials(merge->survey, line, file, error);
}

static bool read_shard(Merge *merge, const char *path, const Job *job, GError **error) {
    g_autoptr(GIOChannel) channel =
        g_io_channel_new_file(g_str_equal(path, "-") ? "/dev/stdin" : path, "r", error);
    if (!channel) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    merge->is_closed = false;
    for (size_t number = 1; job_continues(job, error); number++) {
        const GIOStatus status = g_io_channel_read_line_string(channel, text, NULL, error);
        if (status == G_IO_STATUS_EOF) {
            return merge->is_closed ||
                   fail(
                       error,
                       "%s does not end in a survey's summary, so it is empty or cut short; survey that shard again",
                       path);
        }
        if (status != G_IO_STATUS_NORMAL ||
            (*g_strstrip(text->str) && !read_line(merge, text->str, error))) {
            g_prefix_error(error, "%s:%zu: ", path, number);
            break;
        }
    }
    return false;
}

// By name, so that the order in which shards finished does not show.
static int compare_paths(const void *a, const void *b) {
    return g_strcmp0((*(SurveyFile *const *)a)->path, (*(SurveyFile *const *)b)->path);
}

Survey *survey_merge(const GPtrArray *paths, const Job *job, GError **error) {
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) unfinished = g_ptr_array_new_with_free_func(g_free);
    Merge merge = {.by_path = by_path, .unfinished = unfinished};
    bool whole = true;
    for (guint i = 0; whole && i < paths->len; i++) {
        whole = read_shard(&merge, paths->pdata[i], job, error);
    }
    json_decref(merge.terms);
    g_autoptr(Survey) survey = merge.survey;
    if (!whole || !(survey || fail(error, "these files hold no survey results"))) {
        return NULL;
    }
    g_ptr_array_sort(survey->files, compare_paths);
    for (guint i = 0; i < unfinished->len; i++) {
        if (!g_hash_table_contains(by_path, unfinished->pdata[i])) {
            g_hash_table_add(by_path, unfinished->pdata[i]);
            g_ptr_array_add(survey->unfinished, g_strdup(unfinished->pdata[i]));
        }
    }
    return g_steal_pointer(&survey);
}
