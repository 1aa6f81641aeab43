// ravine's own 0BSD files, built into the program for exported C. Private to src/firmware.
#pragma once

#include <glib.h>

// Appends the file of that path under src/, whole, with the files that it includes in their places.
// `written` holds the paths so far, and none is written twice.
void library_append(GString *text, GHashTable *written, const char *path);
