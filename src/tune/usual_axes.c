#include "tune/usual_axes.h"

#include "base/number.h"
#include "optim/schedule.h"
#include "run/run.h"

#include <math.h>

// Evenly spaced in the logarithm, and short to read and type.
static const double DECADE[] = {1, 1.5, 2.2, 3.3, 4.7, 6.8};
enum { PER_DECADE = G_N_ELEMENTS(DECADE), MOST_RATES = 160, DECAY_COUNT = 8 };

static const double BEYOND_THE_END = 1000;

static const double DECAYS[][DECAY_COUNT] = {
    [SCHEDULE_inverse] = {0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1},
    [SCHEDULE_exp] = {0, 0.0003, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05},
    [SCHEDULE_sqrt] = {0, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 10},
    [SCHEDULE_step] = {0, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9},
};

static void rate_span_include(RateSpan *span, Problem *problem, const Settings *settings,
                              const double *start) {
    Settings automatic = *settings;
    settings_set(&automatic, SETTING_LR, "auto", NAN, NULL);
    settings_set_number(&automatic, SETTING_WARMUP, 0);
    g_autoptr(Run) run = run_new_unrecorded(problem, &automatic, start);
    const double rate = run_rate(run);
    // Steps that grow with the gradient have a limit not far above the automatic rate.
    const bool limited = problem->convex && problem->smooth &&
                         settings_optimizer(settings)->step_kind == STEP_GRADIENT;
    const double high = rate * (limited ? 30 : 300);
    span->low = fmin(span->low, high / 1.4e5);
    span->high = fmax(span->high, high);
}

RateSpan rate_span_for_sweep(const Sweep *sweep) {
    RateSpan span = {.low = INFINITY};
    for (size_t group = 0; group < sweep->group_count; group++) {
        const Settings settings = search_settings(sweep->search, group * sweep->search->group_size);
        rate_span_include(&span, sweep->groups[group].problem, &settings,
                          sweep->groups[group].start);
    }
    return span;
}

RateSpan rate_span_beyond(const Sweep *sweep, size_t best) {
    const SearchAxis *rates = search_axis(sweep->search, SETTING_LR);
    RateSpan span = rate_span_for_sweep(sweep);
    span.high = fmax(span.high, rates->values[rates->count - 1].number) * BEYOND_THE_END;
    if (axis_place(rates, best) == 0) {
        span.low = fmin(span.low, rates->values[0].number / BEYOND_THE_END);
    }
    return span;
}

// Whether any trial has this word for the key.
static bool has_word(const Search *search, SettingKey key, int word) {
    const SearchAxis *axis = search_axis(search, key);
    return axis ? axis_find(axis, &(SettingValue){.word = word}) != SIZE_MAX
                : search->base.values[key].word == word;
}

RateSpan rate_span_for_any_data(const Search *search, const Loss *loss) {
    RateSpan span = {has_word(search, SETTING_REDUCE, REDUCE_SUM) ? 1e-9 : 1e-4, 15, false};
    if (has_word(search, SETTING_SCALE, SCALE_NONE) || search_axis(search, SETTING_SCALE) ||
        search->base.values[SETTING_SCALE].word < 0) {
        span = (RateSpan){1e-18, 1e4, false};
    }
    // No scaling takes out a typed loss's own factors, as in (r/y)^2.
    return loss->kind ? span : (RateSpan){fmin(span.low, 1e-9), 1e9, true};
}

// Sets the rates of the span that are not on the axis `known`, if there are any.
static bool set_rates(Search *search, RateSpan span, const SearchAxis *known) {
    const int first = (int)lround(PER_DECADE * log10(fmax(span.low, 1e-290)));
    const int last = (int)lround(PER_DECADE * log10(fmin(span.high, 1e290)));
    const int skip = MAX((last - first) / MOST_RATES + 1, span.coarse ? 2 : 1);
    g_autofree SettingValue *values = g_new(SettingValue, MOST_RATES + 1);
    size_t count = 0;
    for (int place = first; place <= last; place += skip) {
        const int power = (int)floor((double)place / PER_DECADE);
        const double rate = DECADE[place - power * PER_DECADE] * pow(10, power);
        const double rounded = number_rounded(rate, 2);
        values[count] = (SettingValue){-1, rounded, rounded};
        count += !known || axis_find(known, &values[count]) == SIZE_MAX;
    }
    if (count > 0) {
        search_set_axis(search, SETTING_LR, g_steal_pointer(&values), count);
    }
    return count > 0;
}

Search *search_of_other_rates(const Search *search, RateSpan span) {
    g_autoptr(Search) other = search_copy(search);
    return set_rates(other, span, search_axis(search, SETTING_LR)) && other->size <= MOST_TRIALS
               ? g_steal_pointer(&other)
               : NULL;
}

static void add_decays(Search *search) {
    for (int schedule = 0; schedule < (int)G_N_ELEMENTS(DECAYS); schedule++) {
        if (has_word(search, SETTING_SCHEDULE, schedule)) {
            SettingValue *values = g_new(SettingValue, DECAY_COUNT);
            for (size_t i = 0; i < DECAY_COUNT; i++) {
                values[i] = (SettingValue){-1, DECAYS[schedule][i], DECAYS[schedule][i]};
            }
            search_set_axis(search, SETTING_DECAY, values, DECAY_COUNT);
            search_include_base(search, SETTING_DECAY);
            return;
        }
    }
}

void search_add_usual_axes(Search *search, RateSpan span) {
    const SearchAxis *named = search_axis(search, SETTING_OPTIMIZER);
    if ((!named || named->count == 1) && !settings_optimizer(&search->base)->rule) {
        return;
    }
    if (!search_axis(search, SETTING_LR)) {
        set_rates(search, span, NULL);
        search_include_base(search, SETTING_LR);
    }
    if (!search_axis(search, SETTING_DECAY)) {
        add_decays(search);
    }
}
