// `say`, `wait` and `quit`.
#include "base/number.h"
#include "shell/syntax/command.h"

#include <math.h>

static bool handle_say(Session *session, const Call *call, G_GNUC_UNUSED GError **error) {
    if (session->frontend.json) {
        json_t *result = result_new("say");
        result_set_text(result, "text", call->text);
        session_report(session, result, NULL);
    } else {
        session_print(session, CHANNEL_SAY, call->text);
    }
    return true;
}

static double wait_until(G_GNUC_UNUSED Session *session, void *data, G_GNUC_UNUSED GError **error) {
    const double left = *(const double *)data - seconds_now();
    return left > 0 ? left : ACTIVITY_OVER;
}

static const ActivityKind WAITING = {.work = wait_until, .free = g_free};

static bool handle_wait(Session *session, const Call *call, GError **error) {
    double seconds = INFINITY;
    if (call->count > 0 &&
        (!number_parse(call->words[0], &seconds) || seconds < 0 || seconds > 1e6)) {
        return fail(error, "'%s' is not a number of seconds from 0 to 1e6", call->words[0]);
    }
    if (session_is_watched(session)) {
        const double end = seconds_now() + seconds;
        activity_begin(session, &WAITING, g_memdup2(&end, sizeof end));
    }
    return true;
}

static bool handle_quit(Session *session, G_GNUC_UNUSED const Call *call,
                        G_GNUC_UNUSED GError **error) {
    session->quit = true;
    return true;
}

const Command command_say = {
    .name = "say",
    .usage = "TEXT",
    .summary = "Show a line of text",
    .help = "Shows the rest of its line, any `;` and `#` included.",
    .takes_text = true,
    .handle = handle_say,
};

const Command command_wait = {
    .name = "wait",
    .usage = "[SECONDS]",
    .summary = "Hold a script",
    .help = "Holds a script on the screen until Enter is pressed on an empty line, or at most for "
            "that long. Without a screen it returns at once.",
    .most = 1,
    .handle = handle_wait,
};

const Command command_quit = {
    .name = "quit",
    .alias = "exit",
    .usage = "",
    .summary = "Leave",
    .help = "Ends the program, and any script. `exit` does the same.",
    .handle = handle_quit,
};
