// The state behind the prompt, and the work that commands ask of it. One thread owns a session.
//
// Nothing here blocks on a clock: a front end submits lines and calls session_work when it is due.
#pragma once

#include "plot/scene/scene.h"

typedef enum { CHANNEL_RESULT, CHANNEL_NOTE, CHANNEL_ERROR, CHANNEL_SAY } Channel;

typedef struct {
    // Text that is safe for a terminal, perhaps of several lines, with no last newline.
    void (*print)(void *owner, Channel channel, const char *text);
    // Takes over a new scene, at most about 60 times a second. NULL without a screen, and then
    // runs go at full speed and `wait` returns at once.
    void (*show)(void *owner, Scene *scene);
    void *owner;
    Job *job; // cancels the command at work; the session clears it again
    bool json, keep_going;
    bool interactive; // someone is at a prompt, so an error or a script's end does not finish it
} Frontend;

typedef struct Session Session;

Session *session_new(const Frontend *frontend);
void session_free(Session *session);

// What the command line asks for; any may be NULL. With none, an interactive session opens the
// demo.
typedef struct {
    const char *data_path, *script_path, *commands;
} Opening;

void session_open(Session *session, const Opening *opening);

// Queues a line from the prompt or a key. It goes ahead of any script that is playing.
// An empty line ends a `wait`.
void session_submit(Session *session, const char *line);

// Does one command, or one frame's steps. Returns the seconds until it should be called again:
// 0 for at once, INFINITY for not until a line is submitted or the job is cancelled.
// A cancelled job pauses the run and drops any script that is playing.
double session_work(Session *session);

// What the panels would show now, for a front end that has no screen.
Scene *session_scene(Session *session);

// True while an empty line would end a `wait`.
bool session_is_waiting(const Session *session);

bool session_has_quit(const Session *session);
int session_exit_status(const Session *session);
