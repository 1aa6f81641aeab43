#include "shell/session/task.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

static bool handle(Session *session, const Call *call, GError **error) {
    if (!*call->text) {
        return command_execute(session, "help surfaces", error);
    }
    g_autofree char *text = words_formula(call->text, error);
    g_autoptr(Surface) surface =
        text ? surface_new(text, model_clauses(task_choices(session).model), error) : NULL;
    if (!surface) {
        return false;
    }
    task_change_subject(session);
    task_end_lesson(session);
    task_replace(session, session->table, session->model, NULL, surface);
    session_confirm(session, "surface %s", surface->text);
    return true;
}

static void complete(Typing *typing) {
    for (const SurfaceKind *kind = surface_kinds; kind->name && typing->count == 0; kind++) {
        offer(typing, kind->name);
    }
}

const Command command_surface = {
    .name = "surface",
    .usage = "NAME | = EXPRESSION",
    .summary = "Minimise a function",
    .help =
        "Minimises a function of `x` and `y`, with no data: one of those that `help surfaces` "
        "lists, or your own, as in `surface = x^2 + 10*y^2`. `load` or `model` returns to data.",
    .takes_text = true,
    .handle = handle,
    .complete = complete,
};
