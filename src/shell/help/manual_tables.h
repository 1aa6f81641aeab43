// The tables that the manual shows besides the commands: settings, optimizers, losses and so on.
// Private to src/shell/help.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    void (*write)(GString *text, bool markdown);
    // For a table whose rows are topics too. There is no name past the last.
    const char *(*entry_name)(size_t index);
    void (*write_entry)(GString *text, size_t index);
} ManualTable;

// Ended by a row with no name.
extern const ManualTable manual_tables[];
