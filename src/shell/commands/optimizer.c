#include "shell/syntax/command.h"

static bool handle(Session *session, const Call *call, GError **error) {
    g_autofree char *line = g_strconcat("set optimizer ", call->text, NULL);
    return command_execute(session, line, error);
}

static void complete(Typing *typing) {
    (typing->count == 0 ? offer_optimizers : offer_assignments)(typing);
}

const Command command_optimizer = {
    .name = "optimizer",
    .usage = "[NAME [KEY=VALUE...]]",
    .summary = "Switch the optimizer",
    .help = "Switches to one of those that `help optimizers` lists, or to the `next` or `previous` "
            "one, and changes any settings with it. In mid-run the coefficients stay, and the "
            "optimizer's memory is cleared. A rate that you set stays too; `lr=auto` derives a "
            "new one.",
    .takes_text = true,
    .per_racer = true,
    .handle = handle,
    .complete = complete,
};
