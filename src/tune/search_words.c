#include "tune/search_words.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { USUAL_COUNT = 12, MOST_VALUES = 10000 };
// A log-spaced range from 0 goes on from this share of its top.
static const double FIRST_ABOVE_ZERO = 1e-3;

enum { BUDGET_STEPS, BUDGET_EPOCHS, BUDGET_TARGET, BUDGET_SEEDS };
const char *const search_budget_names[] = {"steps", "epochs", "target", "seeds", NULL};

static bool read_budget(Search *search, size_t which, const char *text, GError **error) {
    const double most[] = {1e12, 1e12, INFINITY, MOST_SEEDS};
    const bool whole = which == BUDGET_STEPS || which == BUDGET_SEEDS;
    double number = 0;
    if (!number_parse(text, &number) || number <= 0 || number > most[which] ||
        (whole && number != floor(number))) {
        return fail(error, "%s must be a %snumber above 0%s%s, not '%s'",
                    search_budget_names[which], whole ? "whole " : "",
                    isinf(most[which]) ? "" : " and at most ",
                    isinf(most[which]) ? "" : number_exact(most[which]).text, text);
    }
    if (which == BUDGET_TARGET) {
        search->target = number;
    } else if (which == BUDGET_SEEDS) {
        search->seeds = (unsigned)number;
    } else {
        search->steps = which == BUDGET_STEPS ? number : NAN;
        search->epochs = which == BUDGET_EPOCHS ? number : NAN;
    }
    return true;
}

static bool add_value(const Search *search, SettingKey key, const char *text, GArray *values,
                      GError **error) {
    Settings settings = search->base;
    if (!settings_set(&settings, key, text, NAN, error)) {
        return false;
    }
    const SearchAxis so_far = {key, values->len, (SettingValue *)(void *)values->data, 1};
    if (axis_find(&so_far, &settings.values[key]) == SIZE_MAX) {
        g_array_append_val(values, settings.values[key]);
    }
    return values->len <= MOST_VALUES ||
           fail(error, "%s has more than %d values", setting_table[key].name, MOST_VALUES);
}

static double value_between(const Setting *setting, double low, double high, double place,
                            double count) {
    if (!setting->logarithmic) {
        return low + (high - low) * place / (count - 1);
    }
    if (low == 0) {
        return high * pow(FIRST_ABOVE_ZERO, (count - 1 - place) / (count - 2));
    }
    return low * pow(high / low, place / (count - 1));
}

static bool add_range(const Search *search, SettingKey key, const char *text, GArray *values,
                      GError **error) {
    const Setting *setting = &setting_table[key];
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    g_auto(GStrv) ends = g_strsplit(parts[0], "..", 2);
    double low = 0, high = 0, count = USUAL_COUNT;
    if (g_strv_length(ends) != 2 || !number_parse(ends[0], &low) || !number_parse(ends[1], &high) ||
        low >= high || (parts[1] && !number_parse(parts[1], &count)) || count != floor(count) ||
        count < 2 || count > MOST_VALUES) {
        return fail(
            error,
            "write a range as %s=LO..HI or LO..HI:N, with LO below HI and N from 2 to %d, not '%s'",
            setting->name, MOST_VALUES, text);
    }
    bool fine = add_value(search, key, ends[0], values, error);
    for (int place = 1; fine && place < count - 1; place++) {
        const double value = value_between(setting, low, high, place, count);
        const double gap = value_between(setting, low, high, place + 1, count) / value - 1;
        // As few digits as keep the spacing even.
        const int digits = (int)CLAMP(ceil(2.5 - log10(gap)), 3, 15);
        fine = add_value(
            search, key,
            (setting->whole ? number_exact(round(value)) : number_brief(value, digits)).text,
            values, error);
    }
    return fine && add_value(search, key, ends[1], values, error);
}

static GArray *values_so_far(const Search *search, SettingKey key) {
    GArray *values = g_array_new(FALSE, FALSE, sizeof(SettingValue));
    const SearchAxis *axis = search_axis(search, key);
    return axis ? g_array_append_vals(values, axis->values, (guint)axis->count) : values;
}

static bool read_axis(Search *search, SettingKey key, const char *text, GError **error) {
    if (key == SETTING_SPEED || key == SETTING_TOL) {
        return fail(error, "%s changes no step, so there is nothing to search%s",
                    setting_table[key].name, key == SETTING_TOL ? "; set target= instead" : "");
    }
    g_autoptr(GArray) values = values_so_far(search, key);
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    if (!items[0]) {
        return fail(error, "%s= needs a value, a list or a range", setting_table[key].name);
    }
    for (size_t i = 0; items[i]; i++) {
        // A batch's `..` is a random size.
        const bool is_range = key != SETTING_BATCH && strstr(items[i], "..");
        if (!(is_range ? add_range : add_value)(search, key, items[i], values, error)) {
            return false;
        }
    }
    gsize count = 0;
    SettingValue *taken = g_array_steal(values, &count);
    search_set_axis(search, key, taken, count);
    return search_check_size(search, error);
}

static bool read_optimizers(Search *search, const char *word, GError **error) {
    if (strcmp(word, "all") != 0) {
        return read_axis(search, SETTING_OPTIMIZER, word, error);
    }
    // `auto` has nothing to tune, and is searched only by name.
    for (const Optimizer *optimizer = optimizers; optimizer->rule; optimizer++) {
        if (!read_axis(search, SETTING_OPTIMIZER, optimizer->name, error)) {
            return false;
        }
    }
    return true;
}

static bool read_word(Search *search, const char *word, GError **error) {
    g_auto(GStrv) pair = g_strsplit(word, "=", 2);
    if (g_strv_length(pair) < 2) {
        g_autofree char *names = g_strdelimit(g_strdup(word), ",", ' ');
        return *g_strstrip(names) == '\0' ||
               read_optimizers(search, g_strdelimit(names, " ", ','), error);
    }
    for (size_t i = 0; search_budget_names[i]; i++) {
        if (strcmp(pair[0], search_budget_names[i]) == 0) {
            return read_budget(search, i, pair[1], error);
        }
    }
    SettingKey key = SETTING_LR;
    const bool near_budget = text_nearest(pair[0], search_budget_names) != NULL;
    if (!setting_find(pair[0], &key, near_budget ? NULL : error)) {
        return near_budget && fail_unknown(error, "option", pair[0], search_budget_names);
    }
    return read_axis(search, key, pair[1], error);
}

bool search_read_words(Search *search, char *const *words, GError **error) {
    const Settings base = search->base;
    for (; *words; words++) {
        if (!read_word(search, *words, error)) {
            return false;
        }
    }
    // An axis that was named twice had one value only for a while.
    for (size_t i = 0; i < search->axis_count; i++) {
        const SearchAxis *axis = &search->axes[i];
        search->base.values[axis->key] =
            axis->count == 1 ? axis->values[0] : base.values[axis->key];
    }
    return true;
}
