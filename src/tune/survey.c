#include "tune/survey.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

const char *const verdict_names[] = {"keep", "change", "unreachable", "error"};
const char *const ranking_names[] = {"steps", "arithmetic", NULL};

void survey_file_reset(SurveyFile *file) {
    g_clear_pointer(&file->model, g_free);
    g_clear_pointer(&file->results, g_free);
    g_clear_pointer(&file->costs, g_free);
    g_clear_pointer(&file->further, search_free);
    g_clear_pointer(&file->further_results, g_free);
    g_clear_pointer(&file->fault, g_free);
    g_clear_pointer(&file->diagnosis, g_free);
    g_ptr_array_set_size(file->notes, 0);
    g_ptr_array_set_size(file->remedies, 0);
    file->closest = 0;
    file->unconfirmed = false;
}

void survey_file_fail(SurveyFile *file, char *reason) {
    survey_file_reset(file);
    file->fault = reason;
}

static void survey_file_free(void *data) {
    SurveyFile *file = data;
    survey_file_reset(file);
    g_free(file->path);
    g_free(file->group);
    g_ptr_array_unref(file->notes);
    g_ptr_array_unref(file->remedies);
    g_free(file);
}

Survey *survey_new(Search *grid, const char *model, const char *loss, char *const *load_options) {
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){.grid = grid,
                       .search = search_copy(grid),
                       .model = g_strdup(model),
                       .loss = g_strdup(loss),
                       .load_options = g_strdupv((char **)load_options),
                       .files = g_ptr_array_new_with_free_func(survey_file_free),
                       .unfinished = g_ptr_array_new_with_free_func(g_free),
                       .cover = g_array_new(FALSE, FALSE, sizeof(Coverage)),
                       .by_optimizer = g_array_new(FALSE, FALSE, sizeof(Coverage))};
    return survey;
}

void survey_free(Survey *survey) {
    search_free(survey->grid);
    search_free(survey->search);
    g_free(survey->in_grid);
    g_free(survey->model);
    g_free(survey->loss);
    clauses_clear(&survey->clauses);
    g_strfreev(survey->load_options);
    g_ptr_array_unref(survey->files);
    g_ptr_array_unref(survey->unfinished);
    g_array_unref(survey->cover);
    g_array_unref(survey->by_optimizer);
    g_free(survey);
}

SurveyFile *survey_add_file(Survey *survey, const char *path, const char *group) {
    SurveyFile *file = g_new0(SurveyFile, 1);
    file->path = g_strdup(path);
    file->group = g_strdup(group);
    file->notes = g_ptr_array_new_with_free_func(g_free);
    file->remedies = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(survey->files, file);
    return file;
}

char *survey_file_name(const SurveyFile *file) {
    return file->group ? g_strdup_printf("%s [%s]", file->path, file->group) : g_strdup(file->path);
}

char *survey_file_label(const Survey *survey, const SurveyFile *file) {
    const SurveyFile *first = survey->files->pdata[0];
    const SurveyFile *last = survey->files->pdata[survey->files->len - 1];
    return file->group && g_str_equal(first->path, last->path) ? g_strdup(file->group)
                                                               : survey_file_name(file);
}

TrialResult *trial_results_new(const Search *search, GError **error) {
    TrialResult *results = g_try_new(TrialResult, search->size);
    for (size_t trial = 0; results && trial < search->size; trial++) {
        results[trial] = (TrialResult){.excess = NAN, .outcome = OUTCOME_UNTRIED};
    }
    if (!results) {
        fail(error,
             "there is not enough memory for %s trials of so many files; search fewer, or survey "
             "in shards",
             number_count(search->size).text);
    }
    return results;
}

void survey_gather_rates(Survey *survey) {
    search_free(survey->search);
    survey->search = search_copy(survey->grid);
    for (guint i = 0; i < survey->files->len; i++) {
        const SurveyFile *file = survey->files->pdata[i];
        const SearchAxis *rates =
            file->judged && file->further ? search_axis(file->further, SETTING_LR) : NULL;
        for (size_t place = 0; rates && place < rates->count; place++) {
            search_include(survey->search, SETTING_LR, &rates->values[place]);
        }
    }
    survey->in_grid = g_renew(size_t, survey->in_grid, survey->search->size);
    for (size_t trial = 0; trial < survey->search->size; trial++) {
        survey->in_grid[trial] = search_same_trial(survey->search, trial, survey->grid);
    }
}

TrialResult survey_result(const Survey *survey, const SurveyFile *file, size_t trial) {
    const TrialResult untried = {.excess = NAN, .outcome = OUTCOME_UNTRIED};
    if (!file->results) {
        return untried;
    }
    size_t own = survey->in_grid[trial];
    if (own != SIZE_MAX) {
        return file->results[own];
    }
    own = file->further ? search_same_trial(survey->search, trial, file->further) : SIZE_MAX;
    return own == SIZE_MAX ? untried : file->further_results[own];
}

size_t survey_closest(const Survey *survey, const SurveyFile *file) {
    return search_same_trial(file->further ? file->further : survey->grid, file->closest,
                             survey->search);
}

double survey_steps(const Survey *survey, const SurveyFile *file, size_t trial) {
    const TrialResult result = survey_result(survey, file, trial);
    return result.outcome == OUTCOME_SERVES ? (double)result.steps : NAN;
}

double survey_operations(const Survey *survey, const SurveyFile *file, size_t trial) {
    if (!file->costs) {
        return NAN;
    }
    const GroupCost cost = file->costs[trial / survey->search->group_size];
    return round(cost.setup + cost.step * survey_steps(survey, file, trial));
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// A default model follows the order of the columns, which does not change the fit.
static char *with_sorted_terms(const char *model) {
    g_auto(GStrv) sides = g_strsplit(model, " ~ ", 2);
    if (g_strv_length(sides) < 2) {
        return g_strdup(model);
    }
    g_auto(GStrv) terms = g_strsplit(sides[1], " + ", -1);
    qsort((void *)terms, g_strv_length(terms), sizeof *terms, compare_texts);
    g_autofree char *joined = g_strjoinv(" + ", terms);
    return g_strconcat(sides[0], " ~ ", joined, NULL);
}

bool survey_file_has_other_model(const SurveyFile *file, const char *model) {
    if (!file->model || g_str_equal(file->model, model)) {
        return false;
    }
    g_autofree char *own = with_sorted_terms(file->model), *other = with_sorted_terms(model);
    return !g_str_equal(own, other);
}

static size_t count_terms(const char *model) {
    g_auto(GStrv) terms = g_strsplit(model, " + ", -1);
    return g_strv_length(terms);
}

// The text breaks a last tie, so that the order of the files does not matter.
static bool wins_vote(const char *model, size_t votes, const char *leader, size_t most) {
    if (votes != most) {
        return votes > most;
    }
    const size_t terms = count_terms(model), others = count_terms(leader);
    return terms != others ? terms > others : strcmp(model, leader) < 0;
}

const char *survey_shared_model(const Survey *survey) {
    g_autoptr(GHashTable) tally = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *leader = NULL;
    size_t most = 0;
    for (guint i = 0; i < survey->files->len; i++) {
        const SurveyFile *file = survey->files->pdata[i];
        if (!file->finished || !file->model) {
            continue;
        }
        char *key = with_sorted_terms(file->model);
        const size_t votes = GPOINTER_TO_SIZE(g_hash_table_lookup(tally, key)) + 1;
        g_hash_table_replace(tally, key, GSIZE_TO_POINTER(votes));
        if (!leader || wins_vote(file->model, votes, leader, most)) {
            leader = file->model;
            most = votes;
        }
    }
    return leader;
}
