#include "base/number.h"
#include "shell/report/survey_lines.h"
#include "shell/report/survey_text.h"
#include "shell/session/display.h"
#include "shell/session/many_sets.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"
#include "tune/search_words.h"
#include "tune/survey_run.h"
#include "tune/verdict.h"

#include <string.h>

// Judging takes a pass over all the files, so the screen gets it less often as they add up.
static const double SHARE_OF_TIME_SHOWING = 0.1;

static void report(Session *session, const Survey *survey) {
    // The screen has the files as a panel.
    const bool lists_files = !session_has_screen(session);
    if (lists_files && session->frontend.json) {
        g_autoptr(json_t) terms = survey_terms_to_json(survey);
        for (guint i = 0; i < survey->files->len; i++) {
            session_report(session, survey_file_to_json(survey, survey->files->pdata[i], terms),
                           NULL);
        }
    }
    session_report(session, survey_summary_to_json(survey),
                   lists_files ? survey_describe_summary : survey_describe_beside_panel);
    if (lists_files && !session->frontend.json) {
        session_report(session, survey_reasons_to_json(survey), survey_describe_reasons);
    }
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

static void note_unconfirmed(Session *session, const Survey *survey) {
    size_t count = 0;
    for (guint i = 0; i < survey->files->len; i++) {
        count += ((const SurveyFile *)survey->files->pdata[i])->unconfirmed;
    }
    if (count > 0) {
        session_note(session,
                     "%zu of these results are from a release that did not check that settings "
                     "last; survey those files again to be sure",
                     count);
    }
}

static void conclude(Session *session, Survey *survey) {
    show(session, survey);
    report(session, survey);
    session_keep_summary(session, survey_summary_to_json(survey));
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
    note_unconfirmed(session, survey);
    session_confirm(session,
                    "the arrows and Enter open a file; `view survey` returns to the table");
    g_clear_pointer(&session->survey, survey_free);
    session->survey = survey;
    session_keep_summary(session, survey_summary_to_json(survey));
}

static bool names_optimizers(const char *word) {
    g_auto(GStrv) known = setting_words(SETTING_OPTIMIZER);
    g_autofree char *first = g_strndup(word, strcspn(word, ","));
    return g_str_equal(word, "all") || g_strv_contains((const char *const *)known, first);
}

static bool read_ranking(const char *name, Ranking *ranking, GError **error) {
    for (Ranking known = 0; ranking_names[known]; known++) {
        if (g_str_equal(name, ranking_names[known])) {
            *ranking = known;
            return true;
        }
    }
    return fail(error, "rank must be %s or %s, not '%s'", ranking_names[RANK_BY_STEPS],
                ranking_names[RANK_BY_ARITHMETIC], name);
}

static bool read_search(char *const *words, Search *search, Ranking *ranking, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *words; words++) {
        if (!g_str_has_prefix(*words, "rank=")) {
            g_strv_builder_add(builder, *words);
        } else if (!read_ranking(*words + strlen("rank="), ranking, error)) {
            return false;
        }
    }
    g_auto(GStrv) others = g_strv_builder_end(builder);
    return search_read_words(search, others, error);
}

static bool survey_sets(Session *session, SetRequest *request, GError **error) {
    const Choices choices = task_choices(session);
    g_autoptr(Search) search = search_new(&choices.settings);
    Ranking ranking = RANK_BY_STEPS;
    if (!read_search(request->other_words, search, &ranking, error)) {
        return false;
    }
    const bool rates_given = search_axis(search, SETTING_LR) != NULL;
    g_autoptr(DataSets) sets = survey_complete_search(search, choices.loss, error)
                                   ? set_request_open(request, session, error)
                                   : NULL;
    if (!sets) {
        return false;
    }
    g_autoptr(Survey) survey = survey_new(g_steal_pointer(&search), model_text(choices.model),
                                          choices.loss->text, request->load_options);
    survey->ranking = ranking;
    survey->clauses = clauses_copy(model_clauses(choices.model));
    Watcher watcher = {session, 0};
    const SurveyWork work = {choices.model, choices.loss,  sets,
                             rates_given,   show_progress, &watcher};
    if (!survey_run(survey, &work, session_job(session), error)) {
        return false;
    }
    conclude(session, g_steal_pointer(&survey));
    return true;
}

static bool handle(Session *session, const Call *call, GError **error) {
    const bool merges = g_str_equal(call->words[0], "merge");
    g_auto(SetRequest) request = {0};
    if (!set_request_read(&request, session, call->words + merges, names_optimizers, error)) {
        return false;
    }
    if (!merges) {
        return survey_sets(session, &request, error);
    }
    if (*request.other_words || *request.load_options) {
        return fail(error, "`survey merge` takes only files, since they hold their own settings");
    }
    if (request.paths->len == 0) {
        return fail_usage(&command_survey, error);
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
        offer_key(typing, "by");
        offer_key(typing, "rank");
    }
}

const Command command_survey = {
    .name = "survey",
    .usage = "[GLOB...] [by=COLUMN] [rank=] [options of tune and load] | merge FILE...",
    .summary = "Tune many files",
    .help =
        "Searches one grid on every file, with the present model, loss and settings, and judges "
        "the present rate and decay. Under `lr auto` it judges the rate that serves most files. With `by`, each label in that column is a data set, of the files or of the loaded table.\n"
        "`keep`: they reach the target, and last as a winner of `tune` must. `change`: the nearest setting that does is given. "
        "`unreachable`: none does, with the reason. `error`: that file could not be fitted, and "
        "the exit status is 1. The summary has the setting that serves most files, and more "
        "until all are served. Of settings that serve as many it prefers margin, then fewer steps, or under `rank=arithmetic` fewer operations. Ctrl-C keeps what is finished.\n"
        "`survey merge` joins the `--json` output of surveys of different files on one grid.",
    .least = 1,
    .most = ANY_NUMBER,
    .handle = handle,
    .complete = complete,
};
