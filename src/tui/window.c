#include "tui/window.h"

#include "tui/footer.h"
#include "tui/terminal.h"

#include <math.h>

enum { LEAST_COLUMNS = 40, LEAST_ROWS = 14 };
enum { FIXED_ROWS = 3 }; // the rule, the prompt and the key bar

// A little under a sixtieth, so as never to fall behind the scenes.
static const double frame_seconds = 1.0 / 62;
// Words that have been up this long have been seen, and the next may take their place.
static const double reading_seconds = 0.5;

void window_open(Window *window) {
    *window = (Window){.painter = painter_new(), .log = log_new()};
    window_resize(window);
}

void window_close(Window *window) {
    g_clear_pointer(&window->scene, scene_unref);
    g_clear_pointer(&window->grid, cell_grid_free);
    g_clear_pointer(&window->panels, cell_grid_free);
    painter_free(window->painter);
    log_free(window->log);
}

void window_resize(Window *window) {
    g_clear_pointer(&window->grid, cell_grid_free);
    g_clear_pointer(&window->panels, cell_grid_free);
    window->grid = terminal_new_grid();
    log_fit(window->log, window->grid);
    window->log_rows = window->said_rows = 0;
    window->stale = true;
}

void window_turn_page(Window *window) {
    log_turn_page(window->log);
    window->may_shrink = window->stale = true;
}

// Only a script's next words replace its last ones, and nothing replaces what is being read.
static bool begins_page(const Window *window, Channel channel, double now) {
    const bool said = log_page_is_said(window->log);
    const bool seen = now - (said ? window->said_at : window->printed_at) > reading_seconds;
    if (window_is_covered(window) && seen) {
        return false;
    }
    return channel == CHANNEL_SAY ? !said || seen : !said && seen;
}

static void receive_message(Window *window, const Message *message) {
    static const LogKind kinds[] = {[CHANNEL_RESULT] = LOG_RESULT,
                                    [CHANNEL_NOTE] = LOG_NOTE,
                                    [CHANNEL_ERROR] = LOG_ERROR,
                                    [CHANNEL_SAY] = LOG_SAY};
    const double now = seconds_now();
    if (begins_page(window, message->channel, now)) {
        log_turn_page(window->log);
    }
    log_add(window->log, kinds[message->channel], message->text);
    window->printed_at = now;
    window->said_at = message->channel == CHANNEL_SAY ? now : window->said_at;
}

void window_receive(Window *window, Mail mail) {
    g_autoptr(GArray) messages = g_steal_pointer(&mail.messages);
    for (guint i = 0; messages && i < messages->len; i++) {
        receive_message(window, &g_array_index(messages, Message, i));
    }
    if (mail.scene) {
        g_clear_pointer(&window->scene, scene_unref);
        window->scene = g_steal_pointer(&mail.scene);
        window->panels_stale = true;
    }
    const Mail *was = &window->standing;
    window->stale |= messages || mail.percent != was->percent || mail.answered != was->answered ||
                     mail.waiting != was->waiting || strcmp(mail.activity, was->activity) != 0;
    window->standing = mail;
}

// The panels give way to a page of middling length. A longer one covers them instead, since they
// would be too small to read. They take the room back only when the user has done something, and
// never from a lesson, so that they do not jump about.
static int choose_log_rows(Window *window) {
    const int rows = window->grid->rows, page = log_page_rows(window->log);
    const int usual = CLAMP(rows / 7, 2, 8), most = MAX(rows / 3 - 1, usual);
    if (log_page_is_said(window->log) && page <= most) {
        window->said_rows = MAX(window->said_rows, page);
    }
    const int least = MAX(usual, window->said_rows);
    const bool shrinks = window->may_shrink && window->standing.answered && page <= most;
    window->may_shrink &= !window->standing.answered;
    return MAX(MAX(least, page <= most ? page : 0), shrinks ? 0 : window->log_rows);
}

static void paint_panels(Window *window, double now) {
    window->panels_stale =
        window->scene && painter_draw(window->painter, window->scene, window->panels, now);
    window->frame_due = fmax(window->frame_due + frame_seconds, now + frame_seconds / 2);
    window->stale = true;
}

static void fit_panels(Window *window, double now) {
    const CellGrid *grid = window->grid;
    window->log_rows = choose_log_rows(window);
    const int rows = grid->rows - FIXED_ROWS - window->log_rows;
    if (!window->panels || window->panels->rows != rows) {
        g_clear_pointer(&window->panels, cell_grid_free);
        window->panels = cell_grid_new(grid->columns, rows, grid->style);
        paint_panels(window, now);
    }
}

static char *notice_new(const Window *window) {
    if (window->rows_below > 0) {
        return g_strdup_printf("%d more line%s: PgDn", window->rows_below,
                               window->rows_below == 1 ? "" : "s");
    }
    return g_strdup(window_is_covered(window)  ? "Esc closes"
                    : window->standing.waiting ? "Press Enter to go on"
                                               : NULL);
}

static void show(Window *window) {
    CellGrid *grid = window->grid;
    const CellGrid *panels = window->panels;
    memcpy(grid->cells, panels->cells, sizeof(Cell) * (size_t)panels->rows * (size_t)grid->columns);

    // The title bar always shows.
    const int tallest = grid->rows - FIXED_ROWS - 1, prompt_row = grid->rows - 2;
    const int wanted = log_is_scrolled(window->log) ? tallest : log_page_rows(window->log);
    const int height = CLAMP(wanted, window->log_rows, tallest);
    window->rule_row = prompt_row - height - 1;
    window->rows_below = log_draw(window->log, grid, window->rule_row + 1, height);
    const EditorState editor = editor_state();
    const PromptPlace prompt = footer_draw_prompt(grid, prompt_row, grid->rows / 2, &editor);
    g_autofree char *notice = notice_new(window);
    footer_draw_rule(grid, MIN(window->rule_row, prompt.top - 1), &window->standing, notice);
    footer_draw_keys(grid, grid->rows - 1);
    terminal_show(grid, prompt.cursor.column, prompt.cursor.row);
}

static void show_too_small(CellGrid *grid) {
    g_autofree char *need = g_strdup_printf("need %dx%d", LEAST_COLUMNS, LEAST_ROWS);
    TextPen pen = {grid, 0, 0};
    text_pen_text(&pen, TONE_PLAIN, "Too small:");
    pen = (TextPen){grid, 0, 1};
    text_pen_text(&pen, TONE_PLAIN, need);
    terminal_show(grid, 0, 0);
}

double window_update(Window *window) {
    if (window->grid->columns < LEAST_COLUMNS || window->grid->rows < LEAST_ROWS) {
        if (window->stale) {
            show_too_small(window->grid);
        }
        window->stale = false;
        return INFINITY;
    }
    const double now = seconds_now();
    fit_panels(window, now);
    if (window->panels_stale && now >= window->frame_due) {
        paint_panels(window, now);
    }
    if (window->stale) {
        show(window);
        window->stale = false;
    }
    return window->panels_stale ? fmax(window->frame_due - seconds_now(), 0) : INFINITY;
}

bool window_is_covered(const Window *window) {
    return window->panels && window->rule_row < window->panels->rows;
}
