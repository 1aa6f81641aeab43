// The palette: what each ink and each level of the surface looks like on every kind of output.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { RUN_INK_COUNT = 8, BAND_COUNT = 10, LIGHT_COUNT = 4 };
enum { BAR_COLOUR = 236 }; // of 256

typedef enum {
    INK_TEXT,
    INK_STRONG,
    INK_ACCENT,
    INK_GOOD,
    INK_WARNING,
    INK_BAD,
    INK_DATA,
    INK_HELD_OUT,
    INK_FAINT,
    INK_FRAME,
    INK_GHOST,
    INK_CONTOUR,
    INK_GRID, // too fine for a terminal, which leaves it out
    INK_RUN,  // the first of RUN_INK_COUNT
    INK_COUNT = INK_RUN + RUN_INK_COUNT,
} Ink;

typedef enum {
    MARKER_DISC,
    MARKER_SQUARE,
    MARKER_TRIANGLE,
    MARKER_DIAMOND,
    MARKER_WEDGE,
    MARKER_STAR,
    MARKER_PLUS,
    MARKER_POINTER,
    MARKER_RING,
    MARKER_CROSS,
    MARKER_COUNT,
} Marker;

typedef struct {
    // Of 256 colours: a middle tone that reads on a light or a dark terminal, and a bright one
    // for where the background is ours. -1 is the terminal's own text colour.
    gint16 plain, bright;
    gint16 basic; // of 8 colours
    bool bold, faint;
    guint32 on_dark, on_light;
} InkLook;

extern const InkLook ink_looks[INK_COUNT];

static inline Ink ink_of_run(size_t index) {
    return (Ink)(INK_RUN + index % RUN_INK_COUNT);
}

// Runs differ by marker as well as by colour.
static inline Marker marker_of_ink(Ink ink) {
    return ink >= INK_RUN ? (Marker)(ink - INK_RUN) : MARKER_DISC;
}

// A piece of the surface. Its level is NaN where there is none.
typedef struct {
    float level;
    float light; // 0 to 1 on a solid; negative on a flat map
} Pixel;

// The light of a piece of a flat map that is out of bounds, and is drawn in grey.
enum { LIGHT_BARRED = -2 };

static inline bool pixel_is_barred(Pixel pixel) {
    return pixel.light == LIGHT_BARRED;
}

// Levels run from 0, the floor of the surface, to 1.
static inline int band_of_level(double level) {
    return level >= 1 ? BAND_COUNT - 1 : level > 0 ? (int)(level * BAND_COUNT) : 0;
}

extern const gint16 band_colours[BAND_COUNT];             // of 256
extern const gint16 lit_colours[LIGHT_COUNT][BAND_COUNT]; // on a solid, from shadow to full light
extern const guint32 band_rgb[BAND_COUNT], pale_band_rgb[BAND_COUNT];

// How much a pixel's light brightens its band's colour.
float light_gain(float light, bool light_paper);

// For a terminal with direct colour: a number past the 256 for a pixel, and what any number from
// 16 up looks like.
gint16 shade_of_pixel(Pixel pixel);
guint32 rgb_of_colour(gint16 colour);
