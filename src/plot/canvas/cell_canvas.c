#include "plot/canvas/cell_canvas.h"

#include "base/text.h"
#include "plot/canvas/glyphs.h"

enum { BASIC_BLUE = 4, BASIC_WHITE = 7, BRIGHTER = 8 };

typedef struct {
    guint8 dots;
    guint8 ink;
} Dots;

typedef struct {
    Canvas canvas;
    CellGrid *grid;
    Dots *dots; // for each cell
    bool braille;
} CellCanvas;

static CellCanvas *cells_of(Canvas *canvas) {
    return (CellCanvas *)canvas;
}

static void colour_cell(Cell *cell, TerminalStyle style, Ink ink) {
    const InkLook *look = &ink_looks[ink];
    const bool on_ours = cell->background != CELL_DEFAULT_COLOUR;
    cell->bold = look->bold;
    cell->dim = look->faint && style.colours < 256 && !cell->reverse;
    if (style.colours == 0 || cell->reverse) {
        cell->foreground = CELL_DEFAULT_COLOUR;
    } else if (style.colours >= 256) {
        cell->foreground = on_ours ? look->bright : look->plain;
    } else if (!on_ours) {
        // The basic blue is too dark to read on black, and the brighter one reads on white too.
        const bool is_dark = look->basic == BASIC_BLUE && style.colours > BRIGHTER;
        cell->foreground = (gint16)(look->basic + (is_dark ? BRIGHTER : 0));
    } else {
        const bool lost = look->basic == CELL_DEFAULT_COLOUR || look->basic == cell->background;
        const int lift = style.colours > BRIGHTER && !look->faint ? BRIGHTER : 0;
        cell->foreground = (gint16)((lost ? BASIC_WHITE : look->basic) + lift);
        cell->bold = cell->bold || (lift == 0 && !look->faint);
    }
}

// Sets a cell's glyph and keeps its background. No half of a wide glyph is left behind.
static void put(CellCanvas *cells, int column, int row, gunichar glyph, Ink ink) {
    const CellGrid *grid = cells->grid;
    const int index = row * grid->columns + column;
    Cell *cell = &grid->cells[index];
    if (cell->glyph == 0 && column > 0) {
        cell[-1].glyph = ' ';
    }
    if (column + 1 < grid->columns && cell[1].glyph == 0) {
        cell[1].glyph = ' ';
    }
    cell->glyph = glyph;
    colour_cell(cell, grid->style, ink);
    cells->dots[index].dots = 0;
}

static char *spell(Canvas *canvas, const char *text) {
    return cells_of(canvas)->grid->style.ascii ? glyphs_to_ascii(text) : g_strdup(text);
}

static double measure(G_GNUC_UNUSED Canvas *canvas, const char *text, G_GNUC_UNUSED Ink ink) {
    return text_columns(text);
}

static void draw_text(Canvas *canvas, Point left, const char *text, Ink ink) {
    int column = (int)floor(left.x + 0.5);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar glyph = g_utf8_get_char(at);
        const int width = letter_columns(glyph);
        for (int i = 0; i < width && column >= 0 && column + width <= canvas->whole.width; i++) {
            put(cells_of(canvas), column + i, (int)left.y, i == 0 ? glyph : 0, ink);
        }
        column += width;
    }
}

// `plain` is the glyph for a font without braille, or 0 to follow the shape of the dots.
static void add_dot(CellCanvas *cells, int x, int y, Ink ink, gunichar plain) {
    const int column = x / DOTS_ACROSS, row = y / DOTS_DOWN;
    Dots *place = &cells->dots[row * cells->grid->columns + column];
    const guint8 bit = dot_bit(x % DOTS_ACROSS, y % DOTS_DOWN);
    const bool faint = ink_looks[ink].faint, was_faint = ink_looks[place->ink].faint;
    if (place->ink == ink ? place->dots & bit : place->dots && faint && !was_faint) {
        return;
    }
    // A cell has one colour, so lines that share it take the last one's.
    const bool shared = place->ink == ink || (cells->braille && faint == was_faint);
    const guint8 dots = (shared ? place->dots : 0) | bit;
    const gunichar glyph = cells->braille ? (gunichar)BRAILLE_BLANK + dots
                           : plain        ? plain
                                          : glyph_of_line(dots);
    put(cells, column, row, glyph, ink);
    *place = (Dots){dots, (guint8)ink};
}

static void draw_segment(const Pen *pen, Point from, Point to) {
    if (pen->ink == INK_GRID) {
        return;
    }
    const int x = (int)(from.x * DOTS_ACROSS), y = (int)(from.y * DOTS_DOWN);
    const int across = (int)(to.x * DOTS_ACROSS) - x, down = (int)(to.y * DOTS_DOWN) - y;
    const int length = MAX(MAX(abs(across), abs(down)), 1);
    const gunichar plain = pen->stroke == STROKE_PATH     ? '*'
                           : pen->stroke != STROKE_DASHED ? 0
                           : abs(down) > abs(across)      ? ':'
                                                          : '.';
    for (int i = 0; i <= length; i++) {
        const int dot_x = (2 * (x * length + across * i) + length) / (2 * length);
        const int dot_y = (2 * (y * length + down * i) + length) / (2 * length);
        const int along = abs(down) > abs(across) ? dot_y : dot_x;
        if (pen->stroke != STROKE_DASHED || along % 2 == 0) {
            add_dot(cells_of(pen->canvas), dot_x, dot_y, pen->ink, plain);
        }
    }
}

static void draw_dot(Canvas *canvas, Point at, Ink ink, bool large) {
    const int x = (int)(at.x * DOTS_ACROSS), y = (int)(at.y * DOTS_DOWN);
    add_dot(cells_of(canvas), x, y, ink, 'o');
    // A large one fills a square of four within its cell.
    for (int other = 1; large && other < 4; other++) {
        add_dot(cells_of(canvas), x ^ (other & 1), y ^ (other >> 1), ink, 'o');
    }
}

static void draw_marker(Canvas *canvas, Point at, Marker marker, Ink ink) {
    const TerminalStyle style = cells_of(canvas)->grid->style;
    const gunichar glyph = glyph_of_marker(marker, style.ascii || style.no_braille);
    put(cells_of(canvas), (int)at.x, (int)at.y, glyph, ink);
}

static void cover(Canvas *canvas, int column, int row, Cell cell) {
    const int index = row * canvas->whole.width + column;
    cells_of(canvas)->grid->cells[index] = cell;
    cells_of(canvas)->dots[index].dots = 0;
}

static void draw_image(Canvas *canvas, Rect area, const Pixel *pixels) {
    const TerminalStyle style = cells_of(canvas)->grid->style;
    for (int row = 0; row < area.height; row++) {
        for (int column = 0; column < area.width; column++) {
            const Pixel upper = pixels[2 * row * area.width + column];
            const Pixel lower = pixels[(2 * row + 1) * area.width + column];
            if (!isnan(upper.level) || !isnan(lower.level)) {
                cover(canvas, area.x + column, area.y + row, glyph_of_pixels(style, upper, lower));
            }
        }
    }
}

static void fill(Canvas *canvas, Rect area, Cell cell) {
    for (int row = 0; row < area.height; row++) {
        for (int column = 0; column < area.width; column++) {
            cover(canvas, area.x + column, area.y + row, cell);
        }
    }
}

static void draw_swatch(Canvas *canvas, Rect area, double level) {
    const Pixel pixel = {(float)level, -1};
    fill(canvas, area, glyph_of_pixels(cells_of(canvas)->grid->style, pixel, pixel));
}

static void draw_bar(Canvas *canvas, Rect area) {
    const bool tinted = cells_of(canvas)->grid->style.colours >= 256;
    fill(canvas, area,
         (Cell){.glyph = ' ',
                .foreground = CELL_DEFAULT_COLOUR,
                .background = tinted ? BAR_COLOUR : CELL_DEFAULT_COLOUR,
                .reverse = !tinted});
}

static void draw_frame(Canvas *canvas, Rect area) {
    CellCanvas *cells = cells_of(canvas);
    const TerminalStyle style = cells->grid->style;
    const gunichar *parts = style.ascii ? U"-|++++" : style.no_braille ? U"─│┌┐└┘" : U"─│╭╮╰╯";
    const int right = area.x + area.width - 1, bottom = area.y + area.height - 1;
    for (int column = area.x; column <= right; column++) {
        put(cells, column, area.y, parts[0], INK_FRAME);
        put(cells, column, bottom, parts[0], INK_FRAME);
    }
    for (int row = area.y; row <= bottom; row++) {
        const int corner = row == area.y ? 2 : row == bottom ? 4 : 0;
        put(cells, area.x, row, parts[corner ? corner : 1], INK_FRAME);
        put(cells, right, row, parts[corner + 1], INK_FRAME);
    }
}

static void free_canvas(Canvas *canvas) {
    g_free(cells_of(canvas)->dots);
    g_free(canvas);
}

Canvas *cell_canvas_new(CellGrid *grid, bool braille) {
    static const CanvasBackend backend = {
        .spell = spell,
        .measure = measure,
        .text = draw_text,
        .segment = draw_segment,
        .dot = draw_dot,
        .marker = draw_marker,
        .image = draw_image,
        .swatch = draw_swatch,
        .bar = draw_bar,
        .frame = draw_frame,
        .free = free_canvas,
    };
    cell_grid_clear(grid);
    const Rect whole = {0, 0, grid->columns, grid->rows};
    CellCanvas *cells = g_new(CellCanvas, 1);
    *cells = (CellCanvas){
        .canvas = {&backend, whole, whole, .pixels_across = 1, .pixels_down = 2},
        .grid = grid,
        .dots = g_new0(Dots, ((size_t)grid->columns * (size_t)grid->rows)),
        .braille = braille && !grid->style.ascii && !grid->style.no_braille,
    };
    return &cells->canvas;
}
