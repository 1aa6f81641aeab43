// The characters that stand for shapes in a terminal.
#pragma once

#include "plot/canvas/cells.h"
#include "plot/canvas/ink.h"

// A cell holds 2 by 4 dots, one bit each, numbered as braille numbers them.
enum { DOTS_ACROSS = 2, DOTS_DOWN = 4, BRAILLE_BLANK = 0x2800 };

static inline guint8 dot_bit(int across, int down) {
    return (guint8)(down == 3 ? 0x40 << across : 1 << (down + 3 * across));
}

// The ASCII character that is most like a piece of line.
gunichar glyph_of_line(guint8 dots);

gunichar glyph_of_marker(Marker marker, bool ascii);

// A cell of the surface, from its two halves. At least one has a level.
Cell glyph_of_pixels(TerminalStyle style, Pixel upper, Pixel lower);

// The text with symbols spelled out and accents dropped.
char *glyphs_to_ascii(const char *text);
