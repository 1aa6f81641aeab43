// One descent. The caller owns the loop, and how it divides the steps never changes a number.
#pragma once

#include "run/history.h"
#include "run/settings.h"

typedef struct Run Run;

typedef enum {
    RUN_READY,
    RUN_RUNNING,
    RUN_PAUSED,
    RUN_CONVERGED,
    RUN_STALLED,
    RUN_UNFINISHED,
    RUN_DIVERGED,
    RUN_DEGENERATE, // the data does not fix the fit that it is heading for
} RunState;

const char *run_state_name(RunState state);

static inline bool run_state_is_end(RunState state) {
    return state != RUN_READY && state != RUN_RUNNING && state != RUN_PAUSED;
}

static inline bool run_state_is_bad_end(RunState state) {
    return run_state_is_end(state) && state != RUN_CONVERGED;
}

// `start` holds coefficients, or is NULL for the problem's own start.
Run *run_new(Problem *problem, const Settings *settings, const double *start);
// The same numbers with no history, and no way back.
Run *run_new_unrecorded(Problem *problem, const Settings *settings, const double *start);
// A run that goes on from the same point by itself, also with no history, and that knows only
// the last change.
Run *run_twin(const Run *run);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

Problem *run_problem(const Run *run);
const Settings *run_settings(const Run *run);
uint64_t run_step(const Run *run);
const double *run_theta(const Run *run);
double run_rate(const Run *run);      // for the next step; NaN for an optimizer with none
double run_full_rate(const Run *run); // the same once any warm-up is over

typedef enum { UNTIL_ENDED, UNTIL_DIVERGED } RunUntil;

// Takes up to `steps` steps, fewer if the job is cancelled. True if the run stopped by itself.
bool run_advance(Run *run, uint64_t steps, RunUntil until, const Job *job);

// Says that a `run` has used up its steps. Unless its last step brought it to an end, it stands as
// unfinished until it moves again.
void run_give_up(Run *run);

// Applies a live change. `touched` holds the keys that the user set, even to the same value, and
// `problem` is settings_problem of the new settings. At step 0 the run just begins anew.
void run_change(Run *run, Problem *problem, const Settings *settings, SettingMask touched);

typedef struct {
    RunState state; // never RUN_RUNNING, which only the caller knows
    uint64_t step;
    double epoch, rate, loss, best, excess, holdout_loss, tolerance; // NaN where there is none
    double target;                // the excess that target_step counts to
    double stable_rate;           // the rate above which it diverges; NaN where theory gives none
    size_t batch_low, batch_high; // rows a step
    // Since when the excess has stayed at or under the target; NaN if it is above it.
    double target_step, target_epoch;
    uint64_t overflows, vanished_updates; // under a narrow `precision`
} RunStatus;

#define RUN_TARGET 1e-3

// NaN while it has no best to measure by.
double run_excess_at(const Run *run, double loss);
double run_loss_at_excess(const Run *run, double excess);
// Gives a run at step 0 a loss as its target, and has it take the loss every `steps` steps.
void run_aim(Run *run, double loss, uint64_t steps);

// Takes the loss afresh if the last step did not, which can cost a pass over the rows.
RunStatus run_status(Run *run);
// The same with the last loss that was taken, so it never costs a pass over the rows.
RunStatus run_glance(Run *run);

// Its last sample may be a little behind the run.
const History *run_history(const Run *run);

// The settings in force from some step on.
typedef struct {
    uint64_t step;
    Problem *problem;
    Settings settings;
    SettingMask touched; // with SETTING_LR whenever the rate was set, by the user or by `lr auto`
    double rate;         // the number that it was set to
    bool automatic;      // `lr auto` made this change by itself
} RunChange;

// By rising step. The first is the beginning, at step 0. Setting each one's `touched` keys at its
// step, with `rate` for lr, gives the same numbers again.
size_t run_change_count(const Run *run);
const RunChange *run_change_at(const Run *run, size_t index);

// The coefficients given to run_new, or NULL.
const double *run_start(const Run *run);

// Returns to exactly the state that an earlier step had, with the settings then in force.
// If it is cancelled, the run is as it was.
bool run_rewind(Run *run, uint64_t step, const Job *job, GError **error);

// Rewinds to the moment before the change that followed the first `kept`, if there was one.
void run_undo_changes(Run *run, size_t kept);

// The step with the lowest loss since the last change: where to return to after a divergence.
uint64_t run_last_good_step(const Run *run);

// Plays the run again beside itself, and calls `visit` at step 0 and after every step up to the
// present one. `visit` returns false, with an error, to stop.
typedef bool RunVisitor(Run *replay, void *data, GError **error);
bool run_replay(const Run *run, RunVisitor *visit, void *data, const Job *job, GError **error);
