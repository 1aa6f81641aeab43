// Where files are. Private to src/shell.
#pragma once

#include "shell/session/state.h"

// Where to read a file that a command names: beside the script, if it is there, and else from the
// working folder. Fails for "-" if standard input is where the commands come from.
char *path_of_input(const Session *session, const char *path, GError **error);

// Adds the files that a pattern matches, in order of name, or the files in a folder. A plain name
// is added even if there is no such file; a pattern that matches nothing fails.
bool paths_matching(const Session *session, const char *pattern, GPtrArray *paths, GError **error);

// With a leading ~/ made the home folder.
char *path_expand(const char *path);

// The way from a folder to a file, such that the two can be moved together.
char *path_from_folder(const char *folder, const char *path);

// The folder of the demo, the lessons and their data.
char *path_of_data(void);
