// Many data sets for one model: files, or the groups of rows that share a label in some column.
// Immutable once made, so threads may share them.
#pragma once

#include "model/design/design.h"

enum { MOST_GROUPS = 1000000 }; // in one file

typedef struct DataSets DataSets;

// One set for each file, and only a pipe is read yet. But if `options` name a column of labels, the
// files are read now, and each has a set for each label, in order of appearance. A file that cannot
// be read is then one set whose rows fail; only if that is so of them all does this fail. `options`
// must outlive the sets.
DataSets *data_sets_of_files(const GPtrArray *paths, const TableOptions *options, const Job *job,
                             GError **error);

// The groups of a table that has been read already.
DataSets *data_sets_of_table(Table *table, const char *by, GError **error);

void data_sets_free(DataSets *sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataSets, data_sets_free)

size_t data_sets_count(const DataSets *sets);
const char *data_set_file(const DataSets *sets, size_t index);
const char *data_set_group(const DataSets *sets, size_t index); // NULL for a whole file

// Short sentences on rows that are in no group, and the warnings of the files that were split.
const GPtrArray *data_sets_notes(const DataSets *sets);

// A set's rows, as a new reference. They keep their line numbers.
Table *data_set_rows(const DataSets *sets, size_t index, const Job *job, GError **error);

// The one design that serves all the sets, through design_rebind. A NULL model is the default one
// of most of the first few sets. NULL if it fits none; design_new then says why of each.
Design *data_sets_design(const DataSets *sets, const Model *model, DesignNeeds needs,
                         const Job *job);
