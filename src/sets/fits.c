#include "sets/fits.h"

#include "base/parallel.h"
#include "model/shapes/shape.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

// A value stands out this many robust standard deviations from the median: 1 in 2,000,000 does so
// by chance, if they are normal. Among fewer sets than these, none does.
static const double ODD_DEVIATIONS = 5, DEVIATION_PER_MAD = 1.4826;
enum { FEWEST_TO_COMPARE = 8 };
// Values that differ by less than this share differ only by rounding.
static const double ROUNDING = 1e-9;

static void set_clear(void *set) {
    fit_clear(&((SetFit *)set)->fit);
}

static void column_clear(void *column) {
    g_free(((FitColumn *)column)->name);
}

Fits *fits_new(void) {
    Fits *fits = g_atomic_rc_box_new0(Fits);
    fits->sets = g_array_new(FALSE, FALSE, sizeof(SetFit));
    fits->columns = g_array_new(FALSE, FALSE, sizeof(FitColumn));
    fits->text = g_string_chunk_new(4096);
    g_array_set_clear_func(fits->sets, set_clear);
    g_array_set_clear_func(fits->columns, column_clear);
    return fits;
}

Fits *fits_ref(Fits *fits) {
    return fits ? g_atomic_rc_box_acquire(fits) : NULL;
}

static void fits_clear(void *data) {
    Fits *fits = data;
    g_array_unref(fits->sets);
    g_array_unref(fits->columns);
    fit_names_clear(&fits->names);
    g_strfreev(fits->load_options);
    g_free(fits->model);
    g_free(fits->setup);
    g_clear_pointer(&fits->notes, g_ptr_array_unref);
    g_free(fits->values);
    g_string_chunk_free(fits->text);
}

void fits_unref(Fits *fits) {
    if (fits) {
        g_atomic_rc_box_release_full(fits, fits_clear);
    }
}

SetFit *fits_add(Fits *fits, const char *file, const char *group) {
    const SetFit set = {g_string_chunk_insert_const(fits->text, file),
                        group ? g_string_chunk_insert(fits->text, group) : NULL,
                        {0}};
    g_array_append_val(fits->sets, set);
    return fits_set(fits, fits->sets->len - 1);
}

double fit_value(const Fit *fit, const FitColumn *column) {
    if (column->kind == FIGURE_COLUMN) {
        const bool shown = fit_has_values(fit) || column->place == offsetof(Fit, rows);
        return shown ? G_STRUCT_MEMBER(double, fit, column->place) : NAN;
    }
    const double *const arrays[] = {[COEFFICIENT_COLUMN] = fit->coefficients,
                                    [ERROR_COLUMN] = fit->errors,
                                    [DERIVED_COLUMN] = fit->derived,
                                    [DERIVED_ERROR_COLUMN] = fit->derived_errors};
    const double *values = arrays[column->kind];
    return values && fit_has_values(fit) ? values[column->place] : NAN;
}

double fit_error(const Fit *fit, const FitColumn *column) {
    const bool is_derived = column->kind == DERIVED_COLUMN;
    const FitColumn error = {NULL, is_derived ? DERIVED_ERROR_COLUMN : ERROR_COLUMN, column->place};
    return is_derived || column->kind == COEFFICIENT_COLUMN ? fit_value(fit, &error) : NAN;
}

// A figure or an error that applies to no set has no column.
static void add_column(Fits *fits, const char *name, const char *suffix, FitColumnKind kind,
                       size_t place) {
    FitColumn column = {NULL, kind, place};
    bool applies = kind == DERIVED_COLUMN || kind == COEFFICIENT_COLUMN;
    for (size_t i = 0; !applies && i < fits->sets->len; i++) {
        applies = !isnan(fit_value(&fits_set(fits, i)->fit, &column));
    }
    if (applies && name) {
        column.name = g_strconcat(name, suffix, NULL);
        g_array_append_val(fits->columns, column);
    }
}

static void add_figure(Fits *fits, const char *name, size_t offset) {
    add_column(fits, name, "", FIGURE_COLUMN, offset);
}

static void add_columns(Fits *fits, FitColumnKind kind, char *const *names, const char *suffix) {
    for (size_t j = 0; names && names[j]; j++) {
        add_column(fits, names[j], suffix, kind, j);
    }
}

void fits_finish(Fits *fits) {
    for (size_t i = 0; i < fits->sets->len; i++) {
        fits->counts[fits_set(fits, i)->fit.state]++;
    }
    add_figure(fits, "rows", offsetof(Fit, rows));
    add_figure(fits, "loss", offsetof(Fit, loss));
    add_figure(fits, fits->names.loss_option, offsetof(Fit, loss_option));
    add_figure(fits, "rmse", offsetof(Fit, quality.rmse));
    add_figure(fits, "mae", offsetof(Fit, quality.mae));
    add_figure(fits, "r_squared", offsetof(Fit, quality.r_squared));
    add_figure(fits, "accuracy", offsetof(Fit, quality.accuracy));
    add_columns(fits, COEFFICIENT_COLUMN, fits->names.coefficients, "");
    add_columns(fits, DERIVED_COLUMN, fits->names.derived, "");
    add_columns(fits, ERROR_COLUMN, fits->names.coefficients, "_stderr");
    add_columns(fits, DERIVED_ERROR_COLUMN, fits->names.derived, "_stderr");
}

const FitColumn *fits_find_column(const Fits *fits, const char *name) {
    for (size_t j = 0; j < fits->columns->len; j++) {
        if (strcmp(fits_column(fits, j)->name, name) == 0) {
            return fits_column(fits, j);
        }
    }
    return NULL;
}

char *fits_set_name(const Fits *fits, size_t index) {
    const SetFit *set = fits_set(fits, index);
    if (set->group && fits_are_of_one_file(fits)) {
        return g_strdup(set->group);
    }
    g_autofree char *folder = g_path_get_dirname(fits_set(fits, 0)->file);
    g_autofree char *own_folder = g_path_get_dirname(set->file);
    g_autofree char *file =
        g_str_equal(folder, own_folder) ? g_path_get_basename(set->file) : g_strdup(set->file);
    return g_strjoin(":", file, set->group, NULL);
}

const FitColumn *fits_headline(const Fits *fits) {
    static const char *const names[] = {"spread", "rmse", "loss"};
    const FitColumn *column = NULL;
    for (size_t i = 0;
         !column && fits_count_failed(fits) < fits->sets->len && i < G_N_ELEMENTS(names); i++) {
        column = fits_find_column(fits, names[i]);
    }
    return column;
}

// A shape's coefficients are only the way to its derived values.
static bool is_shape(const char *model) {
    g_autofree char *name = g_strndup(model, strcspn(model, " ("));
    return g_strv_contains(shape_names, name) && !strpbrk(model, "~=");
}

GPtrArray *fits_shown_columns(const Fits *fits) {
    GPtrArray *shown = g_ptr_array_new();
    const FitColumn *headline = fits_headline(fits);
    if (headline) {
        g_ptr_array_add(shown, (gpointer)headline);
    }
    const FitColumnKind last =
        fits->model && is_shape(fits->model) ? DERIVED_COLUMN : COEFFICIENT_COLUMN;
    for (FitColumnKind kind = DERIVED_COLUMN; kind <= last; kind++) {
        for (size_t j = 0; j < fits->columns->len; j++) {
            const FitColumn *column = fits_column(fits, j);
            if (column != headline && column->kind == kind) {
                g_ptr_array_add(shown, (gpointer)column);
            }
        }
    }
    return shown;
}

// It reorders the values. GSL's own median selects twice.
static double median_of(double *values, size_t count) {
    const double upper = gsl_stats_select(values, 1, count, count / 2);
    return count % 2 ? upper : (gsl_stats_max(values, 1, count / 2) + upper) / 2;
}

ColumnSpread fits_spread(const Fits *fits, const FitColumn *column) {
    g_autofree double *values = g_new(double, fits->sets->len);
    size_t count = 0;
    for (size_t i = 0; column && i < fits->sets->len; i++) {
        values[count] = fit_value(&fits_set(fits, i)->fit, column);
        count += isfinite(values[count]) ? 1 : 0;
    }
    ColumnSpread spread = {NAN, NAN, NAN, NAN, NAN, NAN};
    if (count == 0) {
        return spread;
    }
    gsl_stats_minmax(&spread.lowest, &spread.highest, values, 1, count);
    spread.median = median_of(values, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = fabs(values[i] - spread.median);
    }
    const double deviation = spread.deviation = DEVIATION_PER_MAD * median_of(values, count);
    if (count >= FEWEST_TO_COMPARE && deviation > 0) {
        const double reach = fmax(ODD_DEVIATIONS * deviation, ROUNDING * fabs(spread.median));
        spread.usual_low = spread.median - reach;
        spread.usual_high = spread.median + reach;
    }
    return spread;
}

typedef struct {
    const Fits *fits;
    const GPtrArray *columns;
    ColumnSpread *spreads;
} Spreading;

static void find_spread(size_t index, void *data) {
    const Spreading *work = data;
    work->spreads[index] = fits_spread(work->fits, work->columns->pdata[index]);
}

ColumnSpread *fits_spreads(const Fits *fits, const GPtrArray *columns) {
    Spreading work = {fits, columns, g_new(ColumnSpread, columns->len)};
    parallel_for(columns->len, find_spread, &work);
    return work.spreads;
}
