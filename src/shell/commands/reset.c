// `reset` and `forget`.
#include "run/online.h"
#include "shell/session/racers.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"

static bool handle_reset(Session *session, G_GNUC_UNUSED const Call *call,
                         G_GNUC_UNUSED GError **error) {
    activity_pause(session);
    if (racers_can_repeat(session, NULL)) {
        racers_reset(session);
    } else {
        racers_leave_ghosts(session);
        online_restart(session->solo.run);
        session->ending = STATUS_FINE;
    }
    return true;
}

static bool handle_forget(Session *session, G_GNUC_UNUSED const Call *call,
                          G_GNUC_UNUSED GError **error) {
    session_drop_waiting(session);
    activity_pause(session);
    task_forget_all(session);
    return true;
}

const Command command_reset = {
    .name = "reset",
    .usage = "",
    .summary = "Return to the start",
    .help =
        "Returns to the start and keeps the settings. The old path stays faintly on the screen.",
    .handle = handle_reset,
};

const Command command_forget = {
    .name = "forget",
    .usage = "",
    .summary = "Return to the defaults",
    .help =
        "Forgets the data, the model with its `where`, `weights`, lets and bounds, the loss, the race and every setting but `speed`. "
        "A saved script begins with it.",
    .handle = handle_forget,
};
