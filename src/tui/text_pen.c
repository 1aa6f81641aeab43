#include "tui/text_pen.h"

#include "base/text.h"
#include "plot/canvas/glyphs.h"

// The panels' own inks, which read on light and on dark.
static Cell look(Tone tone, int colours) {
    static const Ink inks[] = {
        [TONE_PLAIN] = INK_TEXT, [TONE_FAINT] = INK_FAINT, [TONE_ACCENT] = INK_ACCENT,
        [TONE_ERROR] = INK_BAD,  [TONE_BAR] = INK_FAINT,   [TONE_BAR_KEY] = INK_STRONG};
    const InkLook *ink = &ink_looks[inks[tone]];
    const bool bar = tone == TONE_BAR || tone == TONE_BAR_KEY;
    Cell cell = {
        .foreground = CELL_DEFAULT_COLOUR, .background = CELL_DEFAULT_COLOUR, .bold = ink->bold};
    if (colours == 256) {
        cell.foreground = bar ? ink->bright : ink->plain;
        cell.background = bar ? BAR_COLOUR : CELL_DEFAULT_COLOUR;
    } else {
        // The accent's basic colour, yellow, cannot be read on white; it is bold instead.
        cell.foreground = colours > 0 && tone != TONE_ACCENT ? ink->basic : CELL_DEFAULT_COLOUR;
        cell.dim = ink->faint && !bar;
        cell.reverse = bar;
    }
    return cell;
}

static void put(const TextPen *pen, Tone tone, gunichar glyph) {
    const CellGrid *grid = pen->grid;
    Cell *cell = &grid->cells[(ptrdiff_t)pen->row * grid->columns + pen->column];
    *cell = look(tone, grid->style.colours);
    cell->glyph = glyph;
}

TextPen text_pen_new_row(CellGrid *grid, int row, Tone tone) {
    TextPen pen = {grid, 0, row};
    text_pen_repeat(&pen, tone, ' ', ' ', grid->columns);
    pen.column = 1;
    return pen;
}

void text_pen_letter(TextPen *pen, Tone tone, gunichar letter) {
    const int width = letter_columns(letter);
    const bool inside = pen->row >= 0 && pen->row < pen->grid->rows && pen->column >= 0 &&
                        pen->column + width <= pen->grid->columns;
    for (int part = 0; part < width; part++, pen->column++) {
        if (inside) {
            put(pen, tone, part == 0 ? letter : 0);
        }
    }
}

void text_pen_text(TextPen *pen, Tone tone, const char *text) {
    for (; *text; text = g_utf8_next_char(text)) {
        text_pen_letter(pen, tone, g_utf8_get_char(text));
    }
}

void text_pen_repeat(TextPen *pen, Tone tone, gunichar glyph, char ascii, int end) {
    while (pen->column < end) {
        text_pen_letter(pen, tone, pen->grid->style.ascii ? (gunichar)ascii : glyph);
    }
}

// A cell holds one character, so accents are composed with their letters.
char *text_for_style(const char *text, TerminalStyle style) {
    g_autofree char *safe = text_printable(text);
    return style.ascii ? glyphs_to_ascii(safe) : g_utf8_normalize(safe, -1, G_NORMALIZE_NFC);
}
