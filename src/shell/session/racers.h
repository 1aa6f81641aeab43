// A session's runs: one, or several in a race. They are made when they are first needed.
// Private to src/shell.
#pragma once

#include "shell/session/state.h"

typedef struct {
    Racer *at;
    size_t count;
} Racers;

// The settings that a Problem is made from.
static const SettingMask PROBLEM_KEYS = SETTING_BIT(SETTING_SCALE) | SETTING_BIT(SETTING_REDUCE) |
                                        SETTING_BIT(SETTING_HOLDOUT) | SETTING_BIT(SETTING_L1) |
                                        SETTING_BIT(SETTING_L2) | SETTING_BIT(SETTING_SEED);

// All of them, and those that the command at work addresses.
Racers racers_all(Session *session);
Racers racers_addressed(Session *session);

// Those of its run, if it has one.
const Settings *racer_settings(const Racer *racer);

// Makes every run that is missing. Fails if there is nothing to minimise.
bool racers_prepare(Session *session, GError **error);

// The usual start depends on `scale`, so racers that differ in it all take that of the first,
// which must have its problem. NULL if they do not differ.
double *racers_shared_start(Racers racers);

// Of racers that have runs, the one nearest its optimum.
Racer *racers_leader(Racers racers);
uint64_t racers_furthest_step(Racers racers);

// The run that a command about one run means: the addressed racers' leader, made if need be.
Run *session_run(Session *session, GError **error);
// The same, but it fails if the run has diverged, for commands that pass its coefficients on.
Run *session_sound_run(Session *session, GError **error);

// Says whose run that is if there was a choice, and says so if it has not moved yet.
void racers_note_source(Session *session);

// The coefficients to export or predict with: the run's or, if it has not moved since `solve`,
// the solution. racers_note_fit says which. Free them with g_free.
double *session_fitted_coefficients(Session *session, const Run *run);
void racers_note_fit(Session *session);

// Says that a file was written, and if the run has not ended, at which step.
void racers_confirm_written(Session *session, const char *path);

// In the user's units. Free them with g_free.
double *run_coefficients(const Run *run);

// Fails for a run that a stream made, which has no rows to go over again.
bool racers_can_repeat(Session *session, GError **error);

bool racers_have_ended(Session *session);

// The optimizer, and what sets this racer apart: "gd scale=none". It reads only settings.
char *racer_label(Session *session, const Racer *racer);

// Makes the racer's problem agree with its settings. It shares that of any of `others` that can.
bool racer_prepare_problem(Session *session, Racer *racer, Racers others, GError **error);

// With new references, and no run or name.
Racer racer_copy(const Racer *racer);
void racer_clear(Racer *racer);

// Takes the loss and the problem from the run, after it was rewound.
void racer_follow_run(Racer *racer);

void racers_leave_ghosts(Session *session);

// Returns every run to the start, and leaves its path as a ghost.
void racers_reset(Session *session);

void racers_end_race(Session *session);

// True if the command at work was typed on the screen after the run had ended. It should then
// start the run again, by setting its script's `then_run`.
bool racers_should_restart(Session *session);
