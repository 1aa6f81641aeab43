#include "tune/verdict.h"

#include "base/number.h"

#include <math.h>

static bool serves(const SurveyFile *file, size_t trial) {
    return file->finished && file->steps && isfinite(file->steps[trial]);
}

// Whether the next higher rate diverges.
static bool is_on_edge(const Search *search, const SurveyFile *file, size_t trial) {
    const SearchAxis *rates = search_axis(search, SETTING_LR);
    const size_t above = rates ? axis_place(rates, trial) + 1 : 0;
    return rates && above < rates->count &&
           rates->values[above].number > rates->values[above - 1].number &&
           isinf(file->steps[axis_move(rates, trial, above)]);
}

// What a trial does for a set of files.
typedef struct {
    size_t served, on_edge, diverged;
    double steps;
} Tally;

static void add_to_tally(const Search *search, const SurveyFile *file, size_t trial, Tally *tally) {
    if (serves(file, trial)) {
        tally->served++;
        tally->on_edge += is_on_edge(search, file, trial);
        tally->steps += file->steps[trial];
    } else if (file->finished && file->steps) {
        tally->diverged += isinf(file->steps[trial]) != 0;
    }
}

// On a tie the later trial has the higher rate, which gets further where none gets there.
static bool is_better(const Tally *later, const Tally *earlier) {
    if (later->served != earlier->served) {
        return later->served > earlier->served;
    }
    const size_t risk = later->on_edge + later->diverged;
    if (risk != earlier->on_edge + earlier->diverged) {
        return risk < earlier->on_edge + earlier->diverged;
    }
    return later->served == 0 || later->steps < earlier->steps;
}

// Of `count` trials, `stride` apart, the one that serves most of the files.
static Coverage serve_most(const Search *search, const GPtrArray *files, size_t first, size_t count,
                           size_t stride) {
    g_autofree Tally *tallies = g_new0(Tally, count);
    for (guint i = 0; i < files->len; i++) {
        for (size_t k = 0; k < count; k++) {
            add_to_tally(search, files->pdata[i], first + k * stride, &tallies[k]);
        }
    }
    size_t best = 0;
    for (size_t k = 1; k < count; k++) {
        best = is_better(&tallies[k], &tallies[best]) ? k : best;
    }
    return (Coverage){first + best * stride, tallies[best].served};
}

bool survey_picked_rate(const Survey *survey) {
    return search_axis(survey->search, SETTING_LR) &&
           isnan(settings_number(&survey->search->base, SETTING_LR));
}

static size_t find_current(const Survey *survey) {
    const Search *search = survey->search;
    size_t trial = 0;
    for (const SearchAxis *axis = search->axes; axis < search->axes + search->axis_count; axis++) {
        const size_t place = axis_find(axis, &search->base.values[axis->key]);
        trial += place == SIZE_MAX ? 0 : place * axis->stride;
    }
    const SearchAxis *rates = search_axis(search, SETTING_LR);
    return survey_picked_rate(survey)
               ? serve_most(search, survey->files, trial, rates->count, rates->stride).trial
               : trial;
}

// Moving fewer settings counts for most, then keeping off an edge, then the length of the move.
static double distance_of(const Survey *survey, const SurveyFile *file, size_t trial,
                          SettingMask *moves) {
    const Search *search = survey->search;
    double distance = is_on_edge(search, file, trial) ? 1e2 : 0;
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
    if (!file->steps || file->fault || serves(file, survey->current)) {
        file->verdict = !file->steps  ? VERDICT_ERROR
                        : file->fault ? VERDICT_UNREACHABLE
                                      : VERDICT_KEEP;
        file->best = file->fault ? file->closest : survey->current;
        return;
    }
    file->verdict = VERDICT_CHANGE;
    double nearest = INFINITY;
    for (size_t trial = 0; trial < survey->search->size; trial++) {
        SettingMask moves = 0;
        const double distance =
            serves(file, trial) ? distance_of(survey, file, trial, &moves) : INFINITY;
        if (distance < nearest) {
            nearest = distance;
            file->best = trial;
            file->moves = moves;
        }
    }
}

// Greedily: each setting serves the most of the files that are left.
static void find_cover(Survey *survey) {
    g_array_set_size(survey->cover, 0);
    g_autoptr(GPtrArray) left = g_ptr_array_copy(survey->files, NULL, NULL);
    g_ptr_array_set_free_func(left, NULL);
    for (;;) {
        const Coverage most = serve_most(survey->search, left, 0, survey->search->size, 1);
        if (most.files == 0) {
            return;
        }
        g_array_append_val(survey->cover, most);
        for (guint i = left->len; i-- > 0;) {
            if (serves(left->pdata[i], most.trial)) {
                g_ptr_array_remove_index_fast(left, i);
            }
        }
    }
}

void survey_judge(Survey *survey) {
    survey->current = find_current(survey);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        survey->counts[verdict] = 0;
    }
    for (guint i = 0; i < survey->files->len; i++) {
        SurveyFile *file = survey->files->pdata[i];
        file->judged = file->finished;
        if (file->judged) {
            judge_file(survey, file);
            survey->counts[file->verdict]++;
        }
    }
    find_cover(survey);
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
    g_string_append_printf(text, " as it now %s",
                           isinf(file->steps[survey->current]) ? "diverges" : "misses the target");
}

char *survey_reason(const Survey *survey, const SurveyFile *file, bool with_notes) {
    GString *text = g_string_new(file->fault);
    if (file->verdict == VERDICT_CHANGE) {
        say_moves(survey, file, text);
    } else if (file->verdict == VERDICT_KEEP) {
        g_string_append_printf(
            text, "on target from step %s%s", number_count((uint64_t)file->steps[file->best]).text,
            is_on_edge(survey->search, file, file->best) ? ", but the next higher rate diverges"
                                                         : "");
    }
    for (guint i = 0; with_notes && i < file->notes->len; i++) {
        g_string_append_printf(text, "; note: %s", (const char *)file->notes->pdata[i]);
    }
    return g_string_free(text, FALSE);
}
