#include "shell/console.h"

#include "shell/session/state.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.5, SECONDS_BETWEEN_UPDATES = 0.1;
enum { SECONDS_TO_STOP = 5, BAR_WIDTH = 24, PROGRESS_WIDTH = 60 };

static struct {
    Job job;
    bool output_failed, progress_shown;
    double progress_due;
    volatile sig_atomic_t signal;
} console;

static void clear_progress(void) {
    if (console.progress_shown) {
        (void)fprintf(stderr, "\r%*s\r", PROGRESS_WIDTH, "");
    }
    console.progress_shown = false;
    console.progress_due = 0;
}

static void show_progress(G_GNUC_UNUSED void *listener, const char *activity, double share) {
    const double now = seconds_now();
    if (console.progress_due == 0) {
        console.progress_due = now + QUIET_SECONDS;
    }
    if (now >= console.progress_due) {
        share = fmin(fmax(share, 0), 1);
        g_autofree char *bar = g_strnfill((size_t)(share * BAR_WIDTH), '#');
        (void)fprintf(stderr, "\r[%-*s] %3.0f%% %-24.24s", BAR_WIDTH, bar, 100 * share, activity);
        console.progress_shown = true;
        console.progress_due = now + SECONDS_BETWEEN_UPDATES;
    }
}

static void print(G_GNUC_UNUSED void *owner, Channel channel, const char *text) {
    clear_progress();
    if (channel == CHANNEL_NOTE || channel == CHANNEL_ERROR) {
        (void)fprintf(stderr, "%s\n", text);
    } else if (!console.output_failed && (puts(text) == EOF || fflush(stdout) != 0)) {
        if (!console.signal) {
            (void)fprintf(stderr, "ravine: cannot write the results: %s\n", g_strerror(errno));
        }
        console.output_failed = true;
    }
}

Frontend console_frontend(bool json, bool keep_going, bool interactive) {
    const bool can_redraw = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    console.job.on_progress = can_redraw ? show_progress : NULL;
    return (Frontend){
        .print = print,
        .job = &console.job,
        .json = json,
        .keep_going = keep_going,
        .interactive = interactive,
    };
}

static void on_signal(int number) {
    console.signal = number;
    atomic_store(&console.job.cancelled, true);
    // Work that cannot be cancelled, such as a library's factorisation, is not waited for long.
    alarm(SECONDS_TO_STOP);
}

// Without SA_RESTART, so that a read from a silent pipe ends too.
static void catch_signals(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction old;
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) {
            sigaction(fatal[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
        }
    }
}

int console_run(const Opening *opening, const Frontend *frontend) {
    catch_signals();
    Session *session = session_new(frontend);
    session_open(session, opening);
    for (double due = 0; isfinite(due) && !console.output_failed; due = session_work(session)) {
        if (due > 0) {
            g_usleep((gulong)(due * G_USEC_PER_SEC));
        }
    }
    clear_progress();
    const int status = console.output_failed ? STATUS_FAILED : session_exit_status(session);
    session_free(session);
    if (console.signal) {
        (void)signal(console.signal, SIG_DFL);
        (void)raise(console.signal);
    }
    return status;
}
