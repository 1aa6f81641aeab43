// `run`, `step` and `pause`.
#include "shell/report/standing.h"
#include "shell/session/racers.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

#include <math.h>

enum { DEFAULT_STEPS = 1000000 };

// On the screen a slice leaves a part of each frame for making the scene.
static const double SLICE_ON_SCREEN = 0.6 * FRAME_SECONDS, SLICE_OFF_SCREEN = 0.2;

typedef struct {
    const char *command;
    RunUntil until;
    uint64_t total, left;
    bool limit_is_default;
} Movement;

// True if any racer can go further.
static bool advance(Session *session, Movement *movement, uint64_t steps) {
    const Racers racers = racers_addressed(session);
    bool any_goes_on = false;
    for (Racer *racer = racers.at; racer < racers.at + racers.count; racer++) {
        racer->stopped =
            racer->stopped || run_advance(racer->run, steps, movement->until, session_job(session));
        any_goes_on |= !racer->stopped;
    }
    movement->left -= steps;
    session->path_is_ghost = false;
    return any_goes_on;
}

// Takes the steps in ever larger lots, until they are done or the time is up.
static bool advance_for(Session *session, Movement *movement, uint64_t steps, double seconds) {
    const double began = seconds_now();
    double spent = 0;
    for (uint64_t lot = 1; steps > 0 && spent < seconds && !job_cancelled(session_job(session));) {
        lot = MIN(lot, steps);
        if (!advance(session, movement, lot)) {
            return false;
        }
        steps -= lot;
        spent = seconds_now() - began;
        lot *= spent < seconds / 8 ? 2 : 1;
    }
    return true;
}

// A race has ended badly only if every racer has.
static ExitStatus ending_of(Racers racers, const Movement *movement) {
    ExitStatus ending = STATUS_DIVERGED;
    for (size_t i = 0; i < racers.count; i++) {
        const RunState state = run_status(racers.at[i].run).state;
        if (((state == RUN_STALLED || state == RUN_DEGENERATE) && movement->until == UNTIL_ENDED) ||
            (state == RUN_UNFINISHED && movement->limit_is_default)) {
            ending = STATUS_UNFINISHED;
        } else if (state != RUN_DIVERGED) {
            return STATUS_FINE;
        }
    }
    return ending;
}

static bool took_one_leap(const Racer *racer) {
    const RunStatus status = run_glance(racer->run);
    return status.state == RUN_CONVERGED && status.step == 1 && racer->design &&
           scale_is_measured(racer->problem->options.scale);
}

static void finish(Session *session, const Movement *movement) {
    const Racers racers = racers_addressed(session);
    for (size_t i = 0; i < racers.count && movement->until == UNTIL_ENDED; i++) {
        if (!racers.at[i].stopped && !run_state_is_end(run_status(racers.at[i].run).state)) {
            run_give_up(racers.at[i].run);
        }
    }
    session->ending = ending_of(racers_all(session), movement);
    // The screen shows where a step has led.
    if (!session_has_screen(session) || movement->until == UNTIL_ENDED ||
        session->ending != STATUS_FINE) {
        standing_report(session, movement->command, false);
    }
    if (session_has_screen(session) && racers.count == 1 && took_one_leap(racers.at)) {
        session_note(
            session,
            "Scaled, this cost is a round bowl, and one step is enough. To watch a longer way down, press `[` or type `scale none`.");
    }
}

static double work(Session *session, void *data, GError **error) {
    Movement *movement = data;
    if (!racers_prepare(session, error)) {
        return ACTIVITY_OVER;
    }
    // A typed command may have started the runs again.
    if (racers_furthest_step(racers_addressed(session)) == 0) {
        movement->left = movement->total;
    }
    const bool paced = session_is_watched(session);
    const double began = seconds_now();
    const uint64_t due = paced ? pace_take(&session->pace, began) : movement->left;
    const bool goes_on = advance_for(session, movement, MIN(due, movement->left),
                                     paced ? SLICE_ON_SCREEN : SLICE_OFF_SCREEN);
    if (job_cancelled(session_job(session))) {
        return 0;
    }
    if (!goes_on || movement->left == 0) {
        finish(session, movement);
        return ACTIVITY_OVER;
    }
    if (!paced) {
        const double share = 1 - (double)movement->left / (double)movement->total;
        job_progress(session_job(session), movement->command, share);
        return 0;
    }
    const double gap = fmax(pace_seconds_to_next(&session->pace), FRAME_SECONDS);
    return fmax(began + gap - seconds_now(), 0);
}

static void interrupt(Session *session, void *data) {
    const Movement *movement = data;
    if (!session_has_screen(session) && racers_prepare(session, NULL)) {
        standing_report(session, movement->command, false);
    }
}

static const ActivityKind MOVING = {
    .work = work,
    .interrupt = interrupt,
    .free = g_free,
    .moves = true,
};

static bool begin(Session *session, const Call *call, Movement movement, GError **error) {
    if ((call->count > 0 && !words_steps(call->words[0], &movement.total, error)) ||
        !racers_can_repeat(session, error) || !racers_prepare(session, error)) {
        return false;
    }
    const Racers racers = racers_addressed(session);
    for (size_t i = 0; i < racers.count; i++) {
        racers.at[i].stopped = false;
    }
    movement.left = movement.total;
    pace_begin(&session->pace, seconds_now());
    activity_begin(session, &MOVING, g_memdup2(&movement, sizeof movement));
    return true;
}

static bool handle_run(Session *session, const Call *call, GError **error) {
    const Script *script = session_script(session);
    if (call->count == 0 && script_is_spent(script) && !script->racer) {
        activity_pause(session);
        if (activity_resume(session)) {
            return true;
        }
    }
    const Movement movement = {"run", UNTIL_ENDED, DEFAULT_STEPS, 0, call->count == 0};
    return begin(session, call, movement, error);
}

static bool handle_step(Session *session, const Call *call, GError **error) {
    return begin(session, call, (Movement){"step", UNTIL_DIVERGED, 1, 0, false}, error);
}

static bool handle_pause(Session *session, const Call *call, GError **error) {
    if (call->count > 0 && !g_str_equal(call->words[0], "toggle")) {
        return fail_usage(&command_pause, error);
    }
    if (call->count == 0 || activity_is_moving(session)) {
        activity_pause(session);
        return true;
    }
    if (racers_should_restart(session)) {
        racers_reset(session);
    }
    return command_execute(session, "run", error);
}

const Command command_run = {
    .name = "run",
    .usage = "[N]",
    .summary = "Step until the run ends",
    .help = "Steps until the run has converged, stalled or diverged, but at most N times "
            "(1,000,000). On the screen it moves at `speed`, and the prompt stays live.",
    .most = 1,
    .per_racer = true,
    .handle = handle_run,
};

const Command command_step = {
    .name = "step",
    .usage = "[N]",
    .summary = "Take exactly N steps",
    .help =
        "Takes exactly N steps (1). Only divergence stops it early, or on the screen a `pause`, `step` or `run` that is typed meanwhile.",
    .most = 1,
    .per_racer = true,
    .handle = handle_step,
};

const Command command_pause = {
    .name = "pause",
    .usage = "[toggle]",
    .summary = "Hold the run",
    .help = "Holds the run, and any script that is waiting for it; `run` goes on. With `toggle` a "
            "run that is held goes on, and one that has ended starts again.",
    .most = 1,
    .only_holds = true,
    .handle = handle_pause,
};
