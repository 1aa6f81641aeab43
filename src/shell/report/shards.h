// Reads back what a command printed under --json, to merge it. Private to src/shell.
#pragma once

#include "shell/report/result.h"

typedef bool ShardLineReader(json_t *line, void *data, GError **error);

// Gives `read` each line of `command` in the files. It fails, naming the file and the line, unless
// the last of them in each file has a `summary`.
bool shards_read(const GPtrArray *paths, const char *command, ShardLineReader *read, void *data,
                 const Job *job, GError **error);
