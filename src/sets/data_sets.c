#include "sets/data_sets.h"

#include "base/number.h"
#include "base/parallel.h"
#include "sets/groups.h"

// How many sets have a say in the default model.
enum { VOTERS = 9 };

typedef struct {
    char *path;
    Table *table;   // if it has been read already
    Groups *groups; // if it has been split
    GError *error;  // why it could not be read or split
} SetFile;

typedef struct {
    const SetFile *file;
    size_t group;
} SetPlace;

struct DataSets {
    const TableOptions *options;
    SetFile *files;
    size_t file_count;
    GArray *places; // SetPlace
    GPtrArray *notes;
};

static DataSets *sets_new(size_t file_count, const TableOptions *options) {
    DataSets *sets = g_new(DataSets, 1);
    *sets = (DataSets){options, g_new0(SetFile, file_count), file_count,
                       g_array_new(FALSE, FALSE, sizeof(SetPlace)),
                       g_ptr_array_new_with_free_func(g_free)};
    return sets;
}

void data_sets_free(DataSets *sets) {
    for (SetFile *file = sets->files; file < sets->files + sets->file_count; file++) {
        g_free(file->path);
        g_clear_pointer(&file->groups, groups_free);
        g_clear_pointer(&file->table, table_unref);
        g_clear_error(&file->error);
    }
    g_free(sets->files);
    g_array_unref(sets->places);
    g_ptr_array_unref(sets->notes);
    g_free(sets);
}

static void note_rows_left_out(DataSets *sets, const SetFile *file) {
    const GPtrArray *warnings = file->table->warnings;
    for (guint i = 0; i < warnings->len; i++) {
        g_ptr_array_add(sets->notes,
                        g_strdup_printf("%s: %s", file->path, (const char *)warnings->pdata[i]));
    }
    const Column *labels = &file->table->columns[file->groups->column];
    if (labels->missing > 0) {
        g_ptr_array_add(sets->notes,
                        g_strdup_printf("%s: left out %s row%s with no %s", file->path,
                                        number_count(labels->missing).text,
                                        labels->missing == 1 ? "" : "s", labels->name));
    }
}

// Takes the sets over, and fails if no file could be split.
static DataSets *list_places(DataSets *sets, GError **error) {
    bool any_is_sound = false;
    for (const SetFile *file = sets->files; file < sets->files + sets->file_count; file++) {
        for (size_t group = 0; group < (file->groups ? file->groups->count : 1); group++) {
            g_array_append_vals(sets->places, &(SetPlace){file, group}, 1);
        }
        if (file->groups) {
            note_rows_left_out(sets, file);
        }
        any_is_sound |= !file->error;
    }
    if (!any_is_sound) {
        g_propagate_error(error, g_steal_pointer(&sets->files->error));
        g_clear_pointer(&sets, data_sets_free);
    }
    return sets;
}

typedef struct {
    DataSets *sets;
    const Job *job;
} Splitting;

static void split_file(size_t index, void *data) {
    const Splitting *splitting = data;
    const TableOptions *options = splitting->sets->options;
    SetFile *file = &splitting->sets->files[index];
    // A pipe can be read only once.
    const bool is_pipe =
        g_str_equal(file->path, "-") || (!g_file_test(file->path, G_FILE_TEST_IS_REGULAR) &&
                                         g_file_test(file->path, G_FILE_TEST_EXISTS));
    if (options->labels || is_pipe) {
        file->table = table_read(file->path, options, splitting->job, &file->error);
    }
    file->groups = file->table && options->labels
                       ? groups_new(file->table, options->labels, &file->error)
                       : NULL;
}

DataSets *data_sets_of_files(const GPtrArray *paths, const TableOptions *options, const Job *job,
                             GError **error) {
    g_autoptr(DataSets) sets = sets_new(paths->len, options);
    for (guint i = 0; i < paths->len; i++) {
        sets->files[i].path = g_strdup(paths->pdata[i]);
    }
    parallel_for(paths->len, split_file, &(Splitting){sets, job});
    return job_continues(job, error) ? list_places(g_steal_pointer(&sets), error) : NULL;
}

DataSets *data_sets_of_table(Table *table, const char *by, GError **error) {
    DataSets *sets = sets_new(1, NULL);
    SetFile *file = sets->files;
    file->path = g_strdup(table->path);
    file->table = table_ref(table);
    file->groups = groups_new(table, by, &file->error);
    return list_places(sets, error);
}

size_t data_sets_count(const DataSets *sets) {
    return sets->places->len;
}

static SetPlace place_of(const DataSets *sets, size_t index) {
    return g_array_index(sets->places, SetPlace, index);
}

const char *data_set_file(const DataSets *sets, size_t index) {
    return place_of(sets, index).file->path;
}

const char *data_set_group(const DataSets *sets, size_t index) {
    const SetPlace place = place_of(sets, index);
    return place.file->groups ? place.file->groups->labels[place.group] : NULL;
}

const GPtrArray *data_sets_notes(const DataSets *sets) {
    return sets->notes;
}

Table *data_set_rows(const DataSets *sets, size_t index, const Job *job, GError **error) {
    const SetPlace place = place_of(sets, index);
    if (place.file->error) {
        g_propagate_error(error, g_error_copy(place.file->error));
        return NULL;
    }
    return place.file->groups  ? groups_rows(place.file->groups, place.group, 1)
           : place.file->table ? table_ref(place.file->table)
                               : table_read(place.file->path, sets->options, job, error);
}

static bool has_text_terms(const Design *design) {
    for (size_t i = 0; i < design->predictor_count; i++) {
        if (design->predictors[i]->levels) {
            return true;
        }
    }
    return false;
}

// A text term has a coefficient for each label, and one group may not have them all.
static Design *design_of_set(const DataSets *sets, size_t index, const Model *model,
                             DesignNeeds needs, const Job *job) {
    g_autoptr(Table) rows = data_set_rows(sets, index, job, NULL);
    g_autoptr(Design) design = rows ? design_new(model, rows, needs, job, NULL) : NULL;
    const Groups *groups = place_of(sets, index).file->groups;
    g_autoptr(Table) all =
        design && groups && has_text_terms(design) ? groups_rows(groups, 0, groups->count) : NULL;
    Design *wider = all ? design_new(model, all, needs, job, NULL) : NULL;
    return wider ? wider : g_steal_pointer(&design);
}

static size_t votes_for(const GPtrArray *designs, const Design *design) {
    size_t votes = 0;
    for (guint i = 0; i < designs->len; i++) {
        votes += g_str_equal(((const Design *)designs->pdata[i])->text, design->text);
    }
    return votes;
}

Design *data_sets_design(const DataSets *sets, const Model *model, DesignNeeds needs,
                         const Job *job) {
    g_autoptr(GPtrArray) designs = g_ptr_array_new_with_free_func((GDestroyNotify)design_unref);
    for (size_t i = 0; i < data_sets_count(sets) &&
                       designs->len < (model_text(model) ? 1 : VOTERS) && !job_cancelled(job);
         i++) {
        Design *design = design_of_set(sets, i, model, needs, job);
        if (design) {
            g_ptr_array_add(designs, design);
        }
    }
    Design *chosen = NULL;
    size_t most = 0;
    for (guint i = 0; i < designs->len; i++) {
        const size_t votes = votes_for(designs, designs->pdata[i]);
        chosen = votes > most ? designs->pdata[i] : chosen;
        most = MAX(votes, most);
    }
    return design_ref(chosen);
}
