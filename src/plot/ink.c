#include "plot/ink.h"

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
const gint16 band_colours[BAND_COUNT] = {53, 17, 18, 19, 25, 24, 23, 29, 30, 36};
const gint16 lit_colours[LIGHT_COUNT][BAND_COUNT] = {
    {17, 17, 17, 18, 18, 19, 24, 23, 23, 29},
    {17, 18, 18, 19, 25, 24, 24, 30, 30, 30},
    {18, 19, 20, 26, 26, 31, 31, 37, 37, 37},
    {19, 20, 26, 27, 32, 32, 38, 38, 44, 44},
};
const guint32 band_rgb[BAND_COUNT] = {0x22063a, 0x341052, 0x3c2265, 0x393570, 0x314674,
                                      0x295776, 0x22866d, 0x369463, 0x226775, 0x1d7672};

// For light paper, where the inks are dark.
const guint32 pale_band_rgb[BAND_COUNT] = {0xfffde8, 0xf8fad6, 0xeaf5c8, 0xd8eec4, 0xc4e6c8,
                                           0xb0ddcf, 0x92badf, 0x94acdc, 0xa0d3d6, 0x96c7dc};
