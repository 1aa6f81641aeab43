#include "tui/terminal.h"

#include "plot/canvas/ink.h"

#include <curses.h>
#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// Bracketed paste, and mouse buttons in SGR form.
#define MODES_ON "\033[?2004h\033[?1000h\033[?1006h"
#define MODES_OFF "\033[?1006l\033[?1000l\033[?2004l"
// A terminal that knows these shows a frame all at once.
#define FRAME_BEGIN "\033[?2026h"
#define FRAME_END "\033[?2026l"

enum { DIRECT_COLOURS = 1 << 24 };

static struct {
    FILE *keyboard;
    SCREEN *screen;
    TerminalStyle style;
    struct termios shell_modes;
    char farewell[256];
    volatile sig_atomic_t held;
} terminal;

// If this fails the terminal is lost, which the next read reports.
static void send_codes(const char *codes) {
    G_GNUC_UNUSED const ssize_t sent = write(STDOUT_FILENO, codes, strlen(codes));
}

static const char *capability(const char *name) {
    const char *codes = tigetstr(name);
    return codes && !strstr(codes, "$<") ? codes : "";
}

static int usable_colours(void) {
    const char *refusal = g_getenv("NO_COLOR");
    if ((refusal && *refusal) || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR || COLORS < 8) {
        return 0;
    }
    return COLORS == 256 || COLORS == DIRECT_COLOURS ? 256 : COLORS >= 16 && COLORS < 256 ? 16 : 8;
}

// Terminals announce direct colour in COLORTERM and keep the usual TERM, whose entry lacks it.
static SCREEN *open_screen(void) {
    const char *name = g_getenv("TERM"), *colours = g_getenv("COLORTERM");
    const char *direct = g_strcmp0(name, "xterm-256color") == 0  ? "xterm-direct"
                         : g_strcmp0(name, "tmux-256color") == 0 ? "tmux-direct"
                                                                 : NULL;
    const bool announced = g_strcmp0(colours, "truecolor") == 0 || g_strcmp0(colours, "24bit") == 0;
    SCREEN *screen = direct && announced ? newterm(direct, stdout, terminal.keyboard) : NULL;
    return screen ? screen : newterm(NULL, stdout, terminal.keyboard);
}

// Ctrl-C arrives as a key, in order with what was typed before it; Ctrl-S is Readline's.
static void choose_keyboard_modes(void) {
    cbreak();
    noecho();
    nonl();
    noqiflush();
    typeahead(-1);
    struct termios modes;
    if (tcgetattr(terminal_keyboard(), &modes) == 0) {
        modes.c_cc[VINTR] = _POSIX_VDISABLE;
        modes.c_iflag &= ~(tcflag_t)IXON;
        tcsetattr(terminal_keyboard(), TCSANOW, &modes);
    }
    def_prog_mode();
}

bool terminal_open(bool ascii, GError **error) {
    terminal.keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!terminal.keyboard || tcgetattr(terminal_keyboard(), &terminal.shell_modes) != 0) {
        return fail(error, "cannot read the keyboard: %s; give commands with -e instead",
                    g_strerror(errno));
    }
    terminal.screen = open_screen();
    if (terminal.screen && !tigetstr("cup")) {
        endwin();
        terminal_close();
    }
    if (!terminal.screen) {
        return fail(error, "this terminal cannot show panels; check TERM, or use --plain");
    }
    terminal.style = (TerminalStyle){.colours = usable_colours(),
                                     .ascii = ascii || !g_get_charset(NULL),
                                     .no_braille = g_str_has_prefix(termname(), "linux")};
    terminal.style.direct = terminal.style.colours == 256 && COLORS == DIRECT_COLOURS;
    // CAN ends any sequence that a frame was in the middle of.
    g_snprintf(terminal.farewell, sizeof terminal.farewell,
               "\030" FRAME_END MODES_OFF "%s%s%s%s\r\n", capability("sgr0"), capability("op"),
               capability("cnorm"), capability("rmcup"));
    choose_keyboard_modes();
    terminal_reclaim();
    return true;
}

void terminal_close(void) {
    terminal_release();
    g_clear_pointer(&terminal.screen, delscreen);
    if (terminal.keyboard != stdin) {
        fclose(terminal.keyboard);
    }
}

int terminal_keyboard(void) {
    return fileno(terminal.keyboard);
}

CellGrid *terminal_new_grid(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0 &&
        is_term_resized(size.ws_row, size.ws_col)) {
        resize_term(size.ws_row, size.ws_col);
    }
    clearok(curscr, TRUE);
    return cell_grid_new(COLS, LINES, terminal.style);
}

static bool same_colours(const Cell *a, const Cell *b) {
    return a->foreground == b->foreground && a->background == b->background;
}

static int terminal_colour(gint16 colour) {
    return terminal.style.direct && colour != CELL_DEFAULT_COLOUR ? (int)rgb_of_colour(colour)
                                                                  : colour;
}

// Pairs are recycled by ncurses when the terminal has too few.
static int colour_pair(const Cell *cell) {
    const bool plain =
        cell->foreground == CELL_DEFAULT_COLOUR && cell->background == CELL_DEFAULT_COLOUR;
    if (plain || terminal.style.colours == 0) {
        return 0;
    }
    const int pair =
        alloc_pair(terminal_colour(cell->foreground), terminal_colour(cell->background));
    return MAX(pair, 0);
}

static void put_row(const Cell *cells, int columns, int row, cchar_t *line) {
    int length = 0, pair = 0;
    const Cell *previous = NULL;
    for (const Cell *cell = cells; cell < cells + columns; cell++) {
        if (cell->glyph == 0 && cell > cells && g_unichar_iswide(cell[-1].glyph)) {
            continue;
        }
        if (!previous || !same_colours(cell, previous)) {
            pair = colour_pair(cell);
        }
        previous = cell;
        // The C library may be older than GLib, and ncurses goes by the C library's widths.
        const int width = g_unichar_iswide(cell->glyph) ? 2 : 1;
        const bool agreed =
            cell->glyph < 0x7f ? cell->glyph >= ' ' : wcwidth((wchar_t)cell->glyph) == width;
        const wchar_t text[] = {agreed ? (wchar_t)cell->glyph : L'?', 0};
        const attr_t attributes =
            (cell->bold ? A_BOLD : 0) | (cell->dim ? A_DIM : 0) | (cell->reverse ? A_REVERSE : 0);
        for (int copy = agreed ? 1 : width; copy > 0 && length < columns; copy--) {
            setcchar(&line[length++], text, attributes, 0, &pair);
        }
    }
    mvadd_wchnstr(row, 0, line, length);
}

void terminal_show(const CellGrid *grid, int column, int row) {
    g_autofree cchar_t *line = g_new0(cchar_t, (size_t)grid->columns + 1);
    for (int at = 0; at < grid->rows; at++) {
        put_row(grid->cells + (ptrdiff_t)at * grid->columns, grid->columns, at, line);
    }
    move(row, column);
    send_codes(FRAME_BEGIN);
    refresh();
    send_codes(FRAME_END);
}

bool terminal_is_taken(void) {
    const pid_t owner = tcgetpgrp(terminal_keyboard());
    return owner > 0 && owner != getpgrp();
}

void terminal_reclaim(void) {
    reset_prog_mode();
    terminal.held = true;
    clearok(curscr, TRUE);
    send_codes(MODES_ON);
}

void terminal_release(void) {
    if (terminal.held) {
        send_codes(MODES_OFF);
        endwin();
    }
    terminal.held = false;
}

void terminal_rescue(void) {
    if (terminal.held) {
        terminal.held = false;
        tcsetattr(terminal_keyboard(), TCSANOW, &terminal.shell_modes);
        send_codes(terminal.farewell);
    }
}
