#include "tune/search.h"

#include "base/number.h"
#include "run/plan.h"
#include "run/run.h"

#include <math.h>
#include <string.h>

Search *search_new(const Settings *base) {
    Search *search = g_new(Search, 1);
    *search = (Search){.base = *base,
                       .size = 1,
                       .group_size = 1,
                       .steps = 1000,
                       .epochs = NAN,
                       .target = RUN_TARGET,
                       .seeds = 3};
    return search;
}

Search *search_copy(const Search *search) {
    Search *copy = g_memdup2(search, sizeof *search);
    for (SearchAxis *axis = copy->axes; axis < copy->axes + copy->axis_count; axis++) {
        axis->values = g_memdup2(axis->values, axis->count * sizeof *axis->values);
    }
    return copy;
}

void search_free(Search *search) {
    for (size_t i = 0; i < search->axis_count; i++) {
        g_free(search->axes[i].values);
    }
    g_free(search);
}

bool search_key_varies_by_lane(SettingKey key) {
#define FACTOR_BIT(field, factor) | SETTING_BIT(factor)
    const SettingMask keys =
        SETTING_BIT(SETTING_LR) | SETTING_BIT(SETTING_DECAY) EACH_FACTOR(FACTOR_BIT);
    return (keys & SETTING_BIT(key)) != 0;
}

static int compare_axes(const void *a, const void *b) {
    const SettingKey first = ((const SearchAxis *)a)->key, second = ((const SearchAxis *)b)->key;
    const int by_lane = search_key_varies_by_lane(first) - search_key_varies_by_lane(second);
    return by_lane ? by_lane : (int)first - (int)second;
}

static void lay_out(Search *search) {
    qsort(search->axes, search->axis_count, sizeof(SearchAxis), compare_axes);
    search->size = search->group_size = 1;
    for (size_t i = search->axis_count; i-- > 0;) {
        SearchAxis *axis = &search->axes[i];
        axis->stride = search->size;
        search->size = MIN(search->size * axis->count, (size_t)MOST_TRIALS + 1);
        search->group_size =
            search_key_varies_by_lane(axis->key) ? search->size : search->group_size;
    }
}

const SearchAxis *search_axis(const Search *search, SettingKey key) {
    for (size_t i = 0; i < search->axis_count; i++) {
        if (search->axes[i].key == key) {
            return &search->axes[i];
        }
    }
    return NULL;
}

void search_set_axis(Search *search, SettingKey key, SettingValue *values, size_t count) {
    const SearchAxis *known = search_axis(search, key);
    SearchAxis *axis = &search->axes[known ? (size_t)(known - search->axes) : search->axis_count++];
    g_free(axis->values);
    *axis = (SearchAxis){key, count, values, 1};
    if (count == 1) {
        search->base.values[key] = values[0];
    }
    lay_out(search);
}

size_t axis_find(const SearchAxis *axis, const SettingValue *value) {
    for (size_t place = 0; place < axis->count; place++) {
        if (setting_values_equal(&axis->values[place], value)) {
            return place;
        }
    }
    return SIZE_MAX;
}

void search_include(Search *search, SettingKey key, const SettingValue *value) {
    const SearchAxis *axis = search_axis(search, key);
    if (axis_find(axis, value) != SIZE_MAX) {
        return;
    }
    size_t place = 0;
    while (value->word < 0 && place < axis->count && axis->values[place].number < value->number) {
        place++;
    }
    SettingValue *values = g_new(SettingValue, axis->count + 1);
    memcpy(values, axis->values, place * sizeof *values);
    values[place] = *value;
    memcpy(values + place + 1, axis->values + place, (axis->count - place) * sizeof *values);
    search_set_axis(search, key, values, axis->count + 1);
}

void search_include_base(Search *search, SettingKey key) {
    const SettingValue own = search->base.values[key];
    if (search_axis(search, key) && (key != SETTING_LR || own.word != LR_WORD_AUTO)) {
        search_include(search, key, &own);
    }
}

bool search_is_at_end_of_rates(const Search *search, size_t trial) {
    const SearchAxis *rates = search_axis(search, SETTING_LR);
    return rates && rates->count > 1 &&
           (axis_place(rates, trial) == 0 || axis_place(rates, trial) + 1 == rates->count);
}

size_t search_same_trial(const Search *search, size_t trial, const Search *other) {
    const SearchAxis *rates = search_axis(search, SETTING_LR);
    const SearchAxis *others = search_axis(other, SETTING_LR);
    if (!rates) {
        return trial;
    }
    const size_t place = axis_find(others, &rates->values[axis_place(rates, trial)]);
    const size_t slower = trial / rates->stride / rates->count;
    return place == SIZE_MAX
               ? SIZE_MAX
               : (slower * others->count + place) * rates->stride + trial % rates->stride;
}

bool search_check_size(const Search *search, GError **error) {
    return search->size <= MOST_TRIALS ||
           fail(error, "that is more than %s trials; search fewer values or fewer settings",
                number_count(MOST_TRIALS).text);
}

char *axis_text(const SearchAxis *axis, size_t place) {
    Settings settings = {0};
    settings.values[axis->key] = axis->values[place];
    return settings_text(&settings, axis->key);
}

Settings search_settings(const Search *search, size_t trial) {
    Settings settings = search->base;
    for (size_t i = 0; i < search->axis_count; i++) {
        const SearchAxis *axis = &search->axes[i];
        settings.values[axis->key] = axis->values[axis_place(axis, trial)];
    }
    return settings;
}
