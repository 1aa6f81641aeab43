// A source of commands: a typed line, the text of -e, a file or a pipe. Private to src/shell.
#pragma once

#include "shell/session/activity.h"

#include <stdio.h>

enum { SCRIPT_FORMAT = 1, LONGEST_LINE = 1 << 20, DEEPEST_SOURCE = 32 };

// The first line of a saved script, up to the number.
#define SCRIPT_FORMAT_LINE "# ravine script, format "

typedef struct Script {
    char *name;   // for messages; NULL if its lines need no place
    char *folder; // where its inputs are looked for first; or NULL
    FILE *file;
    char *text; // what `file` reads, if that is not a real file
    size_t line_number;
    GString *line;
    size_t taken; // how much of the line has been carried out

    bool typed;        // a line from the prompt or a key
    bool in_lesson;    // it is a lesson or the demo, or was sourced by one
    bool steered;      // it is in a lesson, and someone has typed a command while it played
    bool paged;        // it is a lesson, whose pages must be true of what is on show
    size_t replay_to;  // the line up to which a steered lesson is played again, unseen
    bool then_run;     // a typed change started the run again
    size_t racer;      // whom the command at work addresses, from 1; 0 for all
    Activity activity; // what the script waits for; it has no kind if there is nothing
} Script;

Script *script_from_text(const char *name, const char *text);
// `path` "-" is standard input.
Script *script_from_file(const char *path, GError **error);
void script_free(Script *script);

// The next command, or NULL at the end or with an error. It may wait for a pipe.
char *script_next(Script *script, GError **error);

// True for a typed line with no further command.
bool script_is_spent(const Script *script);

// Goes back to the first line. False if the script is not one that can be read again.
bool script_replay(Script *script);

static inline bool script_is_replaying(const Script *script) {
    return script->replay_to > 0 && script->line_number <= script->replay_to;
}

static inline bool script_moves(const Script *script) {
    return script->activity.kind && script->activity.kind->moves;
}

// Skips all that is left.
void script_close(Script *script);

void script_end_activity(Script *script);
