#include "shell/report/survey_text.h"

#include "base/number.h"
#include "shell/report/layout.h"
#include "tune/verdict.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMES = 12, MOST_REASONS = 8 };

static NumberText count_of(const json_t *object, const char *key) {
    return number_count((uint64_t)result_number(object, key));
}

static const char *unit_of(const json_t *summary) {
    return result_text(summary, "by") ? "data set" : "file";
}

static void describe_counts(GString *text, const json_t *summary) {
    g_string_append_printf(text, "%s %s%s:", count_of(summary, "files").text, unit_of(summary),
                           result_number(summary, "files") == 1 ? "" : "s");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        g_string_append_printf(text, "%s %s %s", verdict ? "," : "",
                               count_of(summary, verdict_names[verdict]).text,
                               verdict_names[verdict]);
    }
    g_string_append_c(text, '\n');
}

static void describe_current(GString *text, const json_t *summary) {
    json_t *current = json_object_get(summary, "current");
    trial_describe(g_string_append(text, "judged: "), current);
    if (json_is_true(json_object_get(summary, "no_rate_serves"))) {
        g_string_append_printf(text, "\n  lr is auto, but no %s serves any %s",
                               result_number(current, "decay") == 0 ? "constant rate"
                                                                    : "rate alone",
                               unit_of(summary));
        g_string_append(text, json_array_size(json_object_get(summary, "cover")) > 0
                                  ? ";\n  this one serves most when other settings move too"
                                  : "; this one comes closest");
    } else if (json_is_true(json_object_get(summary, "rate_picked"))) {
        g_string_append(text, " (lr is auto, so the rate that serves most)");
    }
    g_string_append_c(text, '\n');
}

static void describe_best(GString *text, json_t *summary) {
    const json_t *cover = json_object_get(summary, "cover");
    json_t *best = json_array_get(json_object_get(summary, "optimizers"), 0);
    if (json_array_size(cover) == 0) {
        return;
    }
    trial_describe(g_string_append(text, "best for most: "), best);
    g_string_append_printf(text, " serves %s (%s with margin)\n  at worst in %s steps",
                           count_of(best, "files").text, count_of(best, "with_margin").text,
                           count_of(best, "worst_steps").text);
    if (!isnan(result_number(best, "worst_operations"))) {
        g_string_append_printf(text, " and %s operations", count_of(best, "worst_operations").text);
    }
    const json_t *unseen = json_object_get(summary, "unseen");
    if (json_is_object(unseen)) {
        g_string_append_printf(
            text, "\n  expect it to serve %.0f%% of unseen units (%s of %s, each left out in turn)",
            floor(100 * result_number(unseen, "share")), count_of(unseen, "served").text,
            count_of(unseen, "files").text);
    }
    for (size_t i = 1; i < json_array_size(cover); i++) {
        trial_describe(g_string_append(text, "\n  then "), json_array_get(cover, i));
        g_string_append_printf(text, " serves %s more",
                               count_of(json_array_get(cover, i), "files").text);
    }
    g_string_append_c(text, '\n');
}

static void describe_optimizers(GString *text, const json_t *settings) {
    g_autoptr(Grid) grid = grid_new("lrrrr");
    grid_add_all(grid, (const char *[]){"best shared setting", "serves", "margin", "worst steps",
                                        "operations", NULL});
    for (size_t i = 0; i < json_array_size(settings); i++) {
        json_t *best = json_array_get(settings, i);
        g_autoptr(GString) setting = g_string_new(NULL);
        trial_describe(setting, best);
        grid_add(grid,
                 result_number(best, "files") > 0 ? setting->str : result_text(best, "optimizer"));
        grid_add_count(grid, result_number(best, "files"));
        grid_add_count(grid, result_number(best, "with_margin"));
        grid_add_count(grid, result_number(best, "worst_steps"));
        grid_add_count(grid, result_number(best, "worst_operations"));
    }
    grid_write(grid, g_string_append_c(text, '\n'));
}

static void describe_advice(GString *text, json_t *summary) {
    describe_best(text, summary);
    const json_t *remedy = json_object_get(summary, "remedy");
    if (json_is_object(remedy)) {
        g_string_append_printf(text, "for the unreachable: `%s` serves %s of %s\n",
                               result_text(remedy, "advice"), count_of(remedy, "files").text,
                               count_of(summary, "unreachable").text);
    }
    if (json_array_size(json_object_get(summary, "optimizers")) > 1) {
        describe_optimizers(text, json_object_get(summary, "optimizers"));
    }
}

void survey_describe_summary(GString *text, json_t *line) {
    json_t *summary = json_object_get(line, "summary");
    describe_counts(text, summary);
    if (result_text(summary, "default_model")) {
        layout_wrap(g_string_append(text, "model: "), result_text(summary, "default_model"), 7);
    }
    if (result_number(summary, "files") > result_number(summary, "error")) {
        describe_current(text, summary);
    }
    describe_advice(text, summary);
}

void survey_describe_beside_panel(GString *text, json_t *line) {
    json_t *summary = json_object_get(line, "summary");
    describe_counts(text, summary);
    if (json_is_true(json_object_get(summary, "no_rate_serves"))) {
        describe_current(text, summary);
    }
    describe_advice(text, summary);
}

// Reasons that differ only in their figures, such as a line's number, are of one kind.
static char *kind_of(const char *reason) {
    GString *kind = g_string_new(NULL);
    for (const char *at = reason; *at;) {
        const bool is_figure = g_ascii_isdigit(*at) && (at == reason || !g_ascii_isalnum(at[-1]));
        g_string_append_c(kind, is_figure ? '0' : *at);
        at += is_figure ? strspn(at, "0123456789.,e-") : 1;
    }
    return g_string_free(kind, FALSE);
}

// Lists the file under its kind of reason. One that is alone there keeps its own.
static void add_under(json_t *by_kind, const char *kind, const char *shared, const char *own,
                      const char *name) {
    g_autofree char *key = g_utf8_make_valid(kind, -1);
    json_t *entry = json_object_get(by_kind, key);
    if (!entry) {
        entry = json_pack("{s[]}", "names");
        json_object_set_new(by_kind, key, entry);
        result_set_text(entry, "own", own);
        result_set_text(entry, "shared", shared);
    } else if (g_strcmp0(result_text(entry, "shared"), shared) != 0) {
        json_object_set_new(entry, "varies", json_true());
    }
    json_array_append_new(json_object_get(entry, "names"), result_from_text(name));
}

static int compare_sizes(const void *a, const void *b) {
    const size_t first = json_array_size(json_object_get(*(json_t *const *)a, "names"));
    const size_t second = json_array_size(json_object_get(*(json_t *const *)b, "names"));
    return (first < second) - (first > second);
}

// Takes over `by_reason`.
static json_t *largest_first(json_t *by_reason) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (void *at = json_object_iter(by_reason); at; at = json_object_iter_next(by_reason, at)) {
        g_ptr_array_add(entries, json_object_iter_value(at));
    }
    g_ptr_array_sort(entries, compare_sizes);
    json_t *sorted = json_array();
    for (guint i = 0; i < entries->len; i++) {
        json_array_append(sorted, entries->pdata[i]);
    }
    json_decref(by_reason);
    return sorted;
}

json_t *survey_reasons_to_json(const Survey *survey) {
    json_t *by_verdict[VERDICT_COUNT], *notes = json_object(), *reasons = json_object();
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        by_verdict[verdict] = json_object();
    }
    for (guint i = 0; i < survey->files->len; i++) {
        const SurveyFile *file = survey->files->pdata[i];
        g_autofree char *name = survey_file_label(survey, file);
        g_autofree char *shared = survey_shared_reason(survey, file);
        g_autofree char *own = survey_reason(survey, file, false);
        g_autofree char *kind =
            file->verdict == VERDICT_CHANGE ? g_strdup(shared) : kind_of(shared);
        add_under(by_verdict[file->verdict], kind, shared, own, name);
        for (guint k = 0; k < file->notes->len; k++) {
            const char *note = file->notes->pdata[k];
            g_autofree char *kind_of_note = kind_of(note);
            add_under(notes, kind_of_note, note, note, name);
        }
    }
    // What needs attention comes first.
    const Verdict order[] = {VERDICT_ERROR, VERDICT_UNREACHABLE, VERDICT_CHANGE, VERDICT_KEEP};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        json_object_set_new(reasons, verdict_names[order[i]], largest_first(by_verdict[order[i]]));
    }
    json_object_set_new(reasons, "note", largest_first(notes));
    return reasons;
}

static void add_row(Grid *grid, const char *label, const char *count, const char *text) {
    grid_add_all(grid, (const char *[]){label, count, text, NULL});
}

// Returns whether it told all.
static bool describe_entry(Grid *grid, const char *label, const json_t *entry) {
    const json_t *names = json_object_get(entry, "names");
    const size_t count = json_array_size(names);
    const bool varies = json_object_get(entry, "varies") != NULL;
    g_autoptr(GString) line = g_string_new(varies ? "such as: " : "");
    g_string_append(line, result_text(entry, count == 1 || varies ? "own" : "shared"));
    add_row(grid, label, number_count(count).text, line->str);
    g_string_assign(line, "in");
    for (size_t i = 0; i < MIN(count, (size_t)MOST_NAMES); i++) {
        g_string_append_printf(line, "%s %s", i ? "," : "",
                               json_string_value(json_array_get(names, i)));
    }
    if (count > MOST_NAMES) {
        g_string_append_printf(line, " and %s more", number_count(count - MOST_NAMES).text);
    }
    add_row(grid, "", "", line->str);
    return count <= MOST_NAMES && !varies;
}

void survey_describe_reasons(GString *text, json_t *reasons) {
    g_autoptr(Grid) grid = grid_new("lrw");
    const char *label = NULL;
    json_t *entries = NULL;
    bool is_whole = true;
    json_object_foreach(reasons, label, entries) {
        size_t left_out = 0;
        for (size_t i = 0; i < json_array_size(entries); i++) {
            const json_t *entry = json_array_get(entries, i);
            if (i < MOST_REASONS) {
                add_row(grid, "", "", "");
                is_whole &= describe_entry(grid, label, entry);
            } else {
                left_out += json_array_size(json_object_get(entry, "names"));
            }
        }
        if (left_out > 0) {
            add_row(grid, "", "", "");
            add_row(grid, label, number_count(left_out).text, "for other reasons");
            is_whole = false;
        }
    }
    grid_write(grid, text);
    g_string_append(text, is_whole ? "" : "\n`export survey FILE.csv` has a row for each\n");
}
