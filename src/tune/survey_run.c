#include "tune/survey_run.h"

#include "base/parallel.h"
#include "run/arithmetic.h"
#include "tune/lasting.h"
#include "tune/miss.h"
#include "tune/usual_axes.h"

#include <math.h>

bool survey_complete_search(Search *search, const Loss *loss, GError **error) {
    const SearchAxis *rates = search_axis(search, SETTING_LR);
    if (rates && axis_find(rates, &(SettingValue){.word = LR_WORD_AUTO}) != SIZE_MAX) {
        return fail(error, "a survey judges numeric rates; leave out lr=auto, and it picks the "
                           "rate that serves most files");
    }
    search_add_usual_axes(search, rate_span_for_any_data(search, loss));
    for (int key = 0; key < SETTING_COUNT; key++) {
        search_include_base(search, (SettingKey)key);
    }
    return search_check_size(search, error);
}

static TrialResult result_of(const Sweep *sweep, size_t trial) {
    const Score own = sweep->own_seed[trial], worst = sweep->scores[trial];
    if (sweep->lasting[trial] == LASTING_YES) {
        return trial_result_that_serves((uint64_t)own.steps, own.excess);
    }
    if (isinf(worst.excess)) {
        return (TrialResult){.excess = INFINITY, .outcome = OUTCOME_DIVERGES};
    }
    return (TrialResult){.excess = worst.excess,
                         .outcome = isnan(own.steps) && isnan(worst.steps) ? OUTCOME_MISSES
                                                                           : OUTCOME_LAPSES};
}

static bool is_ahead(const Sweep *sweep, size_t trial, size_t other) {
    const bool lasts = sweep->lasting[trial] == LASTING_YES;
    if (lasts != (sweep->lasting[other] == LASTING_YES)) {
        return lasts;
    }
    return lasts ? sweep->scores[trial].epochs < sweep->scores[other].epochs
                 : lasting_is_nearer(sweep, trial, other);
}

// Any trial that reaches the target may come to be recommended, also by a merge that has no rows,
// so all are confirmed. Returns the fastest that lasts, or else the closest.
static size_t keep_results(Sweep *sweep, TrialResult *results, const Job *job) {
    lasting_confirm_all(sweep, job);
    size_t best = 0;
    for (size_t trial = 0; trial < sweep->search->size; trial++) {
        results[trial] = result_of(sweep, trial);
        best = is_ahead(sweep, trial, best) ? trial : best;
    }
    return best;
}

// Whether the grid may have ended too soon.
static bool needs_further_rates(const Sweep *sweep, size_t best) {
    return search_axis(sweep->search, SETTING_LR) &&
           (sweep->lasting[best] != LASTING_YES ||
            (search_is_at_end_of_rates(sweep->search, best) && sweep->scores[best].steps > 0));
}

// Keeps the further rates only if one of them serves, or comes closer than any of the grid's.
// Returns their sweep then, and its best trial in `*best`.
static Sweep *try_further_rates(const Sweep *sweep, size_t *best, SurveyFile *file,
                                const Job *job) {
    g_autoptr(Search) search = search_of_other_rates(sweep->search, rate_span_beyond(sweep, *best));
    g_autoptr(Sweep) further = search ? sweep_with_other_rates(sweep, search) : NULL;
    g_autofree TrialResult *results = search ? trial_results_new(search, NULL) : NULL;
    if (!results || !sweep_run(further, job, NULL)) {
        return NULL;
    }
    const size_t trial = keep_results(further, results, job);
    const bool is_closer = isnan(sweep->scores[*best].steps) &&
                           score_is_much_closer(&further->scores[trial], &sweep->scores[*best]);
    if (further->lasting[trial] != LASTING_YES && !is_closer) {
        return NULL;
    }
    *best = trial;
    file->further = g_steal_pointer(&search);
    file->further_results = g_steal_pointer(&results);
    return g_steal_pointer(&further);
}

static GroupCost *costs_of(const Sweep *sweep) {
    GroupCost *costs = g_new(GroupCost, sweep->group_count);
    for (size_t group = 0; group < sweep->group_count; group++) {
        const size_t first = group * sweep->search->group_size;
        const Problem *problem = sweep->groups[group].problem;
        const Settings settings = search_settings(sweep->search, first);
        const Score score = sweep->own_seed[first];
        const double setup = arithmetic_operations(arithmetic_of_setup(problem, &settings));
        double step = arithmetic_operations(arithmetic_of_step(problem, &settings));
        // A method with no rate takes as many passes as it needs, the same in all its trials.
        if (!settings_optimizer(&settings)->rule && score.steps > 0) {
            const Arithmetic all = arithmetic_of_run(problem, &settings, score.steps, score.epochs);
            step = (arithmetic_operations(all) - setup) / score.steps;
        }
        costs[group] = (GroupCost){setup, step};
    }
    return costs;
}

static void keep_notes(SurveyFile *file, const GPtrArray *notes) {
    for (guint i = 0; i < notes->len; i++) {
        g_ptr_array_add(file->notes, g_strdup(notes->pdata[i]));
    }
}

static void note_doubts(const Sweep *sweep, size_t best, SurveyFile *file) {
    const Problem *problem = sweep->groups[0].problem;
    keep_notes(file, problem->notes);
    keep_notes(file, problem_known_reference(problem)->notes);
    const char *doubts[] = {group_doubt(sweep_group(sweep, best)), lasting_doubt(sweep, best)};
    for (size_t i = 0; i < G_N_ELEMENTS(doubts); i++) {
        if (doubts[i]) {
            g_ptr_array_add(file->notes, g_strdup(doubts[i]));
        }
    }
}

// No setting is worth keeping for a fit that the data does not fix.
static bool check_fit_is_fixed(const Sweep *sweep, GError **error) {
    for (size_t group = 0; group < sweep->group_count; group++) {
        const Reference *reference = problem_known_reference(sweep->groups[group].problem);
        if (!reference->theta) {
            return fail(error, "degenerate: %s", reference->reason);
        }
    }
    return true;
}

typedef struct {
    Survey *survey;
    const SurveyWork *work;
    const Job *job;
    const Model *model;
    GPtrArray *files; // those of the survey that it takes
    atomic_size_t done;
} SurveyPass;

static bool sweep_design(const SurveyPass *pass, Design *design, SurveyFile *file, GError **error) {
    const Job *job = pass->job;
    const Task task = {.design = design, .loss = pass->work->loss};
    g_autoptr(Sweep) sweep = sweep_new(pass->survey->grid, &task, NULL, NULL, job, error);
    if (!sweep || !check_fit_is_fixed(sweep, error) || !sweep_run(sweep, job, error)) {
        return false;
    }
    size_t best = keep_results(sweep, file->results, job);
    const bool rates_given = pass->work->rates_given;
    g_autoptr(Sweep) further = !rates_given && needs_further_rates(sweep, best)
                                   ? try_further_rates(sweep, &best, file, job)
                                   : NULL;
    const Sweep *nearest = further ? further : sweep;
    file->closest = best;
    if (nearest->lasting[best] != LASTING_YES) {
        miss_explain(nearest, file, rates_given, job);
    }
    file->model = g_strdup(design->text);
    file->rows = sweep->groups[0].problem->rows;
    file->costs = costs_of(sweep);
    keep_notes(file, design->table->warnings);
    keep_notes(file, design->notes);
    note_doubts(nearest, best, file);
    return true;
}

static void survey_one(size_t index, void *data) {
    SurveyPass *pass = data;
    const SurveyWork *work = pass->work;
    SurveyFile *file = pass->files->pdata[index];
    g_autoptr(GError) error = NULL;
    if (!job_continues(pass->job, NULL)) {
        return;
    }
    g_autoptr(Table) table = data_set_rows(work->sets, file->set, pass->job, &error);
    g_autoptr(Design) design =
        table ? design_new(pass->model, table, loss_needs(work->loss), pass->job, &error) : NULL;
    if (!design || !sweep_design(pass, design, file, &error)) {
        survey_file_fail(file, pass->model == work->model
                                   ? g_strdup(error->message)
                                   : g_strdup_printf("under the other files' model, `%s`: %s",
                                                     model_text(pass->model), error->message));
    }
    file->finished = !job_cancelled(pass->job);
    job_progress(pass->job, "surveying", (double)++pass->done / pass->files->len);
    if (work->on_file && !parallel_is_assistant()) {
        work->on_file(pass->survey, work->data);
    }
}

static bool run_pass(SurveyPass *pass, GError **error) {
    for (guint i = 0; i < pass->files->len; i++) {
        SurveyFile *file = pass->files->pdata[i];
        survey_file_reset(file);
        file->finished = file->judged = false;
        file->results = trial_results_new(pass->survey->grid, error);
        if (!file->results) {
            return false;
        }
    }
    parallel_for(pass->files->len, survey_one, pass);
    return true;
}

// An empty or missing column changes a file's default model, and must not change what is fitted.
static bool refit_odd_files(Survey *survey, const SurveyWork *work, const Job *job,
                            GError **error) {
    const char *shared = survey_shared_model(survey);
    g_autoptr(GPtrArray) odd = g_ptr_array_new();
    for (guint i = 0; shared && i < survey->files->len; i++) {
        if (survey_file_has_other_model(survey->files->pdata[i], shared)) {
            g_ptr_array_add(odd, survey->files->pdata[i]);
        }
    }
    if (odd->len == 0) {
        return true;
    }
    g_autoptr(Model) model = model_new(shared, model_clauses(work->model), error);
    return model && run_pass(&(SurveyPass){survey, work, job, model, odd, 0}, error);
}

bool survey_run(Survey *survey, const SurveyWork *work, const Job *job, GError **error) {
    for (size_t set = 0; set < data_sets_count(work->sets); set++) {
        SurveyFile *file = survey_add_file(survey, data_set_file(work->sets, set),
                                           data_set_group(work->sets, set));
        file->set = set;
    }
    if (!run_pass(&(SurveyPass){survey, work, job, work->model, survey->files, 0}, error) ||
        (!model_text(work->model) && !refit_odd_files(survey, work, job, error))) {
        return false;
    }
    for (guint i = survey->files->len; i-- > 0;) {
        const SurveyFile *file = survey->files->pdata[i];
        if (!file->finished) {
            g_ptr_array_add(survey->unfinished, survey_file_name(file));
            g_ptr_array_remove_index(survey->files, i);
        }
    }
    return true;
}
