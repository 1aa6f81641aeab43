#include "plot/panels/panel.h"
#include "plot/view/view_verbs.h"
#include "shell/report/layout.h"
#include "shell/session/display.h"
#include "shell/session/racers.h"
#include "shell/syntax/command.h"

static void explain(GString *text, bool markdown) {
    g_autoptr(Grid) panels = grid_new("lw");
    grid_add_all(panels, (const char *[]){"Panel", "Shows", NULL});
    for (size_t i = 0; i < PANEL_COUNT; i++) {
        grid_add_code(panels, panel_types[i]->name, markdown);
        grid_add(panels, panel_types[i]->help);
    }
    g_autoptr(Grid) verbs = grid_new("lw");
    grid_add_all(verbs, (const char *[]){"Verb", "Does", NULL});
    for (const ViewVerb *verb = view_verbs; verb->name; verb++) {
        g_autofree char *usage = g_strchomp(g_strjoin(" ", verb->name, verb->usage, NULL));
        grid_add_code(verbs, usage, markdown);
        grid_add(verbs, verb->help);
    }
    (markdown ? grid_write_markdown : grid_write)(panels, text);
    g_string_append_c(text, '\n');
    (markdown ? grid_write_markdown : grid_write)(verbs, text);
}

static bool handle(Session *session, const Call *call, GError **error) {
    if (call->count == 0) {
        return command_execute(session, "help view", error);
    }
    // Only a plane needs the runs, for the names of their parameters.
    if (g_str_equal(call->words[0], "plane") && call->count > 2 &&
        !racers_prepare(session, error)) {
        return false;
    }
    g_autoptr(Scene) scene = session_scene(session);
    g_autofree char *command = NULL;
    if (!view_apply(&session->view, scene, call->words, &command, error)) {
        return false;
    }
    if (command) {
        Script *script = script_from_text(NULL, command);
        script->typed = session_script(session)->typed;
        session_play(session, script);
    }
    return true;
}

static void complete(Typing *typing) {
    g_auto(GStrv) offers = view_offers(typing->scene, typing->words, typing->count);
    offer_all(typing, (const char *const *)offers);
}

const Command command_view = {
    .name = "view",
    .usage = "PANEL... | VERB ...",
    .summary = "Choose what to look at",
    .help =
        "Shows one panel alone, or several: `view 3d`, `view surface loss rate`. A verb changes "
        "how they are drawn: `view contours`, `view zoom in`. A view never changes a number, "
        "and `export picture` draws the same one.\n"
        "A click on the surface starts the run from there, and the wheel zooms. A click on a "
        "curve, or Left and Right on an empty line, reads a step off it.",
    .most = ANY_NUMBER,
    .handle = handle,
    .complete = complete,
    .explain = explain,
};
