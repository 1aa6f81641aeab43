#include "shell/help/manual.h"
#include "shell/syntax/command.h"

static void describe(GString *text, json_t *result) {
    g_string_append(text, result_text(result, "text"));
}

static bool handle(Session *session, const Call *call, GError **error) {
    g_autofree char *page = manual_page(call->words[0], error);
    if (!page) {
        return false;
    }
    json_t *result = result_new("help");
    result_set_text(result, "text", page);
    session_report(session, result, describe);
    return true;
}

static void complete(Typing *typing) {
    g_autofree const char **topics = manual_topics();
    offer_all(typing, topics);
}

const Command command_help = {
    .name = "help",
    .alias = "?",
    .usage = "[TOPIC]",
    .summary = "Explain something",
    .help = "Lists the commands, or explains a command, setting, optimizer, loss or surface. "
            "`settings`, `optimizers`, `losses`, `surfaces` and `keys` are lists.",
    .most = 1,
    .handle = handle,
    .complete = complete,
};
