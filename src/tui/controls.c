#include "tui/controls.h"

#include "shell/syntax/keys.h"
#include "tui/editor.h"
#include "tui/terminal.h"

enum { WHEEL_ROWS = 3 };

void controls_submit(Screen *screen, const char *line) {
    window_turn_page(&screen->window);
    if (*line) {
        log_add(screen->window.log, LOG_TYPED, line);
    }
    worker_submit(screen->worker, line);
}

void controls_interrupt(Screen *screen) {
    window_turn_page(&screen->window);
    worker_cancel(screen->worker);
    editor_abandon();
}

static int page_rows(const Window *window) {
    return MAX(window->grid->rows - 5, 1);
}

static void page_up(Screen *screen) {
    log_scroll(screen->window.log, -page_rows(&screen->window));
}

static void page_down(Screen *screen) {
    log_scroll(screen->window.log, page_rows(&screen->window));
}

static void redraw(Screen *screen) {
    terminal_reclaim();
    window_turn_page(&screen->window);
    window_resize(&screen->window);
}

static bool is_key(const TerminalInput *input, const char *bytes) {
    return input->text_length == strlen(bytes) && memcmp(input->text, bytes, strlen(bytes)) == 0;
}

static bool is_enter(const TerminalInput *input) {
    return is_key(input, "\r") || is_key(input, "\n");
}

static bool handle_screen_key(Screen *screen, const TerminalInput *input) {
    static const struct {
        const char *bytes;
        void (*act)(Screen *screen);
    } bindings[] = {{"\033[5~", page_up}, {"\033[6~", page_down}, {"\f", redraw}};
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++) {
        if (is_key(input, bindings[i].bytes)) {
            bindings[i].act(screen);
            return true;
        }
    }
    return false;
}

// While the log covers the panels, Enter and space read on as in a pager, and Esc closes it.
static bool handle_pager_key(Screen *screen, const TerminalInput *input) {
    if (screen->window.rows_below > 0 && (is_enter(input) || is_key(input, " "))) {
        page_down(screen);
    } else if (is_enter(input) || is_key(input, "\033")) {
        window_turn_page(&screen->window);
    } else {
        return false;
    }
    return true;
}

static char *arrow_command(const Screen *screen, const TerminalInput *input) {
    static const char finals[] = {
        [ARROW_LEFT] = 'D', [ARROW_RIGHT] = 'C', [ARROW_UP] = 'A', [ARROW_DOWN] = 'B'};
    const Window *window = &screen->window;
    if (is_enter(input) && !window->standing.waiting) {
        return painter_arrow_command(window->painter, ARROW_ENTER);
    }
    const char *final = input->text_length == 3 && input->text[0] == '\033'
                            ? memchr(finals, input->text[2], sizeof finals)
                            : NULL;
    return final ? painter_arrow_command(window->painter, (ArrowKey)(final - finals)) : NULL;
}

// Moving a cursor or zooming is not worth a line of the log each time.
static bool submit_gesture(Screen *screen, char *command, bool logged) {
    g_autofree char *line = command;
    if (line && logged) {
        controls_submit(screen, line);
    } else if (line) {
        worker_submit(screen->worker, line);
    }
    return line != NULL;
}

static bool handle_idle_key(Screen *screen, const TerminalInput *input) {
    const bool covered = window_is_covered(&screen->window);
    if (covered && handle_pager_key(screen, input)) {
        return true;
    }
    for (const Key *key = keys; key->key && input->text_length == 1; key++) {
        if (key->key == input->text[0]) {
            controls_submit(screen, key->command);
            return true;
        }
    }
    // With nothing to close, Esc would wait as Readline's Meta and swallow the next letter.
    return (is_key(input, "\033") && !editor_is_vi()) ||
           (!covered && submit_gesture(screen, arrow_command(screen, input), is_enter(input)));
}

static void handle_pointer(Screen *screen, const TerminalInput *input) {
    const Window *window = &screen->window;
    const bool click = input->action == POINTER_CLICK;
    if (!window->panels) {
        return;
    }
    if (input->row < window->rule_row && input->column < window->grid->columns) {
        submit_gesture(
            screen,
            painter_pointer_command(window->painter, input->action, input->column, input->row),
            click);
    } else if (!click) {
        log_scroll(window->log, input->action == POINTER_WHEEL_UP ? -WHEEL_ROWS : WHEEL_ROWS);
    }
}

static bool handle_key(Screen *screen, const TerminalInput *input) {
    if (is_key(input, "\003")) {
        controls_interrupt(screen);
        return false;
    }
    if (handle_screen_key(screen, input) || (editor_is_idle() && handle_idle_key(screen, input))) {
        return true;
    }
    editor_key(input->text, input->text_length);
    return false;
}

bool controls_handle(Screen *screen, const TerminalInput *input) {
    screen->window.stale = true;
    switch (input->kind) {
    case INPUT_KEY:
        return handle_key(screen, input);
    case INPUT_PASTE:
        editor_paste(input->text, input->text_length);
        return false;
    case INPUT_POINTER:
        handle_pointer(screen, input);
        return true;
    case INPUT_IGNORED:
        break;
    }
    return true;
}
