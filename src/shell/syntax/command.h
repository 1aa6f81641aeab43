// The command table. One row gives a command its parsing, help, completion and reference entry.
// Private to src/shell.
//
// A row stands beside its handler in commands/, and commands/list.h names it.
#pragma once

#include "shell/report/result.h"
#include "shell/syntax/offer.h"

typedef struct {
    const char *text;   // all that follows the command's name
    char *const *words; // the same, split and unquoted; NULL-terminated
    size_t count;
} Call;

#define ANY_NUMBER SIZE_MAX

typedef struct {
    const char *name, *alias;
    const char *usage;   // what follows the name
    const char *summary; // a few words, for the list of commands
    const char *help;    // paragraphs, one a line
    size_t least, most;  // words
    bool takes_text;     // it reads Call.text itself, and gets no words
    bool per_racer;      // it may follow `racer K`
    bool only_holds;     // typed while a lesson's run is moving, it leaves the lesson on its course
    // A handler that fails leaves the session as it was.
    bool (*handle)(Session *session, const Call *call, GError **error);
    void (*complete)(Typing *typing);              // may be NULL
    void (*explain)(GString *text, bool markdown); // appends tables to its help; may be NULL
} Command;

#define COMMAND(name) extern const Command command_##name;
#include "shell/commands/list.h"
#undef COMMAND

// NULL-terminated.
extern const Command *const commands[];

// The command that a line begins with, by its name or a unique prefix, and in *rest what follows.
// The name of a setting stands for `set`, and stays in *rest.
const Command *command_find(const char *line, const char **rest, GError **error);

// Carries out one command.
bool command_execute(Session *session, const char *line, GError **error);

// A line of commands, with those that can be addressed to racer K so addressed. K 0 is all.
char *command_for_racer(const char *line, size_t racer);

bool fail_usage(const Command *command, GError **error);
