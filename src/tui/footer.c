#include "tui/footer.h"

#include "base/text.h"

#include "shell/syntax/keys.h"

enum { PROGRESS_WIDTH = 20, GAP = 3 };

static void draw_progress(TextPen *pen, const Mail *standing) {
    g_autofree char *activity = text_for_style(standing->activity, pen->grid->style);
    g_autofree char *figure = g_strdup_printf(" %d%%  Ctrl-C stops ", standing->percent);
    text_pen_text(pen, TONE_PLAIN, " ");
    text_pen_text(pen, TONE_PLAIN, activity);
    text_pen_text(pen, TONE_PLAIN, " ");
    const int start = pen->column;
    text_pen_repeat(pen, TONE_ACCENT, U'━', '#', start + PROGRESS_WIDTH * standing->percent / 100);
    text_pen_repeat(pen, TONE_FAINT, U'┄', '.', start + PROGRESS_WIDTH);
    text_pen_text(pen, TONE_PLAIN, figure);
}

void footer_draw_rule(CellGrid *grid, int row, const Mail *standing, const char *notice) {
    TextPen pen = {grid, 0, row};
    text_pen_repeat(&pen, TONE_FAINT, U'─', '-', grid->columns);
    pen.column = 1;
    if (*standing->activity) {
        draw_progress(&pen, standing);
    } else if (notice) {
        text_pen_text(&pen, TONE_PLAIN, " ");
        text_pen_text(&pen, TONE_ACCENT, notice);
        text_pen_text(&pen, TONE_PLAIN, " ");
    }
}

// In columns, ending above `below`; returns its top. The last place tells of any that do not fit.
static int draw_matches(CellGrid *grid, int below, int most_rows, char *const *matches) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    int width = 10;
    for (; *matches; matches++) {
        g_autofree char *match = prompt_to_utf8(*matches, -1);
        char *name = g_strdelimit(text_for_style(match, grid->style), "\n", '?');
        width = MAX(width, text_columns(name) + 2);
        g_ptr_array_add(names, name);
    }
    const int count = (int)names->len, across = MAX((grid->columns - 1) / width, 1);
    const int rows = MIN((count + across - 1) / across, most_rows);
    const int shown = count > rows * across ? rows * across - 1 : count;
    for (int row = 0; row < rows; row++) {
        TextPen pen = text_pen_new_row(grid, below - rows + row, TONE_PLAIN);
        for (int i = row * across; i < MIN((row + 1) * across, count); i++) {
            g_autofree char *rest = i == shown ? g_strdup_printf("+%d more", count - shown) : NULL;
            pen.column = 1 + i % across * width;
            text_pen_text(&pen, rest ? TONE_FAINT : TONE_ACCENT, rest ? rest : names->pdata[i]);
        }
    }
    return below - rows;
}

static char *showable_part(const char *text, gssize length, TerminalStyle style) {
    g_autofree char *converted = prompt_to_utf8(text, length);
    return text_for_style(converted, style);
}

// Writes text that runs on over rows, of which only those from `top` to `bottom` are in view.
static void flow(TextPen *pen, Tone tone, const char *text, int top, int bottom) {
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar letter = g_utf8_get_char(text);
        if (letter == '\n') {
            pen->column = pen->grid->columns;
        } else if (pen->row >= top && pen->row <= bottom) {
            text_pen_letter(pen, tone, letter);
        } else {
            pen->column += letter_columns(letter);
        }
        if (pen->column >= pen->grid->columns - 1) {
            pen->column = 1;
            pen->row++;
        }
    }
}

// Returns the cursor, and leaves the pen at the end of the line.
static TextPen flow_line(TextPen *pen, const EditorState *editor, int top, int bottom) {
    const TerminalStyle style = pen->grid->style;
    g_autofree char *prompt = showable_part(editor->prompt, -1, style);
    g_autofree char *before = showable_part(editor->line, (gssize)editor->point, style);
    g_autofree char *after = showable_part(editor->line + editor->point, -1, style);
    flow(pen, editor->vi_command ? TONE_FAINT : TONE_ACCENT, prompt, top, bottom);
    flow(pen, TONE_PLAIN, before, top, bottom);
    const TextPen cursor = *pen;
    flow(pen, TONE_PLAIN, after, top, bottom);
    return cursor;
}

PromptPlace footer_draw_prompt(CellGrid *grid, int last_row, int most_rows,
                               const EditorState *editor) {
    TextPen measure = {grid, 1, 0};
    const int cursor_row = flow_line(&measure, editor, 0, -1).row;
    const int rows = MIN(measure.row + 1, most_rows), top = last_row - rows + 1;
    for (int row = top; row <= last_row; row++) {
        text_pen_new_row(grid, row, TONE_PLAIN);
    }
    TextPen pen = {grid, 1, top - MAX(cursor_row - rows + 1, 0)};
    return (PromptPlace){
        .cursor = flow_line(&pen, editor, top, last_row),
        .top = editor->matches ? draw_matches(grid, top, most_rows - rows, editor->matches) : top,
    };
}

// The last word is what the keys before it do.
static void draw_hint(TextPen *pen, const char *hint) {
    const char *meaning = strrchr(hint, ' ');
    for (const char *at = hint; *at; at = g_utf8_next_char(at)) {
        text_pen_letter(pen, meaning && at < meaning ? TONE_BAR_KEY : TONE_BAR,
                        g_utf8_get_char(at));
    }
}

static int hints_width(const GPtrArray *hints, int gap) {
    int width = 2 - gap;
    for (guint i = 0; i < hints->len; i++) {
        width += text_columns(hints->pdata[i]) + gap;
    }
    return width;
}

void footer_draw_keys(CellGrid *grid, int row) {
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    // The way to help stands last, and stays when others must go.
    const char *help = "";
    for (const Key *key = keys; key->key; key++) {
        if (key->key == '?') {
            help = key->hint;
        } else if (key->hint) {
            g_ptr_array_add(hints, (char *)key->hint);
        }
    }
    g_ptr_array_add(hints, (char *)help);
    const int gap = hints_width(hints, GAP) > grid->columns ? GAP - 1 : GAP;
    while (hints->len > 1 && hints_width(hints, gap) > grid->columns) {
        g_ptr_array_remove_index(hints, hints->len - 2);
    }
    TextPen pen = text_pen_new_row(grid, row, TONE_BAR);
    for (guint i = 0; i < hints->len; i++, pen.column += gap) {
        draw_hint(&pen, hints->pdata[i]);
    }
}
