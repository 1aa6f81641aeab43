#include "base/number.h"
#include "shell/report/layout.h"
#include "shell/report/survey_lines.h"
#include "shell/session/display.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"
#include "shell/syntax/paths.h"
#include "shell/syntax/words.h"
#include "tune/search_words.h"
#include "tune/verdict.h"

#include <string.h>

// Judging takes a pass over all the files, so the screen gets it less often as they add up.
static const double SHARE_OF_TIME_SHOWING = 0.1;

static void describe_files(GString *text, json_t *files) {
    g_autoptr(Grid) grid = grid_new("lll");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        grid_add(grid, result_text(file, "file"));
        grid_add(grid, result_text(file, "verdict"));
        grid_add(grid, result_text(file, "reason"));
    }
    grid_write(grid, text);
}

static void describe_summary(GString *text, json_t *result) {
    json_t *summary = json_object_get(result, "summary");
    const double files = result_number(summary, "files");
    trial_describe(g_string_append(text, "judged: "), json_object_get(summary, "current"));
    if (json_is_true(json_object_get(summary, "rate_picked"))) {
        g_string_append(text, " (lr is auto, so the rate that serves most files)");
    }
    g_string_append_printf(text, "\n%s file%s:", number_count((uint64_t)files).text,
                           files == 1 ? "" : "s");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        g_string_append_printf(
            text, "%s %s %s", verdict ? "," : "",
            number_count((uint64_t)result_number(summary, verdict_names[verdict])).text,
            verdict_names[verdict]);
    }
    const json_t *cover = json_object_get(summary, "cover");
    for (size_t i = 0; i < json_array_size(cover); i++) {
        json_t *setting = json_array_get(cover, i);
        trial_describe(g_string_append(text, i ? "\n  then " : "\nbest for most: "), setting);
        g_string_append_printf(text, " serves %s%s",
                               number_count((uint64_t)result_number(setting, "files")).text,
                               i ? " more" : "");
    }
}

static void report(Session *session, const Survey *survey) {
    g_autoptr(json_t) terms = session->frontend.json ? survey_terms_to_json(survey) : NULL;
    g_autoptr(json_t) files = json_array();
    // The screen has the table as a panel.
    for (guint i = 0; i < survey->files->len && !session_has_screen(session); i++) {
        json_t *line = survey_file_to_json(survey, survey->files->pdata[i], terms);
        if (terms) {
            session_report(session, line, NULL);
        } else {
            json_array_append_new(files, line);
        }
    }
    if (!terms) {
        session_report(session, g_steal_pointer(&files), describe_files);
    }
    session_report(session, survey_summary_to_json(survey), describe_summary);
}

static void show(Session *session, Survey *survey) {
    survey_judge(survey);
    listing_unref(session->listing);
    session->listing = listing_of(survey);
    view_feature(&session->view, PANEL_SURVEY);
}

typedef struct {
    Session *session;
    double next_showing;
} Watcher;

static void show_progress(Survey *survey, void *data) {
    Watcher *watcher = data;
    const double began = seconds_now();
    if (display_is_due(watcher->session) && began >= watcher->next_showing) {
        show(watcher->session, survey);
        display_refresh(watcher->session);
        watcher->next_showing = began + (seconds_now() - began) / SHARE_OF_TIME_SHOWING;
    }
}

static void conclude(Session *session, Survey *survey) {
    show(session, survey);
    report(session, survey);
    g_clear_pointer(&session->offered, g_free);
    if (survey->cover->len > 0) {
        trial_offer(session, survey->search, g_array_index(survey->cover, Coverage, 0).trial);
    }
    if (survey->unfinished->len > 0) {
        session_note(session, "stopped after %u of %u files; %s is among those left",
                     survey->files->len, survey->files->len + survey->unfinished->len,
                     (const char *)survey->unfinished->pdata[survey->unfinished->len - 1]);
        session->failed = true;
    }
    if (survey->counts[VERDICT_ERROR] > 0) {
        session_note(session, "%zu of the files could not be surveyed",
                     survey->counts[VERDICT_ERROR]);
        session->failed = true;
    }
    session_confirm(session,
                    "the arrows and Enter open a file; `view survey` returns to the table");
    g_clear_pointer(&session->survey, survey_free);
    session->survey = survey;
}

static bool names_optimizers(const char *word) {
    g_auto(GStrv) known = setting_words(SETTING_OPTIMIZER);
    g_autofree char *first = g_strndup(word, strcspn(word, ","));
    return g_str_equal(word, "all") || g_strv_contains((const char *const *)known, first);
}

typedef struct {
    GPtrArray *paths;
    GStrv load_options, search_words;
} Request;

static void request_clear(Request *request) {
    g_ptr_array_unref(request->paths);
    g_strfreev(request->load_options);
    g_strfreev(request->search_words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool read_request(Session *session, char *const *words, Request *request, GError **error) {
    g_autoptr(GStrvBuilder) loading = g_strv_builder_new();
    g_autoptr(GStrvBuilder) searching = g_strv_builder_new();
    for (; *words; words++) {
        g_autofree char *key = words_key(*words, &(const char *){NULL});
        const bool is_option = key ? !strpbrk(key, "/*.") : names_optimizers(*words);
        if (is_option && !g_file_test(*words, G_FILE_TEST_IS_REGULAR)) {
            g_strv_builder_add(
                key && g_strv_contains(table_option_names, key) ? loading : searching, *words);
        } else if (!paths_matching(session, *words, request->paths, error)) {
            return false;
        }
    }
    request->load_options = g_strv_builder_end(loading);
    request->search_words = g_strv_builder_end(searching);
    return request->paths->len > 0 || fail_usage(&command_survey, error);
}

static bool survey_files(Session *session, const Request *request, GError **error) {
    const Choices choices = task_choices(session);
    g_autoptr(Search) search = search_new(&choices.settings);
    g_auto(TableOptions) reading = {0};
    if (!task_table_options(&reading, request->load_options, error) ||
        !search_read_words(search, request->search_words, error) ||
        !survey_complete_search(search, choices.loss, error)) {
        return false;
    }
    g_autoptr(Survey) survey =
        survey_new(g_steal_pointer(&search), choices.model ? model_text(choices.model) : NULL,
                   choices.loss->text, request->load_options);
    for (guint i = 0; i < request->paths->len; i++) {
        survey_add_file(survey, request->paths->pdata[i]);
    }
    Watcher watcher = {session, 0};
    const SurveyWork work = {choices.model, choices.loss, &reading, show_progress, &watcher};
    if (!survey_run(survey, &work, session_job(session), error)) {
        return false;
    }
    conclude(session, g_steal_pointer(&survey));
    return true;
}

static bool handle(Session *session, const Call *call, GError **error) {
    const bool merges = g_str_equal(call->words[0], "merge");
    g_auto(Request) request = {.paths = g_ptr_array_new_with_free_func(g_free)};
    if (!read_request(session, call->words + merges, &request, error)) {
        return false;
    }
    if (!merges) {
        return survey_files(session, &request, error);
    }
    if (*request.search_words || *request.load_options) {
        return fail(error, "`survey merge` takes only files, since they hold their own settings");
    }
    Survey *survey = survey_merge(request.paths, session_job(session), error);
    if (survey) {
        conclude(session, survey);
        session->offered_by_merge = survey->cover->len > 0;
    }
    return survey != NULL;
}

static void complete(Typing *typing) {
    typing->files = true;
    if (typing->count == 0) {
        offer(typing, "merge");
    } else if (*typing->word) {
        offer_search_words(typing);
    }
}

const Command command_survey = {
    .name = "survey",
    .usage = "GLOB... [options of tune and load] | merge FILE...",
    .summary = "Tune many files",
    .help =
        "Searches one grid on every file, with the present model, loss and settings, and judges "
        "the present rate and decay. Under `lr auto` it judges the rate that serves most files.\n"
        "`keep`: they reach the target. `change`: the nearest setting that does is given. "
        "`unreachable`: none does, with the reason. `error`: that file could not be fitted, and "
        "the exit status is 1. The summary has the setting that serves most files, and more "
        "until all are served. Ctrl-C keeps what is finished.\n"
        "`survey merge` joins the `--json` output of surveys of different files on one grid.",
    .least = 1,
    .most = ANY_NUMBER,
    .handle = handle,
    .complete = complete,
};
