#include "base/number.h"
#include "shell/session/racers.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"

#include <string.h>

static const char CHECKSUM[] = "checksum=";

enum { LONGEST_MODEL_SHOWN = 400 };

static void describe(GString *text, json_t *result) {
    const size_t columns = json_array_size(json_object_get(result, "columns"));
    const uint64_t rows = (uint64_t)result_number(result, "rows");
    g_string_append_printf(text, "%s: %s row%s, %s column%s", result_text(result, "file"),
                           number_count(rows).text, rows == 1 ? "" : "s",
                           number_count(columns).text, columns == 1 ? "" : "s");
    const char *model = result_text(result, "model");
    if (model) {
        g_string_append_printf(text, "\nmodel %.*s%s", LONGEST_MODEL_SHOWN, model,
                               strlen(model) > LONGEST_MODEL_SHOWN ? " ..." : "");
    }
}

static void report(Session *session) {
    const Table *table = session->table;
    json_t *result = result_new("load"), *names = json_array();
    for (size_t i = 0; i < table->column_count; i++) {
        json_array_append_new(names, result_from_text(table->columns[i].name));
    }
    result_set_text(result, "file", table->path);
    result_set_count(result, "rows", (double)table->rows);
    json_object_set_new(result, "columns", names);
    result_set_text(result, "model", session->solo.design ? session->solo.design->text : NULL);
    // A lesson tells its own story.
    if (session_script(session)->in_lesson && !session->frontend.json) {
        json_decref(result);
        return;
    }
    session_report(session, result, describe);
    session_note_once(session, table->notes);
}

static void compare_checksum(Session *session, const char *expected) {
    g_autofree char *found = expected ? table_checksum(session->table) : NULL;
    if (g_strcmp0(found, expected) != 0) {
        session_note(session,
                     "the data in %s has changed since this script was saved, "
                     "so the numbers will differ",
                     session->table->path);
    }
}

// What was set for other data is easily forgotten.
static void note_kept_settings(Session *session) {
    const Settings usual = settings_default(), *settings = racer_settings(&session->solo);
    const SettingMask kept = settings_difference(settings, &usual);
    g_autoptr(GString) text = g_string_new(NULL);
    settings_append(text, settings, kept & ~SETTING_BIT(SETTING_OPTIMIZER));
    if (text->len > 0) {
        session_confirm(session, "still set:%s (`forget` clears them)", text->str);
    }
}

static bool handle(Session *session, const Call *call, GError **error) {
    const char *checksum = NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char *const *word = call->words + 1; *word; word++) {
        if (g_str_has_prefix(*word, CHECKSUM)) {
            checksum = *word + strlen(CHECKSUM);
        } else {
            g_strv_builder_add(builder, *word);
        }
    }
    g_auto(GStrv) options = g_strv_builder_end(builder);
    g_autoptr(Table) table = task_read_table(session, call->words[0], options, error);
    if (!table) {
        return false;
    }
    const Choices choices = task_choices(session);
    g_autoptr(GError) misfit = NULL;
    g_autoptr(Design) design =
        design_new(choices.model, table, loss_needs(choices.loss), session_job(session), &misfit);
    if (!job_continues(session_job(session), error)) {
        return false;
    }
    session_script(session)->then_run = false;
    session_drop_waiting(session);
    task_end_lesson(session);
    task_replace(session, table, session->model, design, NULL);
    g_strfreev(session->load_options);
    session->load_options = g_steal_pointer(&options);
    report(session);
    compare_checksum(session, checksum);
    if (script_is_spent(session_script(session))) {
        note_kept_settings(session);
    }
    if (misfit) {
        session_note(session, "%s: %s",
                     session->model ? "the model does not fit this file" : "no model yet",
                     misfit->message);
    } else if (session_has_screen(session) && script_is_spent(session_script(session))) {
        session_note(session, "Press space, or type `run`, to descend.");
    }
    return true;
}

const Command command_load = {
    .name = "load",
    .usage =
        "FILE [sep= decimal= header= skip= names=a,b encoding= dates= summaries=] [by=COLUMN group=LABEL]",
    .summary = "Read a table",
    .help = "Reads a table and begins again, with the same settings. `-` is standard input. "
            "The layout of the file is worked out, and the options overrule that: `sep` is "
            "`comma`, `semicolon`, `tab`, `space`, a character, or `mixed` for serial lines. "
            "`dates` is `dmy`, `mdy` or `ymd`, and `summaries=keep` reads totals as rows. "
            "Columns with no header are `c1`, `c2`, and so on.\n"
            "The model that was last given applies to the new file. Without one, the last numeric "
            "column is fitted on the other numeric ones.\n"
            "`by=unit group=A17` keeps only the rows whose `unit` is A17.\n"
            "`checksum=`, which `save` writes, makes it say so if the data has changed.",
    .least = 1,
    .most = ANY_NUMBER,
    .handle = handle,
    .complete = offer_table_file,
};
