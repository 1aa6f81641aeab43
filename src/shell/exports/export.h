// What `export` can write. A row stands beside its writer in exports/, and exports/list.h names it.
// Private to src/shell.
#pragma once

#include "shell/report/sheet.h"
#include "shell/session/state.h"

typedef struct {
    const char *name, *summary;
    const char *formats; // the extensions that it takes, space-separated
    // Writes to output->file. The command opens and commits it.
    bool (*write)(Session *session, Output *output, GError **error);
} Export;

#define EXPORT(name) extern const Export export_##name;
#include "shell/exports/list.h"
#undef EXPORT
