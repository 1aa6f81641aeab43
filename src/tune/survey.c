#include "tune/survey.h"

#include "base/number.h"
#include "base/parallel.h"
#include "tune/miss.h"
#include "tune/sweep.h"
#include "tune/usual_axes.h"

#include <math.h>

const char *const verdict_names[] = {"keep", "change", "unreachable", "error"};

static void survey_file_free(void *data) {
    SurveyFile *file = data;
    g_free(file->path);
    g_free(file->fault);
    g_free(file->advice);
    g_ptr_array_unref(file->notes);
    g_free(file->steps);
    g_free(file);
}

Survey *survey_new(Search *search, const char *model, const char *loss, char *const *load_options) {
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){.search = search,
                       .model = g_strdup(model),
                       .loss = g_strdup(loss),
                       .load_options = g_strdupv((char **)load_options),
                       .files = g_ptr_array_new_with_free_func(survey_file_free),
                       .unfinished = g_ptr_array_new_with_free_func(g_free),
                       .cover = g_array_new(FALSE, FALSE, sizeof(Coverage))};
    return survey;
}

void survey_free(Survey *survey) {
    search_free(survey->search);
    g_free(survey->model);
    g_free(survey->loss);
    g_strfreev(survey->load_options);
    g_ptr_array_unref(survey->files);
    g_ptr_array_unref(survey->unfinished);
    g_array_unref(survey->cover);
    g_free(survey);
}

bool survey_complete_search(Search *search, const Loss *loss, GError **error) {
    const SearchAxis *rates = search_axis(search, SETTING_LR);
    if (rates && axis_find(rates, &(SettingValue){.word = 0}) != SIZE_MAX) {
        return fail(error, "a survey judges numeric rates; leave out lr=auto, and it picks the "
                           "rate that serves most files");
    }
    search_add_usual_axes(search, rate_span_for_any_data(search, loss));
    for (int key = 0; key < SETTING_COUNT; key++) {
        search_include_base(search, (SettingKey)key);
    }
    return search_check_size(search, error);
}

SurveyFile *survey_add_file(Survey *survey, const char *path) {
    SurveyFile *file = g_new0(SurveyFile, 1);
    file->path = g_strdup(path);
    file->notes = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(survey->files, file);
    return file;
}

bool survey_file_make_room(SurveyFile *file, size_t trials, GError **error) {
    file->steps = g_try_new(double, 2 * trials);
    if (!file->steps) {
        return fail(
            error,
            "there is not enough memory for %s trials of so many files; search fewer, or survey in shards",
            number_count(trials).text);
    }
    file->excess = file->steps + trials;
    for (size_t i = 0; i < 2 * trials; i++) {
        file->steps[i] = NAN;
    }
    return true;
}

// A lane and a run differ by rounding. Gradient steps that settle in a smooth bowl forget it.
static bool may_be_chaotic(const Sweep *sweep, size_t trial) {
    const Problem *problem = sweep_problem(sweep, trial);
    const Settings settings = search_settings(sweep->search, trial);
    return !problem->convex || !problem->smooth ||
           settings_optimizer(&settings)->step_kind != STEP_GRADIENT ||
           settings_number(&settings, SETTING_CLIP) > 0;
}

// Any trial that reaches the target may come to be recommended, so each must be what a run gives.
static Score promised_score(const Sweep *sweep, size_t trial, const Job *job) {
    const Score worst = sweep->scores[trial], own = sweep->own_seed[trial];
    if (isnan(worst.steps)) {
        return worst;
    }
    return may_be_chaotic(sweep, trial) ? sweep_rerun(sweep, trial, 1, job) : own;
}

static void keep_scores(const Sweep *sweep, SurveyFile *file, const Job *job) {
    const size_t trials = sweep->search->size;
    bool reached = false;
    for (size_t trial = 0; trial < trials; trial++) {
        const Score score = promised_score(sweep, trial, job);
        file->steps[trial] = isinf(score.excess) ? INFINITY : score.steps;
        file->excess[trial] = score.excess;
        file->closest = score.excess < file->excess[file->closest] ? trial : file->closest;
        reached |= isfinite(score.steps);
    }
    file->rows = sweep_problem(sweep, 0)->rows;
    if (!reached) {
        const Miss miss = miss_explain(sweep, file->closest, job);
        file->fault = miss.reason;
        file->advice = miss.advice;
        file->excess[file->closest] = miss.excess;
    }
}

static void keep_notes(SurveyFile *file, const GPtrArray *notes) {
    for (guint i = 0; i < notes->len; i++) {
        g_ptr_array_add(file->notes, g_strdup(notes->pdata[i]));
    }
}

typedef struct {
    Survey *survey;
    const SurveyWork *work;
    const Job *job;
    atomic_size_t done;
} Pass;

static bool sweep_file(const Pass *pass, SurveyFile *file, GError **error) {
    const SurveyWork *work = pass->work;
    const Job *job = pass->job;
    g_autoptr(Table) table = table_read(file->path, work->reading, job, error);
    g_autoptr(Design) design =
        table ? design_new(work->model, table, loss_needs(work->loss), job, error) : NULL;
    const Task task = {design, work->loss, NULL};
    g_autoptr(Sweep) sweep =
        design ? sweep_new(pass->survey->search, &task, NULL, NULL, job, error) : NULL;
    if (!sweep || !sweep_run(sweep, job, error)) {
        return false;
    }
    keep_scores(sweep, file, job);
    keep_notes(file, table->warnings);
    keep_notes(file, design->notes);
    keep_notes(file, sweep_problem(sweep, 0)->notes);
    keep_notes(file, problem_known_reference(sweep_problem(sweep, 0))->notes);
    return true;
}

static void survey_one(size_t index, void *data) {
    Pass *pass = data;
    SurveyFile *file = pass->survey->files->pdata[index];
    g_autoptr(GError) error = NULL;
    if (!job_continues(pass->job, NULL)) {
        return;
    }
    if (!sweep_file(pass, file, &error)) {
        file->fault = g_strdup(error->message);
        g_clear_pointer(&file->steps, g_free);
    }
    file->finished = !job_cancelled(pass->job);
    job_progress(pass->job, "surveying", (double)++pass->done / pass->survey->files->len);
    if (pass->work->on_file && !parallel_is_assistant()) {
        pass->work->on_file(pass->survey, pass->work->data);
    }
}

bool survey_run(Survey *survey, const SurveyWork *work, const Job *job, GError **error) {
    for (guint i = 0; i < survey->files->len; i++) {
        if (!survey_file_make_room(survey->files->pdata[i], survey->search->size, error)) {
            return false;
        }
    }
    Pass pass = {survey, work, job, 0};
    parallel_for(survey->files->len, survey_one, &pass);
    for (guint i = survey->files->len; i-- > 0;) {
        const SurveyFile *file = survey->files->pdata[i];
        if (!file->finished) {
            g_ptr_array_add(survey->unfinished, g_strdup(file->path));
            g_ptr_array_remove_index(survey->files, i);
        }
    }
    return true;
}
