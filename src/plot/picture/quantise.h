// Reduces pictures to the palette of a GIF, which cgif leaves to its caller.
// Private to src/plot/picture.
#pragma once

#include <glib.h>

// One index is left for transparency. Colours that share six bits a channel count as one.
enum { PALETTE_SIZE = 127, COLOUR_BINS = 1 << 18 };

// Zeroed at first.
typedef struct {
    guint32 counts[COLOUR_BINS];
    guint8 nearest[COLOUR_BINS]; // an index plus one, or 0 until it is needed
    guint8 palette[PALETTE_SIZE][3];
} Quantiser;

// Count the pixels (0xRRGGBB) of a few pictures, choose the palette, and then map any picture.
void quantiser_count(Quantiser *quantiser, const guint32 *pixels, size_t count);
void quantiser_choose(Quantiser *quantiser);
void quantiser_map(Quantiser *quantiser, const guint32 *pixels, size_t count, guint8 *indices);
