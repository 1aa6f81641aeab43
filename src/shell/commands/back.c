#include "base/number.h"
#include "shell/report/standing.h"
#include "shell/session/race_clock.h"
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
    const uint64_t step = furthest - MIN(distance, furthest);
    if (!rewind_to(session, step, error)) {
        return false;
    }
    if (!session_script(session)->racer) {
        race_clock_rewind(session, step);
    }
    if (!racers_prepare(session, error)) {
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
