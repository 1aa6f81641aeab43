#include "plot/canvas/ink.h"

#include <stdlib.h>

enum { OWN = -1, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

// The runs' hues are after Okabe and Ito's set for colour-blind readers.
const InkLook ink_looks[INK_COUNT] = {
    [INK_TEXT] = {OWN, 254, OWN, false, false, 0xdde1ea, 0x22252d},
    [INK_STRONG] = {OWN, 231, OWN, true, false, 0xffffff, 0x000000},
    [INK_ACCENT] = {208, 214, YELLOW, true, false, 0xffab40, 0xc96a00},
    [INK_GOOD] = {35, 84, GREEN, false, false, 0x5fe0a0, 0x00875f},
    [INK_WARNING] = {172, 221, YELLOW, false, false, 0xffd060, 0xa87000},
    [INK_BAD] = {203, 210, RED, true, false, 0xff7a70, 0xcc3322},
    [INK_DATA] = {39, 117, CYAN, false, false, 0x5aa9e6, 0x2f7fc1},
    [INK_HELD_OUT] = {170, 219, MAGENTA, false, false, 0xe88fd0, 0xb8509a},
    [INK_FAINT] = {244, 249, OWN, false, true, 0x8f96a8, 0x666c7a},
    [INK_FRAME] = {241, 245, OWN, false, true, 0x3a4052, 0xc4c8d2},
    [INK_GHOST] = {242, 246, OWN, false, true, 0x8a90a0, 0x7c8290},
    [INK_CONTOUR] = {242, 110, OWN, false, true, 0x9fc4d8, 0x44506a},
    [INK_GRID] = {OWN, OWN, OWN, false, true, 0x222633, 0xeceef2},
    [INK_RUN + 0] = {OWN, 231, OWN, false, false, 0xffffff, 0x22252d},
    [INK_RUN + 1] = {39, 87, CYAN, false, false, 0x6fd0ff, 0x0877c4},
    [INK_RUN + 2] = {36, 120, GREEN, false, false, 0x58f0b0, 0x00855f},
    [INK_RUN + 3] = {208, 214, YELLOW, false, false, 0xffab2e, 0xd97a00},
    [INK_RUN + 4] = {205, 213, MAGENTA, false, false, 0xff9ad5, 0xc43d92},
    [INK_RUN + 5] = {99, 147, BLUE, false, false, 0xb0a8ff, 0x5548c8},
    [INK_RUN + 6] = {142, 227, GREEN, false, false, 0xf5ec58, 0x9a9000},
    [INK_RUN + 7] = {203, 209, RED, false, false, 0xff6a4d, 0xc42a10},
};

// Both grow lighter towards the top, and are dark where paths run, so that bright inks stand out.
const gint16 band_colours[BAND_COUNT] = {232, 17, 18, 19, 20, 25, 24, 30, 29, 35};
const gint16 lit_colours[LIGHT_COUNT][BAND_COUNT] = {
    {17, 17, 17, 18, 18, 18, 24, 23, 23, 23},
    {17, 18, 18, 19, 19, 24, 24, 30, 29, 29},
    {18, 18, 19, 19, 20, 25, 25, 30, 30, 35},
    {19, 19, 20, 20, 26, 26, 31, 37, 36, 36},
};
const guint32 band_rgb[BAND_COUNT] = {0x22063a, 0x341052, 0x3c2265, 0x393570, 0x314674,
                                      0x295776, 0x226775, 0x1d7672, 0x22866d, 0x369463};

// For light paper, where the inks are dark.
const guint32 pale_band_rgb[BAND_COUNT] = {0xfffde8, 0xf8fad6, 0xeaf5c8, 0xd8eec4, 0xc4e6c8,
                                           0xb0ddcf, 0xa0d3d6, 0x96c7dc, 0x92badf, 0x94acdc};

float light_gain(float light, bool light_paper) {
    return light < 0     ? 1
           : light_paper ? 0.74F + 0.28F * light * light
                         : 0.5F + 1.05F * light * light;
}

// After xterm's 256 come the flat bands, and then the bands under each degree of light.
enum { FIRST_SHADE = 256, SHADE_LIGHTS = 12 };

gint16 shade_of_pixel(Pixel pixel) {
    const int light =
        pixel.light < 0 ? 0 : 1 + (int)(MIN(pixel.light, 1) * (SHADE_LIGHTS - 1) + 0.5F);
    return (gint16)(FIRST_SHADE + light * BAND_COUNT + band_of_level(pixel.level));
}

static guint32 rgb_of_shade(int shade) {
    const div_t place = div(shade, BAND_COUNT);
    const float gain = light_gain((float)(place.quot - 1) / (SHADE_LIGHTS - 1), false);
    guint32 rgb = 0;
    for (int shift = 16; shift >= 0; shift -= 8) {
        rgb = rgb << 8 | (guint32)MIN((float)(band_rgb[place.rem] >> shift & 0xff) * gain, 255);
    }
    return rgb;
}

guint32 rgb_of_colour(gint16 colour) {
    static const guint32 cube[] = {0, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    enum { FIRST_IN_CUBE = 16, FIRST_GREY = 232 };
    if (colour >= FIRST_SHADE) {
        return rgb_of_shade(colour - FIRST_SHADE);
    }
    const int place = colour - FIRST_IN_CUBE;
    return colour >= FIRST_GREY
               ? 0x010101 * (guint32)(8 + 10 * (colour - FIRST_GREY))
               : cube[place / 36] << 16 | cube[place / 6 % 6] << 8 | cube[place % 6];
}
