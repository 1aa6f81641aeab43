#include "shell/session/change.h"

#include "base/number.h"
#include "optim/schedule.h"
#include "run/online.h"
#include "shell/session/race_clock.h"
#include "shell/session/task.h"
#include "shell/syntax/words.h"

#include <math.h>
#include <string.h>

// What a change makes of each racer, worked out in full before any of it takes effect.
typedef struct {
    Racers old;
    Racer new[MOST_RUNS + 1]; // and last, in a race, the solo racer
    size_t count;
    SettingMask touched;
    Settings paced; // for its `speed`
    bool new_loss, restart;
} Change;

static void change_clear(Change *change) {
    for (size_t i = 0; i < change->count; i++) {
        racer_clear(&change->new[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Change, change_clear)

static bool is_relative(const char *value) {
    return *value == '*' || *value == '/';
}

// The rate as the user or `lr auto` last set it, before any decay.
static double rate_as_set(const Run *run) {
    size_t index = run_change_count(run) - 1;
    while (index > 0 && (run_change_at(run, index)->automatic ||
                         !(run_change_at(run, index)->touched & SETTING_BIT(SETTING_LR)))) {
        index--;
    }
    return run_change_at(run, index)->rate;
}

// What `*2` doubles.
static double number_in_force(Run *run, SettingKey key, bool restart) {
    if (!run) {
        return NAN;
    }
    if (key == SETTING_LR) {
        return restart ? rate_as_set(run) : run_full_rate(run);
    }
    if (!isnan(settings_number(run_settings(run), key))) {
        return NAN;
    }
    const RunStatus status = run_status(run);
    return key == SETTING_TOL     ? status.tolerance
           : key == SETTING_BATCH ? (double)status.batch_low
                                  : NAN;
}

static const char *optimizer_meant(const Settings *settings, const char *word) {
    const bool next = g_str_equal(word, "next");
    if (!next && !g_str_equal(word, "previous")) {
        return word;
    }
    size_t count = 1;
    while (optimizers[count].name) {
        count++;
    }
    const size_t index = (size_t)(settings_optimizer(settings) - optimizers);
    return optimizers[(index + (next ? 1 : count - 1)) % count].name;
}

static bool stage_setting(Session *session, Change *change, SettingKey key, const char *value,
                          GError **error) {
    if (key == SETTING_SPEED) {
        return settings_set(&change->paced, key, value, pace_speed(&session->pace), error);
    }
    change->touched |= SETTING_BIT(key);
    for (size_t i = 0; i < change->count; i++) {
        Settings *settings = &change->new[i].next_settings;
        const bool has_run = i < change->old.count && is_relative(value);
        const double current =
            has_run ? number_in_force(change->old.at[i].run, key, change->restart) : NAN;
        const char *text = key == SETTING_OPTIMIZER ? optimizer_meant(settings, value) : value;
        // In a race, what has no rate or no number to scale is passed over.
        if (change->count > 1 && is_relative(value) && isnan(current) &&
            isnan(settings_number(settings, key))) {
            continue;
        }
        if (!settings_set(settings, key, text, current, error)) {
            return false;
        }
    }
    return true;
}

static bool stage_loss(Session *session, Change *change, const char *text, GError **error) {
    g_autoptr(Loss) loss = loss_new(text, model_clauses(session->model), error);
    if (!loss) {
        return false;
    }
    if (session->surface) {
        return fail(error, "a surface is its own cost; `load` data to choose a loss");
    }
    if (!racers_can_repeat(session, error)) {
        return false;
    }
    // Without a design so far, the model may be what is still to come.
    g_autoptr(Design) design = NULL;
    if (change->new[0].design && session->table) {
        design = design_new(session->model, session->table, loss_needs(loss), session_job(session),
                            error);
        if (!design) {
            return false;
        }
    }
    for (size_t i = 0; i < change->count; i++) {
        const Racer racer = {
            .next_settings = change->new[i].next_settings, .loss = loss, .design = design};
        racer_clear(&change->new[i]);
        change->new[i] = racer_copy(&racer);
    }
    change->new_loss = true;
    return true;
}

static bool check_decays(const Change *change, GError **error) {
    for (size_t i = 0; i < change->count; i++) {
        const Settings *settings = &change->new[i].next_settings;
        if (settings->values[SETTING_SCHEDULE].word == SCHEDULE_step &&
            settings_number(settings, SETTING_DECAY) > 1) {
            return fail(
                error,
                "under `schedule step` the decay is the share of the rate that is lost, from 0 to 1");
        }
    }
    return true;
}

static bool stage_assignments(Session *session, Change *change, char *const *assignments,
                              GError **error) {
    for (; *assignments; assignments++) {
        const char *value = NULL;
        g_autofree char *name = words_key(*assignments, &value);
        SettingKey key = 0;
        if (!name) {
            return fail(error, "'%s' is not KEY=VALUE, as in lr=0.1", *assignments);
        }
        const bool staged = g_str_equal(name, "loss")
                                ? stage_loss(session, change, value, error)
                                : setting_find(name, &key, error) &&
                                      stage_setting(session, change, key, value, error);
        if (!staged) {
            return false;
        }
    }
    return check_decays(change, error);
}

// A loss that uses a column takes it out of `.`, and so can change the model.
static bool changes_coefficients(const Change *change) {
    const Design *old = change->old.at->design, *new = change->new->design;
    return old && new &&
           !g_strv_equal((const char *const *)old->names, (const char *const *)new->names);
}

static bool stage_problems(Session *session, Change *change, GError **error) {
    for (size_t i = 0; i < change->old.count; i++) {
        if (change->old.at[i].run && run_is_online(change->old.at[i].run) &&
            !online_accepts(&change->new[i].next_settings, error)) {
            return false;
        }
        // To a run, another's problem is a change, so racers share only what they shared before.
        size_t twin = 0;
        while (change->old.at[twin].problem != change->old.at[i].problem) {
            twin++;
        }
        const Racers others = {&change->new[twin], twin < i};
        if (change->old.at[i].run &&
            !racer_prepare_problem(session, &change->new[i], others, error)) {
            return false;
        }
    }
    return true;
}

static void carry_out(Session *session, Change *change) {
    for (size_t i = 0; i < change->count; i++) {
        Racer *old = i < change->old.count ? &change->old.at[i] : &session->solo;
        const Racer replaced = *old;
        *old = change->new[i];
        change->new[i] = replaced;
        old->run = g_steal_pointer(&change->new[i].run);
        if (old->run) {
            run_change(old->run, old->problem, &old->next_settings, change->touched);
        }
    }
    pace_slow_down(&session->pace);
}

// A relative value may scale a number that only a run knows.
static bool needs_runs(const Session *session, char *const *assignments) {
    for (; *assignments; assignments++) {
        const char *value = strchr(*assignments, '=');
        if (value && is_relative(value + 1)) {
            return session->surface || session->solo.design;
        }
    }
    return false;
}

// Its runs are then made again, since a change may move the start that they share.
static bool race_is_at_start(Session *session) {
    return session->racer_count > 0 && racers_furthest_step(racers_all(session)) == 0;
}

bool change_apply(Session *session, char *const *assignments, GError **error) {
    if (needs_runs(session, assignments) && !racers_prepare(session, error)) {
        return false;
    }
    const bool for_one = session_script(session)->racer > 0;
    g_auto(Change) change = {
        .old = racers_addressed(session),
        .paced = change_settings(session),
        .restart = racers_should_restart(session),
    };
    for (; change.count < change.old.count; change.count++) {
        change.new[change.count] = racer_copy(&change.old.at[change.count]);
    }
    if (session->racer_count && !for_one) {
        change.new[change.count++] = racer_copy(&session->solo);
    }
    if (!stage_assignments(session, &change, assignments, error)) {
        return false;
    }
    if (for_one && changes_coefficients(&change)) {
        return fail(error, "under this loss the model has other terms; name them with `model`");
    }
    if (change.touched || change.new_loss) {
        if (!stage_problems(session, &change, error)) {
            return false;
        }
        if (changes_coefficients(&change)) {
            task_forget_runs(session);
        } else if (change.restart || race_is_at_start(session)) {
            racers_reset(session);
        }
        session_script(session)->then_run |= change.restart;
        race_clock_record(session);
        carry_out(session, &change);
    }
    session->pace.speed = change.paced.values[SETTING_SPEED];
    return true;
}

bool change_entrant(Session *session, Racer *entrant, char *const *assignments, GError **error) {
    g_auto(Change) change = {
        .old = {entrant, 1},
        .new = {racer_copy(entrant)},
        .count = 1,
        .paced = settings_default(),
    };
    if (!stage_assignments(session, &change, assignments, error)) {
        return false;
    }
    if (changes_coefficients(&change)) {
        return fail(error, "under this loss the model has other terms; name them with `model`");
    }
    carry_out(session, &change);
    return true;
}

Settings change_settings(Session *session) {
    Settings settings = *racer_settings(racers_addressed(session).at);
    settings.values[SETTING_SPEED] = session->pace.speed;
    return settings;
}

char *change_describe(Session *session, SettingKey key) {
    const Settings settings = change_settings(session);
    const Run *run = racers_addressed(session).at->run;
    const double number = settings_number(&settings, key);
    g_autofree char *exact = settings_text(&settings, key);
    const NumberText brief = number_brief(number, 6);
    const char *value = isnan(number) || setting_table[key].whole ? exact : brief.text;
    if (key == SETTING_LR && run && isfinite(run_rate(run)) && run_rate(run) != number) {
        return g_strdup_printf("%s (now %s)", value, number_brief(run_rate(run), 4).text);
    }
    return g_strdup(value);
}
