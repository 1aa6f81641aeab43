// The fits of many sets, for a person: the counts, then what went wrong, then the values.
#include "base/number.h"
#include "shell/report/fit_result.h"
#include "shell/report/layout.h"

#include <math.h>

enum { MOST_NAMED = 8, MOST_REASONS = 6, MOST_LISTED = 30, DIGITS = 6 };

void fits_name_some(GString *text, const Fits *fits, const GArray *indices,
                    const FitColumn *column) {
    for (size_t i = 0; i < MIN(indices->len, MOST_NAMED); i++) {
        const size_t index = g_array_index(indices, size_t, i);
        const Fit *fit = &fits_set(fits, index)->fit;
        g_autofree char *name = fits_set_name(fits, index);
        g_string_append_printf(text, "%s%s", i ? ", " : "", name);
        if (column) {
            g_string_append_printf(text, " (%s)",
                                   fit_has_values(fit)
                                       ? number_brief(fit_value(fit, column), 4).text
                                       : fit_state_names[fit->state]);
        }
    }
    if (indices->len > MOST_NAMED) {
        g_string_append_printf(text, " and %s more", number_count(indices->len - MOST_NAMED).text);
    }
}

static void describe_counts(GString *text, const Fits *fits) {
    g_string_append_printf(text, "%s set%s:", number_count(fits->sets->len).text,
                           fits->sets->len == 1 ? "" : "s");
    for (int state = 0; state < FIT_STATE_COUNT; state++) {
        if (state == FIT_CONVERGED || fits->counts[state] > 0) {
            g_string_append_printf(text, "%s %s %s", state ? "," : "",
                                   number_count(fits->counts[state]).text, fit_state_names[state]);
        }
    }
    g_string_append_c(text, '\n');
}

// Sentences, each with the sets that it is said of, in order of appearance.
typedef struct {
    GPtrArray *sentences;
    GHashTable *sets_of;
} SetRemarks;

static void remark(SetRemarks *remarks, const char *kind, const char *words, size_t set) {
    g_autofree char *sentence = g_strconcat(kind, ": ", words, NULL);
    GArray *sets = g_hash_table_lookup(remarks->sets_of, sentence);
    if (!sets) {
        sets = g_array_new(FALSE, FALSE, sizeof(size_t));
        g_hash_table_insert(remarks->sets_of, sentence, sets);
        g_ptr_array_add(remarks->sentences, g_steal_pointer(&sentence));
    }
    g_array_append_val(sets, set);
}

static void describe_remarks(GString *text, const Fits *fits) {
    g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) sets_of =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    SetRemarks remarks = {sentences, sets_of};
    for (size_t i = 0; i < fits->sets->len; i++) {
        const Fit *fit = &fits_set(fits, i)->fit;
        if (fit->state != FIT_CONVERGED) {
            remark(&remarks, fit_state_names[fit->state], fit->reason, i);
        }
    }
    for (size_t i = 0; i < fits->sets->len; i++) {
        const Fit *fit = &fits_set(fits, i)->fit;
        for (guint k = 0; fit->state == FIT_CONVERGED && fit->notes && k < fit->notes->len; k++) {
            remark(&remarks, "note", fit->notes->pdata[k], i);
        }
    }
    for (guint i = 0; i < MIN(sentences->len, MOST_REASONS); i++) {
        g_autoptr(GString) line = g_string_new(NULL);
        fits_name_some(line, fits, g_hash_table_lookup(sets_of, sentences->pdata[i]), NULL);
        g_string_append_printf(line, ": %s", (const char *)sentences->pdata[i]);
        layout_wrap(g_string_append(text, "  "), line->str, 2);
    }
    if (sentences->len > MOST_REASONS) {
        g_string_append_printf(text, "  and %s more reasons and notes, which `export fits` has\n",
                               number_count(sentences->len - MOST_REASONS).text);
    }
}

static void describe_odd_sets(GString *text, const Fits *fits, const FitColumn *column) {
    const ColumnSpread spread = fits_spread(fits, column);
    g_autoptr(GArray) odd = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < fits->sets->len; i++) {
        const Fit *fit = &fits_set(fits, i)->fit;
        const double value = fit_value(fit, column);
        // An exact fit is worse than others only by rounding.
        if (stands_out(&spread, value) && !(fit->quality.r_squared == 1 && value > spread.median)) {
            g_array_append_val(odd, i);
        }
    }
    // Where many differ, the sets are simply not alike.
    if (odd->len > 0 && odd->len <= fits->sets->len / 10 + 1) {
        g_autoptr(GString) line = g_string_new(NULL);
        g_string_printf(line, "far from the usual %s of %s: ", column->name,
                        number_brief(spread.median, 4).text);
        fits_name_some(line, fits, odd, column);
        layout_wrap(g_string_append(text, "  "), line->str, 2);
    }
}

static Grid *grid_of_sets(const Fits *fits, const GPtrArray *columns, const char *alignments) {
    Grid *grid = grid_new(alignments);
    grid_add(grid, "");
    for (guint j = 0; j < columns->len; j++) {
        grid_add(grid, ((const FitColumn *)columns->pdata[j])->name);
    }
    for (size_t i = 0; i < fits->sets->len; i++) {
        g_autofree char *name = fits_set_name(fits, i);
        grid_add(grid, name);
        for (guint j = 0; j < columns->len; j++) {
            grid_add_number(grid, fit_value(&fits_set(fits, i)->fit, columns->pdata[j]), DIGITS);
        }
    }
    return grid;
}

static Grid *grid_of_spreads(const Fits *fits, const GPtrArray *columns) {
    g_autofree ColumnSpread *spreads = fits_spreads(fits, columns);
    Grid *grid = grid_new("lrrr");
    grid_add_all(grid, (const char *[]){"", "lowest", "median", "highest", NULL});
    for (guint j = 0; j < columns->len; j++) {
        const FitColumn *column = columns->pdata[j];
        const ColumnSpread spread = spreads[j];
        grid_add(grid, column->name);
        grid_add_number(grid, spread.lowest, DIGITS);
        grid_add_number(grid, spread.median, DIGITS);
        grid_add_number(grid, spread.highest, DIGITS);
    }
    return grid;
}

// Each set's values if there is room, and else how they lie.
static void describe_values(GString *text, const Fits *fits) {
    g_autoptr(GPtrArray) columns = fits_shown_columns(fits);
    g_autofree char *alignments = g_strnfill(columns->len + 1, 'r');
    alignments[0] = 'l';
    g_autoptr(Grid) each =
        fits->sets->len <= MOST_LISTED ? grid_of_sets(fits, columns, alignments) : NULL;
    g_autoptr(Grid) spreads = each && grid_fits(each) ? NULL : grid_of_spreads(fits, columns);
    grid_write(spreads ? spreads : each, text);
}

char *fits_describe(const Fits *fits, bool brief) {
    GString *text = g_string_new(NULL);
    describe_counts(text, fits);
    if (!brief) {
        describe_remarks(text, fits);
    }
    if (!brief && fits_headline(fits)) {
        describe_odd_sets(text, fits, fits_headline(fits));
        describe_values(g_string_append_c(text, '\n'), fits);
    }
    return g_string_free(text, FALSE);
}
