#include "shell/report/survey_lines.h"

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

json_t *survey_terms_to_json(const Survey *survey) {
    const Search *search = survey->search;
    json_t *terms = json_object(), *settings = json_object(), *grid = json_array();
    result_set_text(terms, "model", survey->model);
    result_set_text(terms, "loss", survey->loss);
    json_object_set_new(terms, "load",
                        result_from_words((const char *const *)survey->load_options));
    for (SettingKey key = 0; key < SETTING_SPEED; key++) {
        json_object_set_new(settings, setting_table[key].name,
                            text_of(settings_text(&search->base, key)));
    }
    json_object_set_new(terms, "settings", settings);
    for (const SearchAxis *axis = search->axes; axis < search->axes + search->axis_count; axis++) {
        json_t *values = json_array();
        for (size_t place = 0; place < axis->count; place++) {
            json_array_append_new(values, text_of(axis_text(axis, place)));
        }
        json_array_append_new(
            grid, json_pack("{ssso}", "key", setting_table[axis->key].name, "values", values));
    }
    json_object_set_new(terms, "grid", grid);
    result_set_count(terms, "steps", search->steps);
    result_set_number(terms, "epochs", search->epochs);
    result_set_number(terms, "target", search->target);
    result_set_count(terms, "seeds", search->seeds);
    return terms;
}

static json_t *trials_to_json(const Survey *survey, const SurveyFile *file) {
    json_t *trials = json_array();
    for (size_t trial = 0; trial < survey->search->size; trial++) {
        const double steps = file->steps[trial];
        json_array_append_new(trials, isfinite(steps) ? json_integer((json_int_t)steps)
                                      : isnan(steps)  ? json_null()
                                                      : json_false());
    }
    return trials;
}

json_t *survey_file_to_json(const Survey *survey, const SurveyFile *file, json_t *terms) {
    json_t *line = result_new("survey"), *moves = json_array();
    g_autofree char *reason = survey_reason(survey, file, !terms);
    result_set_text(line, "file", file->path);
    result_set_text(line, "verdict", verdict_names[file->verdict]);
    result_set_text(line, "reason", reason);
    result_set_text(line, "advice", file->advice);
    json_t *best = file->steps ? trial_to_json(survey->search, file->best) : json_null();
    if (file->steps) {
        result_set_count(best, "steps", file->steps[file->best]);
        result_set_number(best, "excess", file->excess[file->best]);
    }
    json_object_set_new(line, "best", best);
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (file->moves & SETTING_BIT(key)) {
            json_array_append_new(moves, json_string(setting_table[key].name));
        }
    }
    json_object_set_new(line, "moves", moves);
    result_set_count(line, "rows", file->steps ? (double)file->rows : NAN);
    if (terms) {
        json_object_set_new(line, "notes", texts_to_json(file->notes));
        result_set_count(line, "format", SURVEY_FORMAT);
        json_object_set(line, "search", terms);
        result_set_count(line, "trial", file->steps ? (double)file->best : NAN);
        json_object_set_new(line, "trials",
                            file->steps ? trials_to_json(survey, file) : json_null());
    }
    return line;
}

static json_t *coverage_to_json(const Survey *survey, guint index) {
    const Coverage coverage = g_array_index(survey->cover, Coverage, index);
    json_t *object = trial_to_json(survey->search, coverage.trial);
    result_set_count(object, "files", (double)coverage.files);
    return object;
}

json_t *survey_summary_to_json(const Survey *survey) {
    json_t *line = result_new("survey"), *summary = json_object(), *cover = json_array();
    result_set_count(summary, "files", survey->files->len);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        result_set_count(summary, verdict_names[verdict], (double)survey->counts[verdict]);
    }
    json_object_set_new(summary, "current", trial_to_json(survey->search, survey->current));
    json_object_set_new(summary, "rate_picked", json_boolean(survey_picked_rate(survey)));
    json_object_set_new(summary, "best",
                        survey->cover->len ? coverage_to_json(survey, 0) : json_null());
    for (guint i = 0; i < survey->cover->len; i++) {
        json_array_append_new(cover, coverage_to_json(survey, i));
    }
    json_object_set_new(summary, "cover", cover);
    result_set_count(summary, "trials", (double)survey->search->size);
    result_set_number(summary, "target", survey->search->target);
    if (survey->unfinished->len > 0) {
        json_object_set_new(summary, "unfinished", texts_to_json(survey->unfinished));
    }
    json_object_set_new(line, "summary", summary);
    result_set_count(line, "format", SURVEY_FORMAT);
    return line;
}
