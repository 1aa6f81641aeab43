#include "plot/canvas/glyphs.h"

#include <math.h>

enum { OWN = CELL_DEFAULT_COLOUR, BLACK = 0, BLUE = 4, CYAN = 6 };

gunichar glyph_of_line(guint8 dots) {
    int top = DOTS_DOWN, bottom = 0, depth[DOTS_ACROSS] = {0}, count[DOTS_ACROSS] = {0};
    for (int down = 0; down < DOTS_DOWN; down++) {
        for (int across = 0; across < DOTS_ACROSS; across++) {
            if (dots & dot_bit(across, down)) {
                top = MIN(top, down);
                bottom = down;
                depth[across] += down;
                count[across]++;
            }
        }
    }
    if (bottom - top >= 2) {
        const int fall = depth[1] * count[0] - depth[0] * count[1];
        return fall > 0 ? '\\' : fall < 0 ? '/' : '|';
    }
    const char *by_height = count[0] && count[1] ? "\"\"---._" : "'''-...";
    return (gunichar)by_height[top + bottom];
}

gunichar glyph_of_marker(Marker marker, bool ascii) {
    static const gunichar shapes[MARKER_COUNT + 1] = U"●■▲◆▼★✚►○×";
    return ascii ? (gunichar) "@#A%V$+>OX"[marker] : shapes[marker];
}

// With few colours the bands are textures, and with none they are faint characters. A solid shows
// its shape by light more than by height.
static Cell textured(TerminalStyle style, Pixel pixel) {
    static const struct {
        gunichar glyph, ascii;
        gint16 foreground, background;
    } textures[BAND_COUNT] = {
        {U' ', ' ', BLUE, BLACK}, {U' ', ' ', BLUE, BLACK}, {U'░', '.', BLUE, BLACK},
        {U'▒', ':', BLACK, BLUE}, {U'░', '.', BLACK, BLUE}, {U' ', ' ', BLUE, BLUE},
        {U' ', ' ', BLUE, BLUE},  {U'░', '.', CYAN, BLUE},  {U'▒', ':', CYAN, BLUE},
        {U'▓', '=', CYAN, BLUE},
    };
    if (pixel_is_barred(pixel)) {
        return (Cell){.glyph = '/', .foreground = OWN, .background = OWN, .dim = true};
    }
    const bool solid = pixel.light >= 0;
    const int band = band_of_level(
        solid ? 0.3 + 0.15 * pixel.level + 0.5 * pixel.light * pixel.light : pixel.level);
    if (style.colours == 0) {
        const gunichar stripe = (gunichar)(solid ? "....,:;-==" : "  ..::--==")[band];
        return (Cell){.glyph = stripe, .foreground = OWN, .background = OWN, .dim = true};
    }
    return (Cell){.glyph = style.ascii ? textures[band].ascii : textures[band].glyph,
                  .foreground = textures[band].foreground,
                  .background = textures[band].background};
}

enum { DARKEST_BARRED = 236 }; // a grey of the 256 colours

static gint16 colour_of_pixel(TerminalStyle style, Pixel pixel) {
    if (isnan(pixel.level)) {
        return OWN;
    }
    if (pixel_is_barred(pixel)) {
        return (gint16)(DARKEST_BARRED + band_of_level(pixel.level) / 2);
    }
    if (style.direct) {
        return shade_of_pixel(pixel);
    }
    const int band = band_of_level(pixel.level);
    const int light = (pixel.light > 0.4F) + (pixel.light > 0.72F) + (pixel.light > 0.93F);
    return pixel.light < 0 ? band_colours[band] : lit_colours[light][band];
}

Cell glyph_of_pixels(TerminalStyle style, Pixel upper, Pixel lower) {
    Pixel whole = isnan(upper.level) ? lower : upper;
    whole.level = isnan(lower.level) ? whole.level : (whole.level + lower.level) / 2;
    if (style.colours < 256) {
        return textured(style, whole);
    }
    const gint16 above = colour_of_pixel(style, upper), below = colour_of_pixel(style, lower);
    if (above == below || style.ascii) {
        return (Cell){.glyph = ' ', .foreground = OWN, .background = colour_of_pixel(style, whole)};
    }
    // In many fonts the upper half block stops short of the cell's top, and leaves a hairline.
    return below == OWN ? (Cell){.glyph = U'▀', .foreground = above, .background = OWN}
                        : (Cell){.glyph = U'▄', .foreground = below, .background = above};
}

char *glyphs_to_ascii(const char *text) {
    static const struct {
        gunichar symbol;
        const char *ascii;
    } symbols[] = {
        {U'·', "|"},      {U'…', "~"},     {U'→', ">"},    {U'←', "<"},    {U'↑', "^"},
        {U'↓', "v"},      {U'▶', ">"},     {U'‖', "="},    {U'✓', "*"},    {U'×', "x"},
        {U'★', "*"},      {U'−', "-"},     {U'²', "^2"},   {U'√', "sqrt"}, {U'∇', "grad "},
        {U'θ', "theta"},  {U'γ', "gamma"}, {U'β', "beta"}, {U'ρ', "rho"},  {U'ε', "eps"},
        {U'λ', "lambda"}, {U'∏', "prod "}, {U'₁', "1"},    {U'₂', "2"},
    };
    GString *ascii = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        size_t i = 0;
        while (i < G_N_ELEMENTS(symbols) && symbols[i].symbol != letter) {
            i++;
        }
        if (letter == U'·' && at > text && at[-1] != ' ') {
            g_string_append_c(ascii, '*');
        } else if (i < G_N_ELEMENTS(symbols)) {
            g_string_append(ascii, symbols[i].ascii);
        } else if (!g_unichar_iszerowidth(letter)) {
            g_string_append_unichar(ascii, letter);
        }
    }
    g_autofree char *spelled = g_string_free(ascii, FALSE);
    return g_str_to_ascii(spelled, "C");
}
