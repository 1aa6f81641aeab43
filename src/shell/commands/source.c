// `source` and `lesson`.
#include "shell/help/lessons.h"
#include "shell/report/layout.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"
#include "shell/syntax/paths.h"

static bool has_room(Session *session, GError **error) {
    size_t depth = 0;
    for (const GList *link = session->scripts.head; link; link = link->next) {
        depth += ((const Script *)link->data)->text == NULL;
    }
    if (depth < DEEPEST_SOURCE) {
        return true;
    }
    // Even under --keep-going, or a script that sources itself twice would never end.
    for (const GList *link = session->scripts.head; link; link = link->next) {
        script_close(link->data);
    }
    return fail(error, "scripts are nested more than %d deep; does one source itself?",
                DEEPEST_SOURCE);
}

static bool play(Session *session, const char *path, bool is_lesson, GError **error) {
    Script *script = has_room(session, error) ? script_from_file(path, error) : NULL;
    if (!script) {
        return false;
    }
    script->in_lesson = is_lesson || session_script(session)->in_lesson;
    session_script(session)->then_run = false;
    session_drop_waiting(session);
    if (is_lesson) {
        task_begin_lesson(session);
    }
    session_play(session, script);
    return true;
}

static bool handle_source(Session *session, const Call *call, GError **error) {
    g_autofree char *path = path_of_input(session, call->words[0], error);
    return path && play(session, path, false, error);
}

static void describe_lessons(GString *text, json_t *result) {
    g_autoptr(Grid) grid = grid_new("lw");
    const char *name = NULL;
    json_t *title = NULL;
    json_object_foreach(json_object_get(result, "lessons"), name, title) {
        grid_add(grid, name);
        grid_add(grid, json_string_value(title));
    }
    grid_write(grid, text);
    g_string_append(text, "`lesson NAME` plays one; begin with `lesson rate`.");
}

static bool play_lesson(Session *session, const char *name, GError **error) {
    g_autofree char *path = lesson_path(name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_auto(GStrv) names = lessons_list();
        // With no lessons installed, the missing path is the better message.
        if (*names) {
            return fail_unknown(error, "lesson", name, (const char *const *)names);
        }
    }
    if (!play(session, path, true, error)) {
        return false;
    }
    session_script(session)->paged = lesson_is_paged(name);
    return true;
}

static bool handle_lesson(Session *session, const Call *call, GError **error) {
    if (call->count > 0) {
        return play_lesson(session, call->words[0], error);
    }
    g_auto(GStrv) names = lessons_list();
    json_t *result = result_new("lesson"), *lessons = json_object();
    for (char **name = names; *name; name++) {
        g_autofree char *title = lesson_title(*name);
        result_set_text(lessons, *name, title);
    }
    json_object_set_new(result, "lessons", lessons);
    session_report(session, result, describe_lessons);
    return true;
}

static void complete_source(Typing *typing) {
    typing->files = typing->count == 0;
}

static void complete_lesson(Typing *typing) {
    g_auto(GStrv) names = lessons_list();
    offer_all(typing, (const char *const *)names);
}

const Command command_source = {
    .name = "source",
    .usage = "FILE",
    .summary = "Play a script",
    .help = "Carries out the commands in a file. The files that it reads are looked for beside it, "
            "and then in the working folder. Scripts nest up to 32 deep.",
    .least = 1,
    .most = 1,
    .handle = handle_source,
    .complete = complete_source,
};

const Command command_lesson = {
    .name = "lesson",
    .usage = "[NAME]",
    .summary = "List or play the lessons",
    .help = "Plays a lesson, or lists them; `lesson demo` is the opening demo. A lesson begins "
            "from the defaults, and your next `load`, `stream`, `model` or `surface` brings back "
            "the model, loss and settings that you had before it.",
    .most = 1,
    .handle = handle_lesson,
    .complete = complete_lesson,
};
