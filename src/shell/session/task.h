// What a session minimises: its table and model, or a surface. Private to src/shell.
#pragma once

#include "shell/session/state.h"

// Says why not, if a racer has nothing to minimise.
bool task_is_ready(Session *session, Racer *racer, GError **error);

// Makes these the task, with new references, and begins again. Any may be NULL. `design` is what
// the model makes of the table under the session's loss, which all racers then share.
void task_replace(Session *session, Table *table, Model *model, Design *design, Surface *surface);

// Before a typed command replaces the task: drops any script that was playing with the old one.
// If the old run was under way or had ended, the new one will begin by itself.
void task_change_subject(Session *session);

// Forgets the runs, the start, the ghosts and all else that belongs to one set of coefficients.
void task_forget_runs(Session *session);

// Makes an online run the session's run, and takes it over. It ends any other stream or race.
void task_adopt_online(Session *session, Run *run);

// Forgets the data, the model, the loss, the race and the settings. The view and `speed` stay.
void task_forget_all(Session *session);

// Puts the user's choices aside and begins from the defaults, for the demo or a lesson.
void task_begin_lesson(Session *session);

// The choices for a new task. If a lesson has put the user's aside, and the command at work is not
// the lesson's, they are the user's. The session keeps the references.
Choices task_choices(const Session *session);

// Makes those choices the session's again, and drops the lesson's data.
void task_end_lesson(Session *session);

void choices_free(Choices *choices);

// Sets the options of `load` from KEY=VALUE words. If they have `labels`, by= and group= pass.
bool task_table_options(TableOptions *options, char *const *words, GError **error);

// Reads a table as `load` does. `options` are KEY=VALUE.
Table *task_read_table(Session *session, const char *path, char *const *options, GError **error);

// Sixteen digits that depend on the table's names and cells, and not on how the file spells them.
char *table_checksum(const Table *table);
