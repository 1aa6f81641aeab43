#include "base/number.h"
#include "shell/report/standing.h"
#include "shell/session/change.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

#include <math.h>
#include <string.h>

// N or N%, of a run that is at `step`.
static bool read_distance(const char *word, uint64_t step, uint64_t *distance, GError **error) {
    if (!g_str_has_suffix(word, "%")) {
        return words_steps(word, distance, error);
    }
    g_autofree char *digits = g_strndup(word, strlen(word) - 1);
    double percent = 0;
    if (!number_parse(digits, &percent) || percent < 0 || percent > 100) {
        return fail(error, "'%s' is not a share from 0%% to 100%%", word);
    }
    *distance = (uint64_t)ceil((double)step * percent / 100);
    return true;
}

// In a race, all return to before the first divergence.
static uint64_t last_good_step(Racers racers) {
    uint64_t step = UINT64_MAX;
    for (size_t i = 0; i < racers.count; i++) {
        if (run_status(racers.at[i].run).state == RUN_DIVERGED) {
            step = MIN(step, run_last_good_step(racers.at[i].run));
        }
    }
    return step < UINT64_MAX ? step : run_last_good_step(racers_leader(racers)->run);
}

static bool rewind_to(Session *session, uint64_t step, GError **error) {
    const Racers racers = racers_addressed(session);
    // Once one racer has moved the others must follow, so only the first can be interrupted.
    const Job *job = session_job(session);
    for (Racer *racer = racers.at; racer < racers.at + racers.count; racer++) {
        if (run_step(racer->run) > step) {
            racers_leave_ghosts(session);
            if (!run_rewind(racer->run, step, job, error)) {
                return false;
            }
            racer_follow_run(racer);
            job = NULL;
        }
    }
    return true;
}

static bool has_loss(const Racer *racer, const Racer *other) {
    return g_str_equal(racer->loss->text, other->loss->text);
}

// One that has come this far, and has no loss or penalty of its own; or NULL.
static const Racer *racer_on_shared_cost(const Session *session, uint64_t step) {
    for (const Racer *racer = session->racers; racer < session->racers + session->racer_count;
         racer++) {
        if (run_step(racer->run) == step && has_loss(racer, &session->solo) &&
            !(settings_difference(&racer->settings, &session->solo.settings) & PROBLEM_KEYS)) {
            return racer;
        }
    }
    return NULL;
}

// The KEY=VALUE words that take a racer from the cost `before` to that `after`.
static char **words_to_follow(const Racer *racer, const Racer *before, const Racer *after) {
    const SettingMask keys = PROBLEM_KEYS &
                             settings_difference(&before->settings, &after->settings) &
                             ~settings_difference(&before->settings, &racer->settings);
    g_autoptr(GString) text = g_string_new(NULL);
    settings_append(text, &after->settings, keys);
    g_strdelimit(text->str, " ", '\n');
    if (has_loss(racer, before) && !has_loss(racer, after)) {
        g_string_append_printf(text, "\nloss=%s", after->loss->text);
    }
    return g_strsplit(text->str + (text->len > 0), "\n", -1);
}

// A racer that had ended early took a change of the whole race's cost at an earlier step of its
// own, which the rewind has not passed. It must follow, or the standings would mean nothing.
static bool keep_to_one_cost(Session *session, const Racer *after, GError **error) {
    Racer shared = racer_copy(&session->solo);
    g_auto(GStrv) for_all = words_to_follow(&shared, &shared, after);
    bool followed = !*for_all || change_entrant(session, &session->solo, for_all, error);
    for (size_t i = 0; followed && i < session->racer_count; i++) {
        g_auto(GStrv) words = words_to_follow(&session->racers[i], &shared, after);
        session_script(session)->racer = i + 1;
        followed = !*words || change_apply(session, words, error);
    }
    session_script(session)->racer = 0;
    racer_clear(&shared);
    return followed;
}

static bool handle(Session *session, const Call *call, GError **error) {
    if (!racers_can_repeat(session, error) || !racers_prepare(session, error)) {
        return false;
    }
    const Racers racers = racers_addressed(session);
    const uint64_t furthest = racers_furthest_step(racers);
    const char *word = call->count > 0 ? call->words[0] : "1";
    uint64_t distance = 0;
    if (g_str_equal(word, "good")) {
        distance = furthest - last_good_step(racers);
    } else if (!read_distance(word, furthest, &distance, error)) {
        return false;
    }
    const Racer *guide = racers.count > 1 ? racer_on_shared_cost(session, furthest) : NULL;
    if (!rewind_to(session, furthest - MIN(distance, furthest), error) ||
        (guide && !keep_to_one_cost(session, guide, error))) {
        return false;
    }
    activity_pause(session);
    pace_slow_down(&session->pace);
    if (distance > 0) {
        session->ending = STATUS_FINE;
    }
    if (!session_has_screen(session)) {
        standing_report(session, "back", false);
    }
    return true;
}

static void complete(Typing *typing) {
    offer(typing, "good");
}

const Command command_back = {
    .name = "back",
    .usage = "[N | N% | good]",
    .summary = "Rewind",
    .help = "Rewinds N steps (1), or a share of the run, exactly: the optimizer's memory, the "
            "random batches and the settings are as they were then. `good` returns to the lowest "
            "loss since the last change, which is before a divergence. The abandoned path stays "
            "faintly on the screen.",
    .most = 1,
    .per_racer = true,
    .handle = handle,
    .complete = complete,
};
