#include "shell/report/fit_result.h"
#include "shell/report/shards.h"

#include <string.h>

static const char DAMAGED[] = "this is not a whole result of `solve`; solve that shard again";
static const char UNLIKE[] = "this shard was solved with another model, loss, settings or options "
                             "than those before it, so the two cannot be joined";

typedef struct {
    Fits *fits;
    GHashTable *places; // of the sets, by file and group
    size_t lines;       // since the last summary
} FitsMerge;

// The first set that has any values gives the names, and the others must have the same.
static bool read_values(json_t *object, char ***names, double **values, GError **error) {
    const size_t count = json_object_size(object);
    if (count == 0) {
        return true;
    }
    const bool is_first = !*names;
    *names = is_first ? g_new0(char *, count + 1) : *names;
    *values = g_new(double, count);
    size_t j = 0;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        (*names)[j] = is_first ? g_strdup(name) : (*names)[j];
        if (g_strcmp0((*names)[j], name) != 0) {
            return fail(error, UNLIKE);
        }
        (*values)[j++] = result_value(value);
    }
    return !(*names)[j] || fail(error, UNLIKE);
}

static double *read_matrix(const json_t *rows, size_t size) {
    double *values =
        size > 0 && json_array_size(rows) == size ? g_new(double, (size * size)) : NULL;
    for (size_t i = 0; values && i < size * size; i++) {
        values[i] = result_value(json_array_get(json_array_get(rows, i / size), i % size));
    }
    return values;
}

static bool read_fit(json_t *line, FitNames *names, Fit *fit, GError **error) {
    FitState state = 0;
    while (state < FIT_STATE_COUNT &&
           g_strcmp0(fit_state_names[state], result_text(line, "state")) != 0) {
        state++;
    }
    if (state == FIT_STATE_COUNT || (state != FIT_CONVERGED && !result_text(line, "reason"))) {
        return fail(error, DAMAGED);
    }
    *fit = fit_new(state, result_text(line, "reason"));
    fit->convex = json_is_true(json_object_get(line, "convex"));
    fit->rows = result_number(line, "rows");
    fit->loss = result_number(line, "loss");
    fit->quality = (FitQuality){result_number(line, "rmse"), result_number(line, "mae"),
                                result_number(line, "r_squared"), result_number(line, "accuracy")};
    for (const LossKind *kind = loss_kinds; kind->name; kind++) {
        if (kind->option && json_object_get(line, kind->option)) {
            names->loss_option = kind->option;
            fit->loss_option = result_number(line, kind->option);
        }
    }
    fit->covariance = read_matrix(json_object_get(line, "covariance"),
                                  json_object_size(json_object_get(line, "params")));
    const json_t *notes = json_object_get(line, "notes");
    fit->notes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; json_is_string(json_array_get(notes, i)); i++) {
        g_ptr_array_add(fit->notes, g_strdup(json_string_value(json_array_get(notes, i))));
    }
    return read_values(json_object_get(line, "params"), &names->coefficients, &fit->coefficients,
                       error) &&
           read_values(json_object_get(line, "stderr"), &names->coefficients, &fit->errors,
                       error) &&
           read_values(json_object_get(line, "derived"), &names->derived, &fit->derived, error) &&
           read_values(json_object_get(line, "derived_stderr"), &names->derived,
                       &fit->derived_errors, error);
}

// A set that was solved again replaces its earlier result.
static bool read_set(FitsMerge *merge, json_t *line, GError **error) {
    Fits *fits = merge->fits;
    const char *file = result_text(line, "file"), *group = result_text(line, "group");
    g_autofree char *key = g_strdup_printf("%zu %s%s", strlen(file), file, group ? group : "");
    const size_t *known = g_hash_table_lookup(merge->places, key);
    if (!known) {
        g_hash_table_insert(merge->places, g_steal_pointer(&key),
                            g_memdup2(&(size_t){fits->sets->len}, sizeof(size_t)));
    }
    SetFit *set = known ? fits_set(fits, *known) : fits_add(fits, file, group);
    fit_clear(&set->fit);
    merge->lines++;
    return read_fit(line, &fits->names, &set->fit, error);
}

static bool read_summary(FitsMerge *merge, json_t *line, GError **error) {
    Fits *fits = merge->fits;
    if (result_number(line, "format") > FITS_FORMAT) {
        return fail(error, "this shard has format %g, from a newer ravine; this one reads up to %d",
                    result_number(line, "format"), FITS_FORMAT);
    }
    if (result_number(json_object_get(line, "summary"), "sets") != (double)merge->lines) {
        return fail(error, DAMAGED);
    }
    merge->lines = 0;
    fits->doubt_fails |= json_is_true(json_object_get(line, "doubt_fails"));
    const json_t *words = json_object_get(line, "load");
    g_autofree const char **options = g_new0(const char *, json_array_size(words) + 1);
    for (size_t i = 0; i < json_array_size(words); i++) {
        options[i] = json_string_value(json_array_get(words, i));
    }
    fits->load_options = fits->load_options ? fits->load_options : g_strdupv((char **)options);
    // A shard in which the model fitted no set has no setup.
    const char *setup = result_text(line, "setup");
    if (!fits->setup) {
        g_free(fits->model);
        fits->model = g_strdup(result_text(line, "model"));
        fits->setup = g_strdup(setup);
    }
    return ((!setup || g_str_equal(setup, fits->setup)) &&
            g_strv_equal(options, (const char *const *)fits->load_options)) ||
           fail(error, UNLIKE);
}

static bool read_line(json_t *line, void *merge, GError **error) {
    return json_object_get(line, "summary") ? read_summary(merge, line, error)
           : result_text(line, "file")      ? read_set(merge, line, error)
                                            : true;
}

// The sort is stable, so a file's groups keep their order, whichever shard finished first.
static int by_file(const void *a, const void *b) {
    return strcmp(((const SetFit *)a)->file, ((const SetFit *)b)->file);
}

Fits *fits_merge(const GPtrArray *paths, const Job *job, GError **error) {
    g_autoptr(Fits) fits = fits_new();
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!shards_read(paths, "solve", read_line, &(FitsMerge){fits, places, 0}, job, error) ||
        !(fits->sets->len > 0 || fail(error, "these files hold no results of `solve`"))) {
        return NULL;
    }
    g_array_sort(fits->sets, by_file);
    fits_finish(fits);
    return g_steal_pointer(&fits);
}
