#include "tune/verdict.h"

#include "base/number.h"
#include "tune/coverage.h"

#include <math.h>

static Outcome outcome_of(const Survey *survey, const SurveyFile *file, size_t trial) {
    return trial == SIZE_MAX ? OUTCOME_UNTRIED
                             : (Outcome)survey_result(survey, file, trial).outcome;
}

// Whether the next higher rate diverges.
static bool is_on_edge(const Survey *survey, const SurveyFile *file, size_t trial) {
    return outcome_of(survey, file, trial_at_nearby_rate(survey->search, trial, 1)) ==
           OUTCOME_DIVERGES;
}

bool survey_picked_rate(const Survey *survey) {
    return search_axis(survey->search, SETTING_LR) &&
           isnan(settings_number(&survey->search->base, SETTING_LR));
}

// How many files have a trial at this place among the rates that serves them. A file that nothing
// serves has a lesser say, for the rate that came closest.
static double support_for_rate(const Survey *survey, const SearchAxis *rates, size_t place) {
    const Search *search = survey->search;
    double support = 0;
    for (guint i = 0; i < survey->files->len; i++) {
        const SurveyFile *file = survey->files->pdata[i];
        if (!file->judged || !file->results) {
            continue;
        }
        bool is_served = false;
        for (size_t trial = 0; trial < search->size && !is_served; trial++) {
            is_served = axis_place(rates, trial) == place &&
                        outcome_of(survey, file, trial) == OUTCOME_SERVES;
        }
        const bool is_closest =
            file->fault && axis_place(rates, survey_closest(survey, file)) == place;
        support += is_served ? 1 : is_closest ? 0.5 / survey->files->len : 0;
    }
    return support;
}

// The lowest of the rates that serve most files once the other settings may move too. It is the
// one that needs the least decay.
static size_t at_most_useful_rate(const Survey *survey, size_t trial) {
    const SearchAxis *rates = search_axis(survey->search, SETTING_LR);
    double most = 0;
    for (size_t place = 0; place < rates->count; place++) {
        const double support = support_for_rate(survey, rates, place);
        trial = support > most ? axis_move(rates, trial, place) : trial;
        most = fmax(most, support);
    }
    return trial;
}

static void find_current(Survey *survey) {
    const Search *search = survey->search;
    size_t trial = 0;
    for (const SearchAxis *axis = search->axes; axis < search->axes + search->axis_count; axis++) {
        const size_t place = axis_find(axis, &search->base.values[axis->key]);
        trial += place == SIZE_MAX ? 0 : place * axis->stride;
    }
    survey->current = trial;
    if (survey_picked_rate(survey)) {
        const Coverage best = coverage_of_best_rate(survey, trial);
        survey->no_rate_serves = best.files == 0;
        survey->current = best.files > 0 ? best.trial : at_most_useful_rate(survey, trial);
    }
}

// Moving fewer settings counts for most, then keeping off an edge, then the length of the move.
static double distance_of(const Survey *survey, const SurveyFile *file, size_t trial,
                          SettingMask *moves) {
    const Search *search = survey->search;
    double distance = is_on_edge(survey, file, trial) ? 1e2 : 0;
    *moves = 0;
    for (const SearchAxis *axis = search->axes; axis < search->axes + search->axis_count; axis++) {
        const double places =
            fabs((double)axis_place(axis, trial) - (double)axis_place(axis, survey->current));
        if (places > 0) {
            *moves |= SETTING_BIT(axis->key);
            const bool is_rate_or_decay = axis->key == SETTING_LR || axis->key == SETTING_DECAY;
            distance += (is_rate_or_decay ? 1e3 : 1e4) + places / (double)axis->count;
        }
    }
    return distance;
}

static void judge_file(const Survey *survey, SurveyFile *file) {
    file->moves = 0;
    file->best = survey->current;
    if (!file->results) {
        file->verdict = VERDICT_ERROR;
    } else if (file->fault) {
        file->verdict = VERDICT_UNREACHABLE;
        file->best = survey_closest(survey, file);
    } else {
        const bool is_served = outcome_of(survey, file, survey->current) == OUTCOME_SERVES;
        file->verdict = is_served ? VERDICT_KEEP : VERDICT_CHANGE;
    }
    double nearest = INFINITY;
    for (size_t trial = 0; file->verdict == VERDICT_CHANGE && trial < survey->search->size;
         trial++) {
        SettingMask moves = 0;
        const double distance = outcome_of(survey, file, trial) == OUTCOME_SERVES
                                    ? distance_of(survey, file, trial, &moves)
                                    : INFINITY;
        if (distance < nearest) {
            nearest = distance;
            file->best = trial;
            file->moves = moves;
        }
    }
}

void survey_judge(Survey *survey) {
    // Other threads may finish more files meanwhile, which wait for the next judging.
    for (guint i = 0; i < survey->files->len; i++) {
        SurveyFile *file = survey->files->pdata[i];
        file->judged = file->finished;
    }
    survey_gather_rates(survey);
    find_current(survey);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        survey->counts[verdict] = 0;
    }
    for (guint i = 0; i < survey->files->len; i++) {
        SurveyFile *file = survey->files->pdata[i];
        if (file->judged) {
            judge_file(survey, file);
            survey->counts[file->verdict]++;
        }
    }
    coverage_find(survey);
}

static void say_moves(const Survey *survey, const SurveyFile *file, GString *text) {
    const SettingMask rate = SETTING_BIT(SETTING_LR), decay = SETTING_BIT(SETTING_DECAY);
    g_string_append_printf(text, "%s must move:",
                           file->moves == rate             ? "the rate"
                           : file->moves == decay          ? "the decay"
                           : file->moves == (rate | decay) ? "both rate and decay"
                                                           : "another setting");
    const Search *search = survey->search;
    for (const SearchAxis *axis = search->axes; axis < search->axes + search->axis_count; axis++) {
        if (file->moves & SETTING_BIT(axis->key)) {
            g_autofree char *from = axis_text(axis, axis_place(axis, survey->current));
            g_autofree char *to = axis_text(axis, axis_place(axis, file->best));
            g_string_append_printf(text, " %s %s to %s,", setting_table[axis->key].name, from, to);
        }
    }
    static const char *const failings[] = {[OUTCOME_UNTRIED] = "is a rate not tried on this file",
                                           [OUTCOME_LAPSES] = "does not last",
                                           [OUTCOME_MISSES] = "misses the target",
                                           [OUTCOME_DIVERGES] = "diverges"};
    g_string_append_printf(text, " as it now %s",
                           failings[outcome_of(survey, file, survey->current)]);
}

static const char *edge_warning(const Survey *survey, const SurveyFile *file) {
    return is_on_edge(survey, file, file->best) ? ", but the next higher rate diverges" : "";
}

char *survey_reason(const Survey *survey, const SurveyFile *file, bool with_notes) {
    GString *text = g_string_new(file->fault);
    if (file->verdict == VERDICT_CHANGE) {
        say_moves(survey, file, text);
    } else if (file->verdict == VERDICT_KEEP) {
        g_string_append_printf(text, "on target from step %s%s",
                               number_count((uint64_t)survey_steps(survey, file, file->best)).text,
                               edge_warning(survey, file));
    }
    for (guint i = 0; with_notes && i < file->notes->len; i++) {
        g_string_append_printf(text, "; note: %s", (const char *)file->notes->pdata[i]);
    }
    return g_string_free(text, FALSE);
}

const char *survey_advice(const SurveyFile *file) {
    return file->remedies->len > 0 ? file->remedies->pdata[0] : NULL;
}

char *survey_shared_reason(const Survey *survey, const SurveyFile *file) {
    if (file->verdict == VERDICT_KEEP) {
        return g_strconcat("on target", edge_warning(survey, file), NULL);
    }
    if (file->verdict == VERDICT_UNREACHABLE && file->diagnosis) {
        const char *advice = survey_advice(file);
        return g_strdup_printf(
            "no setting gets there (%s). %s%s", file->diagnosis,
            advice ? "Try: " : "Allow more steps, with steps=", advice ? advice : "");
    }
    g_autofree char *reason = survey_reason(survey, file, false);
    GString *text = g_string_new(reason);
    if (file->verdict == VERDICT_ERROR) {
        g_string_replace(text, file->path, "the file", 1);
    }
    return g_string_free(text, FALSE);
}

const char *survey_best_remedy(const Survey *survey, size_t *files) {
    g_autoptr(GHashTable) tally = g_hash_table_new(g_str_hash, g_str_equal);
    const char *best = NULL;
    *files = 0;
    // Each file lists the least change first, so of two that serve as many, that one leads.
    for (guint i = 0; i < survey->files->len; i++) {
        const SurveyFile *file = survey->files->pdata[i];
        for (guint k = 0; file->judged && k < file->remedies->len; k++) {
            char *remedy = file->remedies->pdata[k];
            const size_t served = GPOINTER_TO_SIZE(g_hash_table_lookup(tally, remedy)) + 1;
            g_hash_table_insert(tally, remedy, GSIZE_TO_POINTER(served));
            best = served > *files ? remedy : best;
            *files = MAX(*files, served);
        }
    }
    return best;
}
