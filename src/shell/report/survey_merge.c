#include "shell/report/shards.h"
#include "shell/report/survey_lines.h"

#include <math.h>

static const char DAMAGED[] = "this is not a whole survey result; survey that shard again";

typedef struct {
    Survey *survey;
    json_t *terms;         // of the last line, which agreed with all before it
    GHashTable *by_name;   // SurveyFile
    GPtrArray *unfinished; // names, which another shard may have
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

static void read_texts(const json_t *array, GPtrArray *texts) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text) {
            g_ptr_array_add(texts, g_strdup(text));
        }
    }
}

static char **read_words(const json_t *array) {
    GPtrArray *words = g_ptr_array_new();
    read_texts(array, words);
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}

typedef bool ClauseSetter(Clauses *clauses, const char *name, const char *text, GError **error);

static bool read_named(json_t *texts, ClauseSetter *set, Clauses *clauses, GError **error) {
    const char *name = NULL;
    json_t *text = NULL;
    json_object_foreach(texts, name, text) {
        if (!(json_is_string(text) ? set(clauses, name, json_string_value(text), error)
                                   : fail(error, DAMAGED))) {
            return false;
        }
    }
    return true;
}

static bool read_clauses(const json_t *terms, Clauses *clauses, GError **error) {
    return read_named(json_object_get(terms, "let"), clauses_set_let, clauses, error) &&
           read_named(json_object_get(terms, "bound"), clauses_set_bound, clauses, error) &&
           clauses_set_where(clauses, result_text(terms, "where"), error) &&
           clauses_set_weights(clauses, result_text(terms, "weights"), error);
}

// A survey of no files yet.
static Survey *read_terms(json_t *terms, GError **error) {
    if (!result_text(terms, "loss")) {
        fail(error, DAMAGED);
        return NULL;
    }
    Search *search = read_search(terms, error);
    if (!search) {
        return NULL;
    }
    g_auto(GStrv) options = read_words(json_object_get(terms, "load"));
    g_autoptr(Survey) survey =
        survey_new(search, result_text(terms, "model"), result_text(terms, "loss"), options);
    if (g_strcmp0(result_text(terms, "rank"), ranking_names[RANK_BY_ARITHMETIC]) == 0) {
        survey->ranking = RANK_BY_ARITHMETIC;
    }
    return read_clauses(terms, &survey->clauses, error) ? g_steal_pointer(&survey) : NULL;
}

// Terms are compared as this release would write them, since an earlier one knew fewer keys.
static bool share_terms(Merge *merge, json_t *terms, const char *path, GError **error) {
    if (json_equal(terms, merge->terms)) {
        return true;
    }
    g_autoptr(Survey) other = read_terms(terms, error);
    if (!other) {
        return false;
    }
    g_autoptr(json_t) theirs = survey_terms_to_json(other);
    merge->survey = merge->survey ? merge->survey : g_steal_pointer(&other);
    g_autoptr(json_t) ours = survey_terms_to_json(merge->survey);
    json_decref(merge->terms);
    merge->terms = json_incref(terms);
    return json_equal(ours, theirs) ||
           fail(error,
                "%s was surveyed with another model, loss, rows, settings or grid than the files "
                "before it, so the two cannot be joined",
                path);
}

// A trial that serves the file clears its fault.
static TrialResult *read_trials(const Search *search, const json_t *object, SurveyFile *file,
                                GError **error) {
    const json_t *trials = json_object_get(object, "trials");
    const json_t *lapsed = json_object_get(object, "lapsed");
    if (json_array_size(trials) != search->size) {
        fail(error, DAMAGED);
        return NULL;
    }
    TrialResult *results = trial_results_new(search, error);
    for (size_t trial = 0; results && trial < search->size; trial++) {
        const json_t *steps = json_array_get(trials, trial);
        results[trial].outcome = json_is_false(steps) ? OUTCOME_DIVERGES : OUTCOME_MISSES;
        if (json_is_integer(steps) && json_integer_value(steps) >= 0) {
            results[trial] = trial_result_that_serves((uint64_t)json_integer_value(steps), NAN);
            g_clear_pointer(&file->fault, g_free);
        }
    }
    for (size_t i = 0; results && i < json_array_size(lapsed); i++) {
        const size_t trial = (size_t)json_integer_value(json_array_get(lapsed, i));
        if (trial < search->size && results[trial].outcome == OUTCOME_MISSES) {
            results[trial].outcome = OUTCOME_LAPSES;
        }
    }
    return results;
}

static bool read_further(const Survey *survey, const json_t *further, SurveyFile *file,
                         GError **error) {
    if (!search_axis(survey->grid, SETTING_LR) ||
        g_strcmp0(result_text(further, "key"), setting_table[SETTING_LR].name) != 0) {
        return fail(error, DAMAGED);
    }
    file->further = search_copy(survey->grid);
    if (!read_axis(file->further, further, error)) {
        return false;
    }
    file->further_results = read_trials(file->further, further, file, error);
    return file->further_results != NULL;
}

static GroupCost *read_costs(const Search *search, const json_t *pairs) {
    const size_t count = search_group_count(search);
    GroupCost *costs = json_array_size(pairs) == count ? g_new(GroupCost, count) : NULL;
    for (size_t group = 0; costs && group < count; group++) {
        const json_t *pair = json_array_get(pairs, group);
        costs[group] = (GroupCost){result_value(json_array_get(pair, 0)),
                                   result_value(json_array_get(pair, 1))};
    }
    return costs;
}

static bool read_results(const Survey *survey, const json_t *line, SurveyFile *file,
                         GError **error) {
    const json_t *further = json_object_get(line, "further");
    file->results = read_trials(survey->grid, line, file, error);
    if (!file->results || (further && !read_further(survey, further, file, error))) {
        return false;
    }
    const size_t on_grid = survey->grid->size;
    const size_t trials = on_grid + (file->further ? file->further->size : 0);
    const size_t first = file->further && file->fault ? on_grid : 0;
    const double place = result_number(line, "trial"), rows = result_number(line, "rows");
    if (!(place >= (double)first && place < (double)trials && rows >= 0 && rows < 1e18)) {
        return fail(error, DAMAGED);
    }
    const size_t best = (size_t)place;
    TrialResult *result =
        best < on_grid ? &file->results[best] : &file->further_results[best - on_grid];
    result->excess = result_number(json_object_get(line, "best"), "excess");
    file->closest = file->fault ? best - first : 0;
    file->rows = (size_t)rows;
    file->costs = read_costs(survey->grid, json_object_get(line, "costs"));
    file->unconfirmed = !json_object_get(line, "lapsed");
    return true;
}

static bool read_file(Merge *merge, const json_t *line, GError **error) {
    SurveyFile named = {.path = (char *)result_text(line, "file"),
                        .group = (char *)result_text(line, "group")};
    char *name = survey_file_name(&named);
    SurveyFile *file = g_hash_table_lookup(merge->by_name, name);
    file = file ? file : survey_add_file(merge->survey, named.path, named.group);
    g_hash_table_insert(merge->by_name, name, file);
    survey_file_fail(file, g_strdup(result_text(line, "reason")));
    file->model = g_strdup(result_text(line, "model"));
    file->diagnosis = g_strdup(result_text(line, "diagnosis"));
    file->finished = true;
    read_texts(json_object_get(line, "notes"), file->notes);
    read_texts(json_object_get(line, "remedies"), file->remedies);
    if (file->remedies->len == 0 && result_text(line, "advice")) {
        g_ptr_array_add(file->remedies, g_strdup(result_text(line, "advice")));
    }
    return json_is_null(json_object_get(line, "trials")) ||
           read_results(merge->survey, line, file, error);
}

static bool read_line(json_t *line, void *data, GError **error) {
    Merge *merge = data;
    const char *path = result_text(line, "file");
    const json_t *summary = json_object_get(line, "summary");
    if (summary) {
        read_texts(json_object_get(summary, "unfinished"), merge->unfinished);
        return true;
    }
    if (result_number(line, "format") > NEWEST_SURVEY_FORMAT) {
        return fail(error,
                    "this survey has format %g, from a newer ravine; this one reads up to %d",
                    result_number(line, "format"), NEWEST_SURVEY_FORMAT);
    }
    json_t *terms = json_object_get(line, "search");
    if (!path || !terms || !result_text(line, "reason")) {
        return fail(error, DAMAGED);
    }
    return share_terms(merge, terms, path, error) && read_file(merge, line, error);
}

// By path, so that the order in which shards finished does not show. A file's groups keep theirs.
static int compare_files(const void *a, const void *b) {
    const SurveyFile *first = *(SurveyFile *const *)a, *second = *(SurveyFile *const *)b;
    return g_strcmp0(first->path, second->path);
}

// Each shard chose a default model for its own files, and the rows are not here to fit again.
static void refuse_other_models(Survey *survey) {
    g_autofree char *shared = survey->model ? NULL : g_strdup(survey_shared_model(survey));
    for (guint i = 0; shared && i < survey->files->len; i++) {
        SurveyFile *file = survey->files->pdata[i];
        if (survey_file_has_other_model(file, shared)) {
            survey_file_fail(file, g_strdup_printf("its shard fitted it as `%s`, but most files as "
                                                   "`%s`; give `model` and survey it again",
                                                   file->model, shared));
        }
    }
}

Survey *survey_merge(const GPtrArray *paths, const Job *job, GError **error) {
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) unfinished = g_ptr_array_new_with_free_func(g_free);
    Merge merge = {.by_name = by_name, .unfinished = unfinished};
    const bool whole = shards_read(paths, "survey", read_line, &merge, job, error);
    json_decref(merge.terms);
    g_autoptr(Survey) survey = merge.survey;
    if (!whole || !(survey || fail(error, "these files hold no survey results"))) {
        return NULL;
    }
    g_ptr_array_sort(survey->files, compare_files);
    refuse_other_models(survey);
    for (guint i = 0; i < unfinished->len; i++) {
        if (!g_hash_table_contains(by_name, unfinished->pdata[i])) {
            g_hash_table_add(by_name, g_strdup(unfinished->pdata[i]));
            g_ptr_array_add(survey->unfinished, g_strdup(unfinished->pdata[i]));
        }
    }
    return g_steal_pointer(&survey);
}
