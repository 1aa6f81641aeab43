#include "run/settings.h"

#include "base/number.h"
#include "base/text.h"
#include "optim/optimizer_list.h"
#include "optim/schedule.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define OPTIMIZER_WORD(name, ...) " " #name
#define SCHEDULE_WORD(name) #name " "
#define ABOVE_ZERO .range = "a number above 0", .low = 1e-300, .high = DBL_MAX, .logarithmic = true
#define ZERO_OR_MORE .range = "a number from 0 up", .high = DBL_MAX, .logarithmic = true
#define BELOW_ONE .range = "a number from 0 to below 1", .high = 1 - DBL_EPSILON / 2
#define WHOLE_FROM(least)                                                                          \
    .range = "a whole number from " #least " up", .low = (least), .high = 0x1p53, .whole = true,   \
    .logarithmic = true

// clang-format off
const Setting setting_table[SETTING_COUNT] = {
    [SETTING_OPTIMIZER] = {"optimizer", "momentum", "the update rule",
                           .words = EACH_OPTIMIZER(OPTIMIZER_WORD) EACH_METHOD(OPTIMIZER_WORD)},
    [SETTING_LR] = {"lr", "auto",
                    "learning rate; auto derives one, and lowers it when a run only bounces",
                    "auto", ABOVE_ZERO},
    [SETTING_DECAY] = {"decay", "0", "how fast the schedule lowers the rate", NULL, ZERO_OR_MORE},
    [SETTING_SCHEDULE] = {"schedule", "inverse",
                          "rate at time t: inverse lr/(1+decay·t), exp lr·e^(−decay·t), "
                          "sqrt lr/√(1+decay·t), step lr·(1−decay)^⌊t/every⌋, cosine to 0 over "
                          "period, plateau halved after patience steps with no new low",
                          .words = EACH_SCHEDULE(SCHEDULE_WORD) "plateau"},
    [SETTING_DECAY_PER] = {"decay_per", "step", "whether t counts steps or whole epochs",
                           .words = "step epoch"},
    [SETTING_EVERY] = {"every", "100", "time between drops of the step schedule", NULL,
                       WHOLE_FROM(1)},
    [SETTING_PERIOD] = {"period", "1000", "time that the cosine schedule takes to reach 0", NULL,
                        WHOLE_FROM(1)},
    [SETTING_PATIENCE] = {"patience", "100", "steps between the plateau schedule's looks at the loss",
                          NULL, WHOLE_FROM(1)},
    [SETTING_WARMUP] = {"warmup", "0", "steps over which the rate rises evenly to its full value",
                        NULL, WHOLE_FROM(0)},
    [SETTING_MOMENTUM] = {"momentum", "0.9", "γ, the share of the velocity that is kept", NULL,
                          BELOW_ONE},
    [SETTING_RHO] = {"rho", "0.9", "ρ, the share of the mean squared gradient that is kept", NULL,
                     BELOW_ONE},
    [SETTING_BETA1] = {"beta1", "0.9", "β₁, the share of Adam's mean gradient that is kept", NULL,
                       BELOW_ONE},
    [SETTING_BETA2] = {"beta2", "0.999",
                       "β₂, the share of Adam's mean squared gradient that is kept", NULL, BELOW_ONE},
    [SETTING_EPS] = {"eps", "1e-8", "ε, which keeps a division finite", NULL, ABOVE_ZERO},
    [SETTING_WEIGHT_DECAY] = {"weight_decay", "0.01", "λ, by which adamw shrinks θ", NULL,
                              ZERO_OR_MORE},
    [SETTING_DAMPING] = {"damping", "auto",
                         "λ, by which newton holds back its steps; auto adapts it, and 0 is the "
                         "textbook's method", "auto", ZERO_OR_MORE},
    [SETTING_AVERAGE_FROM] = {"average_from", "0", "the step after which asgd averages", NULL,
                              WHOLE_FROM(0)},
    [SETTING_BATCH] = {"batch", "auto",
                       "rows a step; MIN..MAX draws a size afresh each step; auto is full, but 1 "
                       "for sgd and asgd and n/10..n/3 for minibatch",
                       "auto full", .range = "a whole number from 1 up, or MIN..MAX", .low = 1,
                       .high = 0x1p53, .whole = true, .logarithmic = true},
    [SETTING_SHUFFLE] = {"shuffle", "on", "whether each epoch takes the rows in a new order",
                         .words = "on off"},
    [SETTING_SEED] = {"seed", "1", "decides the shuffles, the batch sizes and the hold-out", NULL,
                      WHOLE_FROM(0)},
    [SETTING_SCALE] = {"scale", "standard",
                       "the optimizer's coordinates, which never change the answer; a number "
                       "divides each input column",
                       "standard range whiten none", .range = "a number from 1e-30 to 1e30",
                       .low = 1e-30, .high = 1e30, .logarithmic = true},
    [SETTING_REDUCE] = {"reduce", "mean", "whether J is the mean or the sum of the rows' costs",
                        .words = "mean sum"},
    [SETTING_HOLDOUT] = {"holdout", "0", "share of the rows kept out of training, and scored beside it",
                         NULL, BELOW_ONE},
    [SETTING_L2] = {"l2", "0", "penalty ½·l2·Σw² on the coefficients of standardised terms", NULL,
                    ZERO_OR_MORE},
    [SETTING_L1] = {"l1", "0", "penalty l1·Σ|w| on the coefficients of standardised terms", NULL,
                    ZERO_OR_MORE},
    [SETTING_CLIP] = {"clip", "0", "the greatest length of a gradient; 0 for any", NULL,
                      ZERO_OR_MORE},
    [SETTING_TOL] = {"tol", "auto",
                     "the excess at which a run has converged; auto is 1e-10, or 1e-4 for a noisy "
                     "or non-smooth run", "auto", ZERO_OR_MORE},
    [SETTING_PRECISION] = {"precision", "f64", "the format that stored values are rounded to",
                           .words = "f64 f32 f16 bf16 q16.16 q8.8"},
    [SETTING_SPEED] = {"speed", "auto", "steps a second on the screen; it never changes a number",
                       "auto", ABOVE_ZERO},
};
// clang-format on

bool setting_find(const char *name, SettingKey *key, GError **error) {
    const char *names[SETTING_COUNT + 1] = {0};
    for (int i = 0; i < SETTING_COUNT; i++) {
        names[i] = setting_table[i].name;
        if (g_ascii_strcasecmp(names[i], name) == 0) {
            *key = (SettingKey)i;
            return true;
        }
    }
    return fail_unknown(error, "setting", name, names);
}

char **setting_words(SettingKey key) {
    const char *words = setting_table[key].words ? setting_table[key].words : "";
    return g_strsplit(words + strspn(words, " "), " ", -1);
}

Settings settings_default(void) {
    Settings settings = {0};
    for (int i = 0; i < SETTING_COUNT; i++) {
        settings_set(&settings, (SettingKey)i, setting_table[i].initial, NAN, NULL);
    }
    return settings;
}

static bool is_in_range(const Setting *setting, double number) {
    return number >= setting->low && number <= setting->high &&
           (!setting->whole || number == floor(number));
}

static bool fail_range(const Setting *setting, const char *text, GError **error) {
    g_auto(GStrv) words = setting_words((SettingKey)(setting - setting_table));
    g_autofree char *choices = g_strjoinv(", ", words);
    return fail(error, "%s must be %s%s%s, not '%s'", setting->name, choices,
                words[0] ? " or " : "", setting->range, text);
}

static bool parse_relative(const Setting *setting, const char *text, double current,
                           SettingValue *value, GError **error) {
    double factor = 0;
    if (!number_parse(text + 1, &factor) || factor <= 0) {
        return fail(error, "write a change of %s as *2 or /2, not '%s'", setting->name, text);
    }
    if (isnan(current)) {
        return fail(error, "%s has no number now for '%s' to change; give it one", setting->name,
                    text);
    }
    const double changed = text[0] == '*' ? current * factor : current / factor;
    // Fifteen digits drop the rounding error, so that 0.1 * 3 is 0.3.
    value->number = setting->whole ? round(changed) : number_rounded(changed, 15);
    if (setting == &setting_table[SETTING_DECAY] && current == 0 &&
        (text[0] == '*') == (factor > 1)) {
        value->number = 0.001;
    }
    value->upper = value->number;
    return is_in_range(setting, value->number) ||
           fail_range(setting, number_exact(value->number).text, error);
}

static bool parse_numbers(const Setting *setting, const char *text, SettingValue *value) {
    g_auto(GStrv) ends = g_strsplit(text, "..", setting == &setting_table[SETTING_BATCH] ? 2 : 1);
    return ends[0] && number_parse(ends[0], &value->number) &&
           number_parse(ends[1] ? ends[1] : ends[0], &value->upper) &&
           is_in_range(setting, value->number) && is_in_range(setting, value->upper) &&
           value->number <= value->upper;
}

bool settings_set(Settings *settings, SettingKey key, const char *text, double current,
                  GError **error) {
    const Setting *setting = &setting_table[key];
    g_auto(GStrv) words = setting_words(key);
    for (int i = 0; words[i]; i++) {
        if (g_ascii_strcasecmp(words[i], text) == 0) {
            settings->values[key] = (SettingValue){.word = i};
            return true;
        }
    }
    if (!setting->range) {
        return fail_unknown(error, setting->name, text, (const char *const *)words);
    }
    SettingValue value = {.word = -1};
    if (text[0] == '*' || text[0] == '/') {
        current = isnan(current) ? settings_number(settings, key) : current;
        if (!parse_relative(setting, text, current, &value, error)) {
            return false;
        }
    } else if (!parse_numbers(setting, text, &value)) {
        return text_nearest(text, (const char *const *)words)
                   ? fail_unknown(error, setting->name, text, (const char *const *)words)
                   : fail_range(setting, text, error);
    }
    settings->values[key] = value;
    return true;
}

SettingMask settings_assign(Settings *settings, const char *words) {
    SettingMask touched = 0;
    g_auto(GStrv) parts = g_strsplit_set(words, " =", -1);
    for (size_t i = 0; parts[i] && parts[i + 1]; i += 2) {
        SettingKey key = SETTING_LR;
        setting_find(parts[i], &key, NULL);
        settings_set(settings, key, parts[i + 1], NAN, NULL);
        touched |= SETTING_BIT(key);
    }
    return touched;
}

SettingMask settings_change(Settings *settings, const SettingChange *change) {
    SettingMask touched = 0;
    for (size_t i = 0; i < change->count; i++) {
        settings->values[change->assignments[i].key] = change->assignments[i].value;
        touched |= SETTING_BIT(change->assignments[i].key);
    }
    return touched;
}

char *setting_change_text(const SettingChange *change) {
    Settings settings = {0};
    settings_change(&settings, change);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < change->count; i++) {
        settings_append(text, &settings, SETTING_BIT(change->assignments[i].key));
    }
    return g_strchug(g_string_free(text, FALSE));
}

char *settings_text(const Settings *settings, SettingKey key) {
    const SettingValue *value = &settings->values[key];
    if (value->word >= 0) {
        g_auto(GStrv) words = setting_words(key);
        return g_strdup(words[value->word]);
    }
    return g_strconcat(number_exact(value->number).text, value->upper > value->number ? ".." : NULL,
                       number_exact(value->upper).text, NULL);
}

void settings_append(GString *text, const Settings *settings, SettingMask keys) {
    for (SettingKey key = 0; key < SETTING_SPEED; key++) {
        if (keys & SETTING_BIT(key)) {
            g_autofree char *value = settings_text(settings, key);
            g_string_append_printf(text, " %s=%s", setting_table[key].name, value);
        }
    }
}

bool setting_values_equal(const SettingValue *a, const SettingValue *b) {
    return a->word == b->word && a->number == b->number && a->upper == b->upper;
}

SettingMask settings_difference(const Settings *a, const Settings *b) {
    SettingMask difference = 0;
    for (int key = 0; key < SETTING_COUNT; key++) {
        if (!setting_values_equal(&a->values[key], &b->values[key])) {
            difference |= SETTING_BIT(key);
        }
    }
    return difference;
}

double settings_number(const Settings *settings, SettingKey key) {
    return settings->values[key].word < 0 ? settings->values[key].number : NAN;
}

void settings_set_number(Settings *settings, SettingKey key, double number) {
    settings->values[key] = (SettingValue){-1, number, number};
}

const Optimizer *settings_optimizer(const Settings *settings) {
    return &optimizers[settings->values[SETTING_OPTIMIZER].word];
}

const Precision *settings_precision(const Settings *settings) {
    return &precisions[settings->values[SETTING_PRECISION].word];
}

ProblemOptions settings_problem_options(const Settings *settings) {
    const SettingValue *values = settings->values;
    const int scale = values[SETTING_SCALE].word;
    return (ProblemOptions){.scale = scale < 0 ? SCALE_DIVISOR : (ScaleKind)scale,
                            .divisor = values[SETTING_SCALE].number,
                            .sum = values[SETTING_REDUCE].word == REDUCE_SUM,
                            .holdout = values[SETTING_HOLDOUT].number,
                            .l1 = values[SETTING_L1].number,
                            .l2 = values[SETTING_L2].number,
                            .seed = (uint64_t)values[SETTING_SEED].number};
}

bool settings_fit_problem(const Settings *settings, const Task *task, const Problem *known) {
    if (task->surface || known->task.surface) {
        return task->surface == known->task.surface;
    }
    const ProblemOptions had = known->options, wanted = settings_problem_options(settings);
    return task->design == known->task.design &&
           strcmp(task->loss->text, known->task.loss->text) == 0 && had.scale == wanted.scale &&
           had.divisor == wanted.divisor && had.sum == wanted.sum &&
           had.holdout == wanted.holdout && had.l1 == wanted.l1 && had.l2 == wanted.l2 &&
           (had.holdout == 0 || had.seed == wanted.seed);
}

Problem *settings_problem(const Settings *settings, const Task *task, Problem *known,
                          const Job *job, GError **error) {
    const ProblemOptions options = settings_problem_options(settings);
    g_autoptr(Problem) problem = known && settings_fit_problem(settings, task, known)
                                     ? problem_ref(known)
                                     : problem_new(task, &options, job, error);
    return problem && problem_prepare_reference(problem, job, error) ? g_steal_pointer(&problem)
                                                                     : NULL;
}
