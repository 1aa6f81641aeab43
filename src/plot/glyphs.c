#include "plot/glyphs.h"

enum { OWN = CELL_DEFAULT_COLOUR, BLACK = 0, BLUE = 4, MAGENTA = 5, CYAN = 6 };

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

// With few colours the bands are textures, and with none they are faint stripes.
static Cell textured_band(CellStyle style, int band) {
    static const struct {
        gunichar glyph, ascii;
        gint16 foreground, background;
    } textures[BAND_COUNT] = {
        {U' ', ' ', BLUE, BLACK}, {U'░', '.', MAGENTA, BLACK}, {U'▒', ':', MAGENTA, BLACK},
        {U'░', '.', BLUE, BLACK}, {U'▒', ':', BLUE, BLACK},    {U'▓', '=', BLUE, BLACK},
        {U' ', ' ', BLUE, BLUE},  {U'░', '.', BLACK, BLUE},    {U' ', ' ', BLUE, BLUE},
        {U'░', '.', CYAN, BLUE},  {U'▒', ':', CYAN, BLUE},     {U'▓', '=', CYAN, BLUE},
    };
    if (style.colours == 0) {
        const gunichar stripe = (gunichar) " . . . . : :"[band];
        return (Cell){.glyph = stripe, .foreground = OWN, .background = OWN, .dim = true};
    }
    return (Cell){.glyph = style.ascii ? textures[band].ascii : textures[band].glyph,
                  .foreground = textures[band].foreground,
                  .background = textures[band].background};
}

Cell glyph_of_bands(CellStyle style, int upper, int lower) {
    const int either = upper < 0 ? lower : upper;
    if (style.colours < 256) {
        return textured_band(style, either);
    }
    if (upper == lower || style.ascii) {
        return (Cell){.glyph = ' ', .foreground = OWN, .background = band_colours[either]};
    }
    if (upper < 0 || lower < 0) {
        return (Cell){.glyph = upper < 0 ? U'▄' : U'▀',
                      .foreground = band_colours[either],
                      .background = OWN};
    }
    // The lower band is always the background, which halves the pairs of colours in use.
    return (Cell){.glyph = upper > lower ? U'▀' : U'▄',
                  .foreground = band_colours[MAX(upper, lower)],
                  .background = band_colours[MIN(upper, lower)]};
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
