// A file that appears whole or not at all. Private to src/shell.
#pragma once

#include "base/job.h"

#include <stdio.h>

typedef struct {
    char *path;      // as the user named it
    char *extension; // in lower case, without the dot
    FILE *file;      // write here; output_commit checks for errors
    char *target, *temporary;
    bool force;
} Output;

// `words` are FILE, then `force` or NULL. Fails if the file exists without `force`, or if its
// extension is not among the space-separated `formats`.
Output *output_open(char *const *words, const char *formats, GError **error);

// False once a write has failed or the job is cancelled, so that a long export can stop early.
bool output_continues(const Output *output, const Job *job, GError **error);

// Puts the file in its place.
bool output_commit(Output *output, const Job *job, GError **error);

// Without a commit, it leaves nothing behind.
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)
