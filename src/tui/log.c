#include "tui/log.h"

#include "base/text.h"

#include "tui/text_pen.h"

enum { MOST_LINES = 5000, LONGEST_LINE = 8000, MARGINS = 2, SAY_INDENT = 2, WIDEST_PROSE = 110 };

typedef struct {
    LogKind kind;
    char *text;
    int first_row;
} LogLine;

// A piece of a line.
typedef struct {
    LogKind kind;
    const char *text, *end;
    int indent;
    bool continued; // from the row above
    bool marked;    // pairs of backticks pick out words
    bool quoted;    // it begins between such a pair
} LogRow;

struct Log {
    GArray *lines, *rows;
    int width;
    TerminalStyle style;
    guint page_line;
    bool said;
    bool scrolled;
    int top, height; // of what was last drawn
};

static void clear_line(void *line) {
    g_free(((LogLine *)line)->text);
}

Log *log_new(void) {
    Log *log = g_new0(Log, 1);
    log->lines = g_array_new(FALSE, FALSE, sizeof(LogLine));
    g_array_set_clear_func(log->lines, clear_line);
    log->rows = g_array_new(FALSE, FALSE, sizeof(LogRow));
    return log;
}

void log_free(Log *log) {
    g_array_unref(log->lines);
    g_array_unref(log->rows);
    g_free(log);
}

// Where a row ends: at the last space that fits, or else in the middle of a word.
static const char *row_end(const LogRow *row, int room) {
    const char *at = row->text, *space = NULL;
    for (int used = 0; *at; at = g_utf8_next_char(at)) {
        if (*at == ' ' && at > row->text && at[-1] != ' ') {
            space = at;
        }
        used += row->marked && *at == '`' ? 0 : letter_columns(g_utf8_get_char(at));
        if (used > room && at > row->text) {
            return space ? space : at;
        }
    }
    return at;
}

// A line of a table hangs under its last column; any other, under its first word.
static int hanging_indent(const char *text, int width) {
    int indent = 0, column = 0;
    for (const char *at = text; *at && column <= width / 3; at = g_utf8_next_char(at)) {
        if (at - text >= 2 && at[-2] == ' ' && at[-1] == ' ' && *at != ' ') {
            indent = column;
        }
        column += letter_columns(g_utf8_get_char(at));
    }
    return indent;
}

static bool has_paired_backticks(const char *text) {
    bool paired = true;
    for (; *text; text++) {
        paired ^= *text == '`';
    }
    return paired;
}

static void wrap(Log *log, LogLine *line) {
    const bool say = line->kind == LOG_SAY;
    const int width = say ? MIN(log->width - SAY_INDENT, WIDEST_PROSE) : log->width;
    LogRow row = {
        .kind = line->kind, .text = line->text, .marked = say && has_paired_backticks(line->text)};
    line->first_row = (int)log->rows->len;
    do {
        row.end = row_end(&row, width - row.indent);
        g_array_append_val(log->rows, row);
        for (; row.text < row.end || *row.text == ' '; row.text++) {
            row.quoted ^= *row.text == '`';
        }
        row.continued = true;
        row.indent = hanging_indent(line->text, width);
    } while (*row.text);
}

static void wrap_all(Log *log) {
    g_array_set_size(log->rows, 0);
    for (guint i = 0; i < log->lines->len; i++) {
        wrap(log, &g_array_index(log->lines, LogLine, i));
    }
    log->scrolled = false;
}

void log_fit(Log *log, const CellGrid *grid) {
    log->width = MAX(grid->columns - MARGINS, 20);
    log->style = grid->style;
    wrap_all(log);
}

static void add_line(Log *log, LogKind kind, const char *text, size_t length) {
    if (log->lines->len == 2 * MOST_LINES) {
        g_array_remove_range(log->lines, 0, MOST_LINES);
        log->page_line -= MIN(log->page_line, MOST_LINES);
        wrap_all(log);
    }
    g_autofree char *cut =
        g_strdup_printf("%s%.*s%s", kind == LOG_TYPED ? "> " : "", (int)MIN(length, LONGEST_LINE),
                        text, length > LONGEST_LINE ? "..." : "");
    LogLine line = {.kind = kind, .text = text_for_style(cut, log->style)};
    wrap(log, &line);
    g_array_append_val(log->lines, line);
}

void log_add(Log *log, LogKind kind, const char *text) {
    int added = 0;
    do {
        const size_t length = strcspn(text, "\n");
        add_line(log, kind, text, length);
        text += length;
    } while (*text++ && ++added < MOST_LINES - 1);
    if (added == MOST_LINES - 1) {
        static const char cut[] = "... the rest is too long for the screen";
        add_line(log, LOG_NOTE, cut, strlen(cut));
    }
    log->said |= kind == LOG_SAY;
}

void log_turn_page(Log *log) {
    log->page_line = log->lines->len;
    log->said = false;
    log->scrolled = false;
}

// What was typed need not stay in view.
static int page_top(const Log *log) {
    for (guint i = log->page_line; i < log->lines->len; i++) {
        const LogLine *line = &g_array_index(log->lines, LogLine, i);
        if (line->kind != LOG_TYPED) {
            return line->first_row;
        }
    }
    return (int)log->rows->len;
}

int log_page_rows(const Log *log) {
    return (int)log->rows->len - page_top(log);
}

bool log_page_is_said(const Log *log) {
    return log->said;
}

void log_scroll(Log *log, int rows) {
    const int last_top = MAX((int)log->rows->len - log->height, 0);
    log->top = CLAMP(log->top + rows, 0, last_top);
    log->scrolled = rows < 0 || log->top < last_top || log->top > page_top(log);
}

bool log_is_scrolled(const Log *log) {
    return log->scrolled && log->top < page_top(log);
}

// What a script says has a bar beside it, and its `commands` stand out. Earlier pages fade.
static void draw_row(const LogRow *row, TextPen pen, bool fresh) {
    const Tone tone = !fresh || row->kind == LOG_TYPED ? TONE_FAINT
                      : row->kind == LOG_ERROR         ? TONE_ERROR
                                                       : TONE_PLAIN;
    const Tone accent = fresh ? TONE_ACCENT : TONE_FAINT;
    if (row->kind == LOG_SAY) {
        text_pen_repeat(&pen, accent, U'▌', '|', pen.column + 1);
        pen.column += SAY_INDENT - 1;
    }
    pen.column += row->indent;
    bool quoted = row->quoted;
    for (const char *at = row->text; at < row->end; at = g_utf8_next_char(at)) {
        if (row->marked && *at == '`') {
            quoted = !quoted;
        } else {
            text_pen_letter(&pen, row->marked && quoted ? accent : tone, g_utf8_get_char(at));
        }
    }
}

int log_draw(Log *log, CellGrid *grid, int top, int height) {
    const int count = (int)log->rows->len, fresh_from = page_top(log);
    log->height = height;
    log->top = MAX(MIN(log->scrolled ? log->top : fresh_from, count - height), 0);
    // The tail of an old line is only clutter.
    while (!log->scrolled && log->top < MIN(fresh_from, count - 1) &&
           g_array_index(log->rows, LogRow, log->top).continued) {
        log->top++;
    }
    for (int i = 0; i < height; i++) {
        const TextPen pen = text_pen_new_row(grid, top + i, TONE_PLAIN);
        const int index = log->top + i;
        if (index < count) {
            draw_row(&g_array_index(log->rows, LogRow, index), pen,
                     index >= fresh_from || log->scrolled);
        }
    }
    return MAX(count - log->top - height, 0);
}
