// The words that name many data sets, for `solve` and `survey`. Private to src/shell.
#pragma once

#include "sets/data_sets.h"
#include "shell/session/state.h"

typedef struct {
    GPtrArray *paths;
    GStrv load_options; // KEY=VALUE, by=COLUMN among them
    GStrv other_words;  // the KEY=VALUE words that are not options of `load`
    TableOptions reading;
} SetRequest;

// Expands the patterns. A word for which `is_own` holds, unless that is NULL, is not a pattern.
bool set_request_read(SetRequest *request, Session *session, char *const *words,
                      bool (*is_own)(const char *word), GError **error);
void set_request_clear(SetRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SetRequest, set_request_clear)

// The sets of the request's files or, with by= alone, the groups of the loaded table, whose path
// and options then become the request's. It prints their notes. The request must outlive them.
DataSets *set_request_open(SetRequest *request, Session *session, GError **error);

// The command that loads one set: `load bench.csv by=unit group=A17`. `group` may be NULL.
char *set_load_command(const char *path, char *const *load_options, const char *group);
