#include "shell/report/survey_lines.h"

#include "shell/syntax/words.h"
#include "tune/verdict.h"

#include <math.h>

static json_t *text_of(char *text) {
    json_t *string = json_string(text);
    g_free(text);
    return string;
}

static json_t *texts_to_json(const GPtrArray *texts) {
    json_t *array = json_array();
    for (guint i = 0; i < texts->len; i++) {
        json_array_append_new(array, result_from_text(texts->pdata[i]));
    }
    return array;
}

static json_t *axis_to_json(const SearchAxis *axis) {
    json_t *values = json_array();
    for (size_t place = 0; place < axis->count; place++) {
        json_array_append_new(values, text_of(axis_text(axis, place)));
    }
    return json_pack("{ssso}", "key", setting_table[axis->key].name, "values", values);
}

static void set_clauses(json_t *terms, const Clauses *clauses) {
    json_t *lets = json_object(), *bounds = json_object();
    for (size_t i = 0; i < clauses->let_count; i++) {
        result_set_text(lets, clauses->lets[i].name, clauses->lets[i].text);
    }
    for (size_t i = 0; i < clauses->bound_count; i++) {
        json_object_set_new(bounds, clauses->bounds[i].name,
                            text_of(bound_range_text(&clauses->bounds[i])));
    }
    result_set_text(terms, "where", clauses->where);
    result_set_text(terms, "weights", clauses->weights);
    json_object_set_new(terms, "let", lets);
    json_object_set_new(terms, "bound", bounds);
}

json_t *survey_terms_to_json(const Survey *survey) {
    const Search *search = survey->grid;
    json_t *terms = json_object(), *settings = json_object(), *grid = json_array();
    result_set_text(terms, "model", survey->model);
    result_set_text(terms, "loss", survey->loss);
    set_clauses(terms, &survey->clauses);
    json_object_set_new(terms, "load",
                        result_from_words((const char *const *)survey->load_options));
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (key != SETTING_SPEED) {
            json_object_set_new(settings, setting_table[key].name,
                                text_of(settings_text(&search->base, key)));
        }
    }
    json_object_set_new(terms, "settings", settings);
    for (const SearchAxis *axis = search->axes; axis < search->axes + search->axis_count; axis++) {
        json_array_append_new(grid, axis_to_json(axis));
    }
    json_object_set_new(terms, "grid", grid);
    result_set_count(terms, "steps", search->steps);
    result_set_number(terms, "epochs", search->epochs);
    result_set_number(terms, "target", search->target);
    result_set_count(terms, "seeds", search->seeds);
    result_set_text(terms, "rank", ranking_names[survey->ranking]);
    return terms;
}

static void set_trials(json_t *object, const Search *search, const TrialResult *results) {
    json_t *trials = json_array(), *lapsed = json_array();
    for (size_t trial = 0; trial < search->size; trial++) {
        const TrialResult result = results[trial];
        json_array_append_new(trials, result.outcome == OUTCOME_SERVES
                                          ? json_integer((json_int_t)result.steps)
                                      : result.outcome == OUTCOME_DIVERGES ? json_false()
                                                                           : json_null());
        if (result.outcome == OUTCOME_LAPSES) {
            json_array_append_new(lapsed, json_integer((json_int_t)trial));
        }
    }
    json_object_set_new(object, "trials", trials);
    json_object_set_new(object, "lapsed", lapsed);
}

static json_t *costs_to_json(const Survey *survey, const GroupCost *costs) {
    json_t *array = json_array();
    for (size_t group = 0; costs && group < search_group_count(survey->grid); group++) {
        json_array_append_new(array, json_pack("[oo]", result_from_number(costs[group].setup),
                                               result_from_number(costs[group].step)));
    }
    return array;
}

// What only a merge needs.
static void set_results(json_t *line, const Survey *survey, const SurveyFile *file) {
    if (!file->results) {
        json_object_set_new(line, "trial", json_null());
        json_object_set_new(line, "trials", json_null());
        return;
    }
    size_t best = search_same_trial(survey->search, file->best, survey->grid);
    if (best == SIZE_MAX) {
        best = survey->grid->size + search_same_trial(survey->search, file->best, file->further);
    }
    result_set_count(line, "trial", (double)best);
    set_trials(line, survey->grid, file->results);
    if (file->unconfirmed) {
        json_object_del(line, "lapsed");
    }
    json_object_set_new(line, "costs", costs_to_json(survey, file->costs));
    if (file->further) {
        json_t *further = axis_to_json(search_axis(file->further, SETTING_LR));
        set_trials(further, file->further, file->further_results);
        json_object_set_new(line, "further", further);
    }
}

static json_t *best_to_json(const Survey *survey, const SurveyFile *file) {
    json_t *best = trial_to_json(survey->search, file->best);
    result_set_count(best, "steps", survey_steps(survey, file, file->best));
    result_set_number(best, "excess", survey_result(survey, file, file->best).excess);
    return best;
}

static bool needs_format_2(const Survey *survey, const SurveyFile *file) {
    g_autofree char *clauses = clauses_text(&survey->clauses);
    return file->group || file->further || clauses;
}

json_t *survey_file_to_json(const Survey *survey, const SurveyFile *file, json_t *terms) {
    json_t *line = result_new("survey"), *moves = json_array();
    g_autofree char *reason = survey_reason(survey, file, false);
    result_set_text(line, "file", file->path);
    result_set_text(line, "group", file->group);
    result_set_text(line, "verdict", verdict_names[file->verdict]);
    result_set_text(line, "reason", reason);
    result_set_text(line, "diagnosis", file->diagnosis);
    result_set_text(line, "advice", survey_advice(file));
    json_object_set_new(line, "remedies", texts_to_json(file->remedies));
    json_object_set_new(line, "best", file->results ? best_to_json(survey, file) : json_null());
    result_set_count(line, "operations", survey_operations(survey, file, file->best));
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (file->moves & SETTING_BIT(key)) {
            json_array_append_new(moves, json_string(setting_table[key].name));
        }
    }
    json_object_set_new(line, "moves", moves);
    result_set_count(line, "rows", file->results ? (double)file->rows : NAN);
    result_set_text(line, "model", file->model);
    json_object_set_new(line, "notes", texts_to_json(file->notes));
    result_set_count(line, "format", needs_format_2(survey, file) ? 2 : 1);
    json_object_set(line, "search", terms);
    set_results(line, survey, file);
    return line;
}

static json_t *coverage_to_json(const Survey *survey, Coverage coverage) {
    json_t *object = trial_to_json(survey->search, coverage.trial);
    result_set_count(object, "files", (double)coverage.files);
    return object;
}

static json_t *cover_to_json(const Survey *survey) {
    json_t *array = json_array();
    for (guint i = 0; i < survey->cover->len; i++) {
        json_array_append_new(array,
                              coverage_to_json(survey, g_array_index(survey->cover, Coverage, i)));
    }
    return array;
}

static json_t *optimizers_to_json(const Survey *survey) {
    json_t *array = json_array();
    for (guint i = 0; i < survey->by_optimizer->len; i++) {
        const Coverage coverage = g_array_index(survey->by_optimizer, Coverage, i);
        json_t *object = coverage_to_json(survey, coverage);
        result_set_count(object, "with_margin", (double)coverage.with_margin);
        result_set_count(object, "worst_steps", coverage.worst_steps);
        result_set_count(object, "worst_operations", coverage.worst_operations);
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *unseen_to_json(const Survey *survey) {
    const size_t fitted = survey->files->len - survey->counts[VERDICT_ERROR];
    if (fitted < 2 || survey->cover->len == 0) {
        return json_null();
    }
    json_t *unseen = json_object();
    result_set_number(unseen, "share", (double)survey->unseen_served / (double)fitted);
    result_set_count(unseen, "served", (double)survey->unseen_served);
    result_set_count(unseen, "files", (double)fitted);
    return unseen;
}

static json_t *remedy_to_json(const Survey *survey) {
    size_t files = 0;
    const char *advice = survey_best_remedy(survey, &files);
    return advice ? json_pack("{sssI}", "advice", advice, "files", (json_int_t)files) : json_null();
}

json_t *survey_summary_to_json(const Survey *survey) {
    json_t *line = result_new("survey"), *summary = json_object(), *cover = cover_to_json(survey);
    result_set_count(summary, "files", survey->files->len);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        result_set_count(summary, verdict_names[verdict], (double)survey->counts[verdict]);
    }
    result_set_text(summary, "by", words_value(survey->load_options, "by"));
    result_set_text(summary, "default_model", survey->model ? NULL : survey_shared_model(survey));
    json_object_set_new(summary, "current", trial_to_json(survey->search, survey->current));
    json_object_set_new(summary, "rate_picked", json_boolean(survey_picked_rate(survey)));
    json_object_set_new(summary, "no_rate_serves", json_boolean(survey->no_rate_serves));
    json_object_set(summary, "best", survey->cover->len ? json_array_get(cover, 0) : json_null());
    json_object_set_new(summary, "cover", cover);
    json_object_set_new(summary, "optimizers", optimizers_to_json(survey));
    json_object_set_new(summary, "unseen", unseen_to_json(survey));
    json_object_set_new(summary, "remedy", remedy_to_json(survey));
    result_set_count(summary, "trials", (double)survey->grid->size);
    result_set_number(summary, "target", survey->search->target);
    if (survey->unfinished->len > 0) {
        json_object_set_new(summary, "unfinished", texts_to_json(survey->unfinished));
    }
    json_object_set_new(line, "summary", summary);
    result_set_count(line, "format", 1);
    return line;
}
