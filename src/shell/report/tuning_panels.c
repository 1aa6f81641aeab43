#include "base/number.h"
#include "shell/session/many_sets.h"
#include "shell/session/tuning.h"
#include "shell/syntax/words.h"
#include "tune/verdict.h"

#include <math.h>
#include <string.h>

enum { MOST_CELLS_ALONG = 256 };

// The rate if it varies, else the longest axis; never `taken`. NULL if none varies.
static const SearchAxis *most_telling_axis(const Search *search, const SearchAxis *taken) {
    const SearchAxis *found = NULL;
    for (const SearchAxis *axis = search->axes; axis < search->axes + search->axis_count; axis++) {
        const bool leads = axis->key == SETTING_LR || (taken && axis->key == SETTING_OPTIMIZER);
        if (axis == taken || axis->count < 2) {
            continue;
        }
        if (leads) {
            return axis;
        }
        // A key that the user named says more than the decay, which is always there.
        if (!found || found->key == SETTING_DECAY ||
            (axis->key != SETTING_DECAY && axis->count > found->count)) {
            found = axis;
        }
    }
    return found;
}

static size_t cells_along(const SearchAxis *axis) {
    return axis ? MIN(axis->count, (size_t)MOST_CELLS_ALONG) : 1;
}

static size_t cell_along(const SearchAxis *axis, size_t trial) {
    return axis ? axis_place(axis, trial) * cells_along(axis) / axis->count : 0;
}

static char *label_axis(const SearchAxis *axis, char **labels) {
    for (size_t cell = 0; cell < cells_along(axis); cell++) {
        const size_t place =
            axis ? (cell * axis->count + cells_along(axis) - 1) / cells_along(axis) : 0;
        labels[cell] = axis ? axis_text(axis, place) : g_strdup("");
    }
    return g_strdup(axis ? setting_table[axis->key].name : "");
}

HeatMap *heat_map_of(const Sweep *sweep, size_t winner) {
    const Search *search = sweep->search;
    const SearchAxis *across = most_telling_axis(search, NULL),
                     *up = most_telling_axis(search, across);
    HeatMap *map = heat_map_new(cells_along(across), cells_along(up));
    map->title = g_strdup_printf("steps to an excess of %s", number_brief(search->target, 3).text);
    map->across_name = label_axis(across, map->across_labels);
    map->up_name = label_axis(up, map->up_labels);
    map->winner = SIZE_MAX;
    const size_t cells = map->across_count * map->up_count;
    size_t *shown = map->trials;
    memset(shown, 0xff, cells * sizeof *shown);
    for (size_t trial = 0; trial < search->size; trial++) {
        const size_t cell = cell_along(up, trial) * map->across_count + cell_along(across, trial);
        if (trial == winner) {
            map->winner = cell;
            shown[cell] = trial;
        } else if (sweep->tried[trial] && cell != map->winner &&
                   (shown[cell] == SIZE_MAX ||
                    score_compare(&sweep->scores[trial], &sweep->scores[shown[cell]]) < 0)) {
            shown[cell] = trial;
        }
    }
    for (size_t cell = 0; cell < cells; cell++) {
        const bool tried = shown[cell] != SIZE_MAX;
        map->steps[cell] = tried ? sweep->scores[shown[cell]].steps : NAN;
        map->excess[cell] = tried ? sweep->scores[shown[cell]].excess : NAN;
    }
    return map;
}

// It adds nothing for a NULL text.
static void add_formula(GString *command, const char *name, const char *text) {
    g_autofree char *quoted = text ? words_quote_formula(text) : NULL;
    if (quoted) {
        g_string_append_printf(command, "; %s %s", name, quoted);
    }
}

static void add_task(GString *command, const Survey *survey, const SurveyFile *file) {
    const Clauses *clauses = &survey->clauses;
    for (size_t i = 0; i < clauses->let_count; i++) {
        g_autofree char *let = g_strjoin(" = ", clauses->lets[i].name, clauses->lets[i].text, NULL);
        add_formula(command, "let", let);
    }
    add_formula(command, "where", clauses->where);
    add_formula(command, "weights", clauses->weights);
    add_formula(command, "loss", survey->loss);
    add_formula(command, "model", survey->model ? survey->model : file->model);
    for (size_t i = 0; i < clauses->bound_count; i++) {
        g_autofree char *range = bound_range_text(&clauses->bounds[i]);
        g_autofree char *bound = g_strjoin("=", clauses->bounds[i].name, range, NULL);
        g_autofree char *quoted = words_quote(bound);
        g_string_append_printf(command, "; bound %s", quoted);
    }
}

static char *opening_command(const Survey *survey, const SurveyFile *file) {
    g_autofree char *load = set_load_command(file->path, survey->load_options, file->group);
    if (file->verdict == VERDICT_ERROR) {
        return g_steal_pointer(&load);
    }
    // After a merge, or later changes, the session's choices may not be the survey's.
    GString *command = g_string_new("where off; weights off; bound off; ");
    g_string_append_printf(command, "%s; race off", load);
    add_task(command, survey, file);
    g_string_append(command, "; set");
    const Settings settings = search_settings(survey->search, file->best);
    settings_append(command, &settings, ~(SettingMask)0);
    return g_string_free(g_string_append(command, "; run"), FALSE);
}

enum {
    COLUMN_FILE,
    COLUMN_VERDICT,
    COLUMN_RATE,
    COLUMN_DECAY,
    COLUMN_STEPS,
    COLUMN_REASON,
    COLUMNS
};

static void fill_row(const Survey *survey, const SurveyFile *file, char **cells, double *keys) {
    const Settings settings = search_settings(survey->search, file->best);
    const bool has_best = file->verdict != VERDICT_ERROR;
    keys[COLUMN_FILE] = keys[COLUMN_REASON] = NAN;
    keys[COLUMN_VERDICT] = file->verdict;
    keys[COLUMN_RATE] = has_best ? settings_number(&settings, SETTING_LR) : INFINITY;
    keys[COLUMN_DECAY] = has_best ? settings_number(&settings, SETTING_DECAY) : INFINITY;
    keys[COLUMN_STEPS] = fmin(survey_steps(survey, file, file->best), INFINITY);
    for (int column = COLUMN_RATE; column <= COLUMN_STEPS; column++) {
        cells[column] = g_strdup(isfinite(keys[column]) ? number_brief(keys[column], 4).text : "-");
    }
    cells[COLUMN_FILE] = survey_file_label(survey, file);
    cells[COLUMN_VERDICT] = g_strdup(verdict_names[file->verdict]);
    cells[COLUMN_REASON] = survey_reason(survey, file, true);
}

Listing *listing_of(const Survey *survey) {
    static const char *const headings[] = {"file", "verdict", "lr", "decay", "steps", "reason"};
    size_t rows = 0;
    GString *summary = g_string_new(NULL);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        rows += survey->counts[verdict];
        g_string_append_printf(summary, "%zu %s, ", survey->counts[verdict],
                               verdict_names[verdict]);
    }
    g_autoptr(json_t) current = trial_to_json(survey->search, survey->current);
    trial_describe(g_string_append(summary, "judging "), current);
    if (survey->cover->len > 0) {
        const Coverage most = g_array_index(survey->cover, Coverage, 0);
        g_autoptr(json_t) best = trial_to_json(survey->search, most.trial);
        trial_describe(g_string_append(summary, "; best for most: "), best);
        g_string_append_printf(summary, " serves %zu", most.files);
    }
    Listing *listing = listing_new(rows, COLUMNS);
    listing->title = g_strdup_printf("target %s", number_brief(survey->search->target, 3).text);
    listing->summary = g_string_free(summary, FALSE);
    for (size_t column = 0; column < COLUMNS; column++) {
        listing->headings[column] = g_strdup(headings[column]);
    }
    if (words_value(survey->load_options, "by")) {
        g_free(listing->headings[COLUMN_FILE]);
        listing->headings[COLUMN_FILE] = g_strdup("group");
    }
    for (size_t i = 0, row = 0; row < rows; i++) {
        const SurveyFile *file = survey->files->pdata[i];
        if (file->judged) {
            fill_row(survey, file, listing->cells + row * COLUMNS,
                     listing->sort_keys + row * COLUMNS);
            listing->commands[row++] = opening_command(survey, file);
        }
    }
    return listing;
}
