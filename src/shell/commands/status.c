#include "shell/report/standing.h"
#include "shell/session/racers.h"
#include "shell/syntax/command.h"

static bool handle(Session *session, G_GNUC_UNUSED const Call *call, GError **error) {
    if (!racers_prepare(session, error)) {
        return false;
    }
    standing_report(session, "status", activity_is_moving(session));
    return true;
}

const Command command_status = {
    .name = "status",
    .usage = "",
    .summary = "Where the run stands",
    .help =
        "Shows the state, the step, the rate for the next step, the loss, the best loss that a "
        "direct method finds, and the excess, which for most losses is (loss - best) / best. In a race it "
        "shows the standings.",
    .per_racer = true,
    .handle = handle,
};
