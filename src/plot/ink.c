#include "plot/ink.h"

enum { OWN = -1, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

// The runs' hues are after Okabe and Ito's set for colour-blind readers.
const InkLook ink_looks[INK_COUNT] = {
    [INK_TEXT] = {OWN, 254, OWN, 0xdde1ea, 0x22252d, false, false},
    [INK_STRONG] = {OWN, 231, OWN, 0xffffff, 0x000000, true, false},
    [INK_ACCENT] = {208, 214, YELLOW, 0xffab40, 0xc96a00, true, false},
    [INK_GOOD] = {35, 84, GREEN, 0x5fe0a0, 0x00875f, false, false},
    [INK_WARNING] = {172, 221, YELLOW, 0xffd060, 0xa87000, false, false},
    [INK_BAD] = {203, 210, RED, 0xff7a70, 0xcc3322, true, false},
    [INK_DATA] = {39, 117, CYAN, 0x5aa9e6, 0x2f7fc1, false, false},
    [INK_HELD_OUT] = {170, 219, MAGENTA, 0xe88fd0, 0xb8509a, false, false},
    [INK_FAINT] = {244, 249, OWN, 0x8f96a8, 0x666c7a, false, true},
    [INK_FRAME] = {241, 245, OWN, 0x3a4052, 0xc4c8d2, false, true},
    [INK_GHOST] = {242, 246, OWN, 0x8a90a0, 0x7c8290, false, true},
    [INK_CONTOUR] = {242, 110, OWN, 0x9fc4d8, 0x44506a, false, true},
    [INK_GRID] = {OWN, OWN, OWN, 0x222633, 0xeceef2, false, true},
    [INK_RUN + 0] = {OWN, 231, OWN, 0xffffff, 0x22252d, false, false},
    [INK_RUN + 1] = {39, 87, CYAN, 0x6fd0ff, 0x0877c4, false, false},
    [INK_RUN + 2] = {36, 120, GREEN, 0x58f0b0, 0x00855f, false, false},
    [INK_RUN + 3] = {208, 214, YELLOW, 0xffab2e, 0xd97a00, false, false},
    [INK_RUN + 4] = {205, 213, MAGENTA, 0xff9ad5, 0xc43d92, false, false},
    [INK_RUN + 5] = {99, 147, BLUE, 0xb0a8ff, 0x5548c8, false, false},
    [INK_RUN + 6] = {142, 227, GREEN, 0xf5ec58, 0x9a9000, false, false},
    [INK_RUN + 7] = {203, 209, RED, 0xff6a4d, 0xc42a10, false, false},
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
                                      0x295776, 0x226775, 0x1d7672, 0x22866d, 0x369463};

// For light paper, where the inks are dark.
const guint32 pale_band_rgb[BAND_COUNT] = {0xfffde8, 0xf8fad6, 0xeaf5c8, 0xd8eec4, 0xc4e6c8,
                                           0xb0ddcf, 0xa0d3d6, 0x96c7dc, 0x92badf, 0x94acdc};
