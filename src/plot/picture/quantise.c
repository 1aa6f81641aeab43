#include "plot/picture/quantise.h"

#include <math.h>

static guint32 bin_of(guint32 rgb) {
    return (rgb >> 6 & 0x3f000) | (rgb >> 4 & 0xfc0) | (rgb >> 2 & 0x3f);
}

static guint8 channel_of(guint32 bin, int channel) {
    const guint32 value = bin >> (12 - 6 * channel) & 0x3f;
    return (guint8)(value << 2 | value >> 4);
}

static int distance(guint32 bin, const guint8 colour[3]) {
    int square = 0;
    for (int channel = 0; channel < 3; channel++) {
        const int difference = channel_of(bin, channel) - colour[channel];
        square += difference * difference;
    }
    return square;
}

void quantiser_count(Quantiser *quantiser, const guint32 *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        quantiser->counts[bin_of(pixels[i])]++;
    }
}

// Each entry is the colour that is worst served so far, by its distance and how common it is.
void quantiser_choose(Quantiser *quantiser) {
    typedef struct {
        guint32 bin;
        int distance;
        double weight;
    } Candidate;
    g_autofree Candidate *candidates = g_new(Candidate, COLOUR_BINS);
    size_t count = 0;
    for (guint32 bin = 0; bin < COLOUR_BINS; bin++) {
        if (quantiser->counts[bin] > 0) {
            candidates[count++] = (Candidate){bin, G_MAXINT, pow(quantiser->counts[bin], 0.75)};
        }
    }
    for (int entry = 0; entry < PALETTE_SIZE && count > 0; entry++) {
        const Candidate *worst = candidates;
        for (const Candidate *each = candidates; each < candidates + count; each++) {
            worst = each->distance * each->weight > worst->distance * worst->weight ? each : worst;
        }
        for (int channel = 0; channel < 3; channel++) {
            quantiser->palette[entry][channel] = channel_of(worst->bin, channel);
        }
        for (Candidate *each = candidates; each < candidates + count; each++) {
            each->distance = MIN(each->distance, distance(each->bin, quantiser->palette[entry]));
        }
    }
}

static guint8 nearest_entry(const Quantiser *quantiser, guint32 bin) {
    guint8 nearest = 0;
    for (int entry = 1; entry < PALETTE_SIZE; entry++) {
        if (distance(bin, quantiser->palette[entry]) < distance(bin, quantiser->palette[nearest])) {
            nearest = (guint8)entry;
        }
    }
    return nearest;
}

void quantiser_map(Quantiser *quantiser, const guint32 *pixels, size_t count, guint8 *indices) {
    for (size_t i = 0; i < count; i++) {
        const guint32 bin = bin_of(pixels[i]);
        if (quantiser->nearest[bin] == 0) {
            quantiser->nearest[bin] = nearest_entry(quantiser, bin) + 1;
        }
        indices[i] = quantiser->nearest[bin] - 1;
    }
}
