// The event loop. It sleeps in poll until a key, mail from the worker, a signal or a frame is due.
#include "tui/tui.h"

#include "tui/controls.h"
#include "tui/editor.h"
#include "tui/signals.h"
#include "tui/terminal.h"
#include "tui/wakeup.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    Screen screen;
    GString *typed;
    size_t handled; // of the typed bytes
    double overdue_at;
    bool over;
} EventLoop;

// As after a hang-up, the process ends in a few seconds even if the worker is stuck.
static void lose_terminal(EventLoop *loop) {
    raise(SIGHUP);
    loop->over = true;
}

static void read_keyboard(EventLoop *loop) {
    char bytes[4096];
    const ssize_t count = read(terminal_keyboard(), bytes, sizeof bytes);
    if (count > 0) {
        g_string_erase(loop->typed, 0, (gssize)loop->handled);
        loop->handled = 0;
        g_string_append_len(loop->typed, bytes, count);
        loop->overdue_at = INFINITY;
    } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
        lose_terminal(loop);
    }
}

// True if Readline has been given something.
static bool handle_typed(EventLoop *loop) {
    while (loop->handled < loop->typed->len) {
        const char *bytes = loop->typed->str + loop->handled;
        const size_t length = loop->typed->len - loop->handled;
        TerminalInput input;
        const size_t taken = input_parse(bytes, length, seconds_now() >= loop->overdue_at, &input);
        if (taken == 0) {
            loop->overdue_at =
                fmin(loop->overdue_at, seconds_now() + input_patience(bytes, length));
            return false;
        }
        loop->handled += taken;
        loop->overdue_at = INFINITY;
        if (!controls_handle(&loop->screen, &input)) {
            return true;
        }
    }
    return false;
}

// The worker goes on meanwhile. No signal tells a running job of `fg`, so this has to keep looking.
static void await_foreground(void) {
    while (terminal_is_taken() && !signals_ask_to_end()) {
        g_usleep(G_USEC_PER_SEC / 20);
    }
}

static void handle_signals(EventLoop *loop) {
    const bool suspended = signals_take(SIGTSTP);
    if (suspended) {
        terminal_release();
        signals_suspend();
    }
    const bool continued = signals_take(SIGCONT) || suspended;
    if (continued) {
        await_foreground();
    }
    loop->over |= signals_ask_to_end();
    if (continued && !loop->over) {
        terminal_reclaim();
    }
    if (signals_take(SIGWINCH) || continued) {
        window_resize(&loop->screen.window);
    }
    if (signals_take(SIGINT)) {
        controls_interrupt(&loop->screen);
    }
}

static void await_events(EventLoop *loop, double seconds) {
    struct pollfd sources[] = {{.fd = terminal_keyboard(), .events = POLLIN},
                               {.fd = wakeup_descriptor(), .events = POLLIN}};
    poll(sources, G_N_ELEMENTS(sources), isinf(seconds) ? -1 : (int)ceil(fmax(seconds, 0) * 1000));
    if (sources[0].revents) {
        read_keyboard(loop);
    }
    if (sources[1].revents) {
        wakeup_clear();
    }
}

static void pump(void *owner) {
    EventLoop *loop = owner;
    Window *window = &loop->screen.window;
    if (handle_typed(loop)) {
        return;
    }
    window_receive(window, worker_take_mail(loop->screen.worker));
    loop->over |= window->standing.quit;
    if (!loop->over) {
        const double next_frame = window_update(window);
        await_events(loop, fmin(next_frame, loop->overdue_at - seconds_now()));
        handle_signals(loop);
    }
    if (loop->over) {
        editor_abandon();
    }
}

static Scene *current_scene(void *owner) {
    Scene *scene = ((EventLoop *)owner)->screen.window.scene;
    return scene ? scene_ref(scene) : NULL;
}

static int refuse(GError *error) {
    fprintf(stderr, "ravine: %s\n", error->message);
    g_error_free(error);
    return 1;
}

int tui_screen(const Opening *opening, bool ascii) {
    GError *error = NULL;
    EventLoop loop = {.overdue_at = INFINITY};
    setlocale(LC_CTYPE, "");
    if (!wakeup_open(&error)) {
        return refuse(error);
    }
    editor_open(pump, current_scene, &loop);
    signals_catch();
    if (!terminal_open(ascii, &error)) {
        signals_release();
        return refuse(error);
    }
    loop.typed = g_string_new(NULL);
    loop.screen.worker = worker_start(opening);
    window_open(&loop.screen.window);
    while (!loop.over) {
        g_autofree char *line = editor_read();
        if (line) {
            controls_submit(&loop.screen, line);
        } else if (!editor_was_abandoned()) {
            loop.over = true;
        }
    }
    terminal_close();
    window_close(&loop.screen.window);
    g_string_free(loop.typed, TRUE);
    const int status = worker_stop(loop.screen.worker);
    signals_release();
    return status;
}
