// A grid of settings to try, and the budget that each gets.
#pragma once

#include "run/settings.h"

enum { MOST_TRIALS = 1000000, MOST_SEEDS = 100 };

typedef struct {
    SettingKey key;
    size_t count;
    SettingValue *values;
    size_t stride; // between the trials that differ by one place on this axis alone
} SearchAxis;

typedef struct {
    Settings base;
    // Those that a pack of trials must share come first, and change slowest.
    SearchAxis axes[SETTING_COUNT];
    size_t axis_count;
    size_t size;          // trials
    size_t group_size;    // neighbouring trials that can share a pack
    double steps, epochs; // one is NaN
    double target;
    unsigned seeds; // for a noisy trial
} Search;

Search *search_new(const Settings *base);
Search *search_copy(const Search *search);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

// Makes these the key's values, which the search takes over. One value becomes the base's too.
void search_set_axis(Search *search, SettingKey key, SettingValue *values, size_t count);
// NULL if the key is not searched.
const SearchAxis *search_axis(const Search *search, SettingKey key);
// Puts a value on the key's axis, in order, unless it is there.
void search_include(Search *search, SettingKey key, const SettingValue *value);
// Puts the base's own value on the axis, unless it is there or is `lr auto`.
void search_include_base(Search *search, SettingKey key);
// Fails if the grid has grown past MOST_TRIALS.
bool search_check_size(const Search *search, GError **error);

// Whether trials that differ in this key alone can share a pack.
bool search_key_varies_by_lane(SettingKey key);

static inline size_t axis_place(const SearchAxis *axis, size_t trial) {
    return trial / axis->stride % axis->count;
}

// The trial that differs from this one only in standing at `place` on the axis.
static inline size_t axis_move(const SearchAxis *axis, size_t trial, size_t place) {
    return trial - axis_place(axis, trial) * axis->stride + place * axis->stride;
}

// The place of a value, or SIZE_MAX.
size_t axis_find(const SearchAxis *axis, const SettingValue *value);
char *axis_text(const SearchAxis *axis, size_t place);

// The trial with the same settings in a search that differs in its rates alone, or SIZE_MAX.
size_t search_same_trial(const Search *search, size_t trial, const Search *other);

// Whether its rate is the lowest or the highest of several.
bool search_is_at_end_of_rates(const Search *search, size_t trial);

static inline size_t search_group_count(const Search *search) {
    return search->size / search->group_size;
}

Settings search_settings(const Search *search, size_t trial);
