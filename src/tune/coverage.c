#include "tune/coverage.h"

#include <math.h>

size_t trial_at_nearby_rate(const Search *search, size_t trial, int places) {
    const SearchAxis *rates = search_axis(search, SETTING_LR);
    const size_t own = rates ? axis_place(rates, trial) : 0, place = own + (size_t)places;
    if (!rates || place >= rates->count ||
        (rates->values[place].number > rates->values[own].number) != (places > 0)) {
        return SIZE_MAX;
    }
    return axis_move(rates, trial, place);
}

// What a trial does for a set of files.
typedef struct {
    long served, neighbours_served, diverged;
    double worst, second_worst, total; // costs, by the survey's ranking
} Service;

static bool serves(const Survey *survey, const SurveyFile *file, size_t trial) {
    return trial != SIZE_MAX && survey_result(survey, file, trial).outcome == OUTCOME_SERVES;
}

static long neighbours_that_serve(const Survey *survey, const SurveyFile *file, size_t trial) {
    return (long)serves(survey, file, trial_at_nearby_rate(survey->search, trial, -1)) +
           (long)serves(survey, file, trial_at_nearby_rate(survey->search, trial, 1));
}

// A `sign` of -1 takes out one file that was added.
static void count_file(const Survey *survey, const SurveyFile *file, size_t trial, long sign,
                       Service *tally) {
    const TrialResult result = survey_result(survey, file, trial);
    tally->diverged += result.outcome == OUTCOME_DIVERGES ? sign : 0;
    if (result.outcome != OUTCOME_SERVES) {
        return;
    }
    const double cost = survey->ranking == RANK_BY_ARITHMETIC && file->costs
                            ? survey_operations(survey, file, trial)
                            : (double)result.steps;
    tally->served += sign;
    tally->neighbours_served += sign * neighbours_that_serve(survey, file, trial);
    tally->total += (double)sign * cost;
    if (sign > 0) {
        tally->second_worst = MAX(tally->second_worst, MIN(tally->worst, cost));
        tally->worst = MAX(tally->worst, cost);
    } else if (cost == tally->worst) {
        tally->worst = tally->second_worst;
    }
}

static GPtrArray *fitted_files(const Survey *survey) {
    GPtrArray *fitted = g_ptr_array_new();
    for (guint i = 0; i < survey->files->len; i++) {
        SurveyFile *file = survey->files->pdata[i];
        if (file->judged && file->results) {
            g_ptr_array_add(fitted, file);
        }
    }
    return fitted;
}

static Service *tally_trials(const Survey *survey, const GPtrArray *files) {
    Service *tallies = g_new0(Service, survey->search->size);
    for (guint i = 0; i < files->len; i++) {
        for (size_t trial = 0; trial < survey->search->size; trial++) {
            count_file(survey, files->pdata[i], trial, 1, &tallies[trial]);
        }
    }
    return tallies;
}

// Between optimizers, whose best settings each have what margin they can.
static bool serves_more_cheaply(const Service *a, const Service *b) {
    if (a->served != b->served) {
        return a->served > b->served;
    }
    return a->worst != b->worst ? a->worst < b->worst : a->total < b->total;
}

static bool is_better(const Service *a, const Service *b) {
    if (a->served == b->served && a->neighbours_served != b->neighbours_served) {
        return a->neighbours_served > b->neighbours_served;
    }
    if (a->served == b->served && a->diverged != b->diverged) {
        return a->diverged < b->diverged;
    }
    return serves_more_cheaply(a, b);
}

static size_t trials_of_an_optimizer(const Search *search) {
    const SearchAxis *named = search_axis(search, SETTING_OPTIMIZER);
    return named ? named->stride : search->size;
}

static size_t best_of_optimizer(const Search *search, const Service *tallies, size_t first) {
    size_t best = first;
    for (size_t trial = first, end = first + trials_of_an_optimizer(search); trial < end; trial++) {
        best = is_better(&tallies[trial], &tallies[best]) ? trial : best;
    }
    return best;
}

static size_t best_of_all(const Search *search, const Service *tallies) {
    size_t best = SIZE_MAX;
    for (size_t first = 0; first < search->size; first += trials_of_an_optimizer(search)) {
        const size_t trial = best_of_optimizer(search, tallies, first);
        best = first == 0 || serves_more_cheaply(&tallies[trial], &tallies[best]) ? trial : best;
    }
    return best;
}

static Coverage coverage_of(const Survey *survey, const GPtrArray *files, size_t trial) {
    Coverage coverage = {.trial = trial, .worst_steps = NAN, .worst_operations = NAN};
    for (guint i = 0; i < files->len; i++) {
        const SurveyFile *file = files->pdata[i];
        if (serves(survey, file, trial)) {
            coverage.files++;
            coverage.with_margin += neighbours_that_serve(survey, file, trial) == 2;
            coverage.worst_steps = fmax(coverage.worst_steps, survey_steps(survey, file, trial));
            coverage.worst_operations =
                fmax(coverage.worst_operations, survey_operations(survey, file, trial));
        }
    }
    return coverage;
}

Coverage coverage_of_best_rate(const Survey *survey, size_t trial) {
    const SearchAxis *rates = search_axis(survey->search, SETTING_LR);
    g_autoptr(GPtrArray) files = fitted_files(survey);
    Service best = {0};
    for (size_t place = 0, given = trial; place < rates->count; place++) {
        Service tally = {0};
        for (guint i = 0; i < files->len; i++) {
            count_file(survey, files->pdata[i], axis_move(rates, given, place), 1, &tally);
        }
        if (place == 0 || is_better(&tally, &best)) {
            best = tally;
            trial = axis_move(rates, given, place);
        }
    }
    return coverage_of(survey, files, trial);
}

static void rank_optimizers(Survey *survey, const GPtrArray *files, const Service *tallies) {
    const Search *search = survey->search;
    GArray *ranked = g_array_set_size(survey->by_optimizer, 0);
    for (size_t first = 0; first < search->size; first += trials_of_an_optimizer(search)) {
        const Coverage best = coverage_of(survey, files, best_of_optimizer(search, tallies, first));
        guint place = 0;
        while (place < ranked->len &&
               !serves_more_cheaply(&tallies[best.trial],
                                    &tallies[g_array_index(ranked, Coverage, place).trial])) {
            place++;
        }
        g_array_insert_val(ranked, place, best);
    }
}

// Leave-one-out cross-validation of the choice of a setting.
static size_t count_unseen_served(const Survey *survey, const GPtrArray *files,
                                  const Service *tallies) {
    const size_t trials = survey->search->size;
    g_autofree Service *others = g_new0(Service, trials);
    const long most = tallies[best_of_all(survey->search, tallies)].served;
    size_t served = 0;
    for (guint i = 0; i < files->len; i++) {
        for (size_t trial = 0; trial < trials; trial++) {
            // One file less can only make a winner of a trial that was within one of it.
            if (tallies[trial].served + 1 >= most) {
                others[trial] = tallies[trial];
                count_file(survey, files->pdata[i], trial, -1, &others[trial]);
            }
        }
        const size_t chosen = best_of_all(survey->search, others);
        served += others[chosen].served > 0 && serves(survey, files->pdata[i], chosen);
    }
    return served;
}

// Greedily: each setting serves the most of the files that are left.
static void find_cover(Survey *survey, GPtrArray *left, size_t best) {
    g_array_set_size(survey->cover, 0);
    for (Coverage most = coverage_of(survey, left, best); most.files > 0;) {
        g_array_append_val(survey->cover, most);
        for (guint i = left->len; i-- > 0;) {
            if (serves(survey, left->pdata[i], most.trial)) {
                g_ptr_array_remove_index_fast(left, i);
            }
        }
        g_autofree Service *tallies = tally_trials(survey, left);
        most = coverage_of(survey, left, best_of_all(survey->search, tallies));
    }
}

void coverage_find(Survey *survey) {
    g_autoptr(GPtrArray) files = fitted_files(survey);
    g_autofree Service *tallies = tally_trials(survey, files);
    rank_optimizers(survey, files, tallies);
    survey->unseen_served = count_unseen_served(survey, files, tallies);
    find_cover(survey, files, best_of_all(survey->search, tallies));
}
