// One thread: each line's work is done before the next prompt.
#include "tui/tui.h"

#include "tui/prompt.h"

#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>

#include <readline/readline.h>

static Job *job;

static void cancel_work(G_GNUC_UNUSED int number) {
    job->cancelled = true;
}

// Readline calls this when a signal has broken into its read.
static int drop_line(void) {
    if (atomic_exchange(&job->cancelled, false)) {
        rl_replace_line("", 1);
        rl_crlf();
        rl_on_new_line();
        rl_redisplay();
    }
    return 0;
}

static Scene *current_scene(void *session) {
    return session_scene(session);
}

static void finish_work(Session *session) {
    double due = session_work(session);
    while (isfinite(due)) {
        if (due > 0) {
            g_usleep((gulong)(due * G_USEC_PER_SEC));
        }
        due = session_work(session);
    }
}

int tui_plain(const Opening *opening, const Frontend *frontend) {
    setlocale(LC_CTYPE, "");
    job = frontend->job;
    struct sigaction earlier;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = cancel_work}, &earlier);
    Session *session = session_new(frontend);
    prompt_open(current_scene, session);
    rl_signal_event_hook = drop_line;
    rl_outstream = stderr;

    session_open(session, opening);
    for (finish_work(session); !session_has_quit(session); finish_work(session)) {
        g_autofree char *line = prompt_read();
        if (!line) {
            break;
        }
        session_submit(session, line);
    }
    const int status = session_exit_status(session);
    session_free(session);
    sigaction(SIGINT, &earlier, NULL);
    return status;
}
