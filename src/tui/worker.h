// The thread that owns the session, and the mail between it and the screen. Private to src/tui.
#pragma once

#include "shell/session/session.h"

typedef struct {
    Channel channel;
    char *text;
} Message;

// What has happened since the last look, and how things stand.
typedef struct {
    GArray *messages;  // of Message, or NULL
    Scene *scene;      // or NULL
    char activity[64]; // of a long job; empty if there is none
    int percent;
    bool answered; // every submitted line has been dealt with
    bool waiting;  // a script waits for Enter
    bool quit;
} Mail;

typedef struct Worker Worker;

// It calls wakeup_send whenever there is mail.
Worker *worker_start(const Opening *opening);

// Lets submitted lines finish for a moment, cancels the rest, and returns the exit status.
int worker_stop(Worker *worker);

void worker_submit(Worker *worker, const char *line);

// Stops the work in hand and drops the lines that wait behind it.
void worker_cancel(Worker *worker);

// The caller takes over the messages and the scene.
Mail worker_take_mail(Worker *worker);
