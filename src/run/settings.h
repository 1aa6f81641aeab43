// The settings table: one row gives a key its parsing, range, help and completion.
#pragma once

#include "optim/optimizer.h"
#include "problem/evaluate/precision.h"
#include "problem/optimum/reference.h"

typedef enum {
    SETTING_OPTIMIZER,
    SETTING_LR,
    SETTING_DECAY,
    SETTING_SCHEDULE,
    SETTING_DECAY_PER,
    SETTING_EVERY,
    SETTING_PERIOD,
    SETTING_PATIENCE,
    SETTING_WARMUP,
    SETTING_MOMENTUM,
    SETTING_RHO,
    SETTING_BETA1,
    SETTING_BETA2,
    SETTING_EPS,
    SETTING_WEIGHT_DECAY,
    SETTING_DAMPING,
    SETTING_AVERAGE_FROM,
    SETTING_BATCH,
    SETTING_SHUFFLE,
    SETTING_SEED,
    SETTING_SCALE,
    SETTING_REDUCE,
    SETTING_HOLDOUT,
    SETTING_L2,
    SETTING_L1,
    SETTING_CLIP,
    SETTING_TOL,
    SETTING_PRECISION,
    SETTING_SPEED,
    SETTING_COUNT,
} SettingKey;

typedef uint64_t SettingMask;
_Static_assert(SETTING_COUNT < 64, "every key needs a bit of the mask");
#define SETTING_BIT(key) ((SettingMask)1 << (key))

// A value is one of its key's words or a number; a batch may be a span of numbers.
typedef struct {
    int word; // an index into the key's words, or -1 for a number
    double number, upper;
} SettingValue;

// The places of some keys' words.
enum { LR_WORD_AUTO };
enum { BATCH_WORD_AUTO, BATCH_WORD_FULL };
enum { DECAY_PER_STEP, DECAY_PER_EPOCH };
enum { REDUCE_MEAN, REDUCE_SUM };
enum { SHUFFLE_ON, SHUFFLE_OFF };

// Plain data: copy it freely.
typedef struct {
    SettingValue values[SETTING_COUNT];
} Settings;

typedef struct {
    SettingKey key;
    SettingValue value;
} Assignment;

// A few settings that change together, in the order in which they are shown.
typedef struct {
    size_t count;
    Assignment assignments[4];
} SettingChange;

// As in SETTING_CHANGE(TO_WORD(SETTING_SCALE, SCALE_WHITEN), TO_NUMBER(SETTING_LR, 0.1)).
// clang-format off
#define SETTING_CHANGE(...) \
    ((SettingChange){sizeof((Assignment[]){__VA_ARGS__}) / sizeof(Assignment), {__VA_ARGS__}})
#define TO_WORD(key, word) {key, {(int)(word), 0, 0}}
#define TO_NUMBER(key, number) {key, {-1, number, number}}
#define TO_AUTO_RATE TO_WORD(SETTING_LR, LR_WORD_AUTO)
// clang-format on

typedef struct {
    const char *name, *initial, *help;
    const char *words; // space-separated, or NULL; use setting_words
    const char *range; // the numbers that it takes, in words; NULL if it takes none
    double low, high;  // inclusive
    bool whole;
    bool logarithmic; // a search spaces its values by ratio
} Setting;

extern const Setting setting_table[SETTING_COUNT];

// Fails with a suggestion.
bool setting_find(const char *name, SettingKey *key, GError **error);
// The words that a key takes. Free them with g_strfreev.
char **setting_words(SettingKey key);

Settings settings_default(void);

// Fails with the range or a suggestion. `*2` and `/2` are relative to `current`, the number in
// force, which matters where the setting is `auto` or has decayed; NaN means the setting's own.
// Raising a decay of 0 gives 0.001.
bool settings_set(Settings *settings, SettingKey key, const char *text, double current,
                  GError **error);

// Applies KEY=VALUE words, space-separated, that are known to be valid. Returns their keys.
SettingMask settings_assign(Settings *settings, const char *words);

// Returns the keys that it sets.
SettingMask settings_change(Settings *settings, const SettingChange *change);
// As KEY=VALUE words, space-separated.
char *setting_change_text(const SettingChange *change);

// Text that settings_set reads back to the same value.
char *settings_text(const Settings *settings, SettingKey key);
// Appends " KEY=VALUE" for each of `keys` but the speed, which changes no result.
void settings_append(GString *text, const Settings *settings, SettingMask keys);
bool setting_values_equal(const SettingValue *a, const SettingValue *b);
SettingMask settings_difference(const Settings *a, const Settings *b);

// NaN if the value is a word, such as `auto`.
double settings_number(const Settings *settings, SettingKey key);
void settings_set_number(Settings *settings, SettingKey key, double number);
const Optimizer *settings_optimizer(const Settings *settings);
const Precision *settings_precision(const Settings *settings);

ProblemOptions settings_problem_options(const Settings *settings);

// Whether this is the problem that the settings make of the task.
bool settings_fit_problem(const Settings *settings, const Task *task, const Problem *known);

// The problem that the settings make of a task, with the reference that a run needs: `known` again,
// if it is that problem already.
Problem *settings_problem(const Settings *settings, const Task *task, Problem *known,
                          const Job *job, GError **error);
