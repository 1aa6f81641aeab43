#include "table/recoder.h"

#include <string.h>

enum { LONGEST_CHARACTER = 4, LONGEST_WAIT = 1 << 16 }; // in bytes

struct Recoder {
    GIConv converter;
    size_t unit; // the bytes of a code unit
    GString *bytes, *text;
};

static size_t encoded_length(const char *text, const char *encoding) {
    gsize length = 0;
    g_free(g_convert(text, -1, encoding, "UTF-8", NULL, &length, NULL));
    return length;
}

Recoder *recoder_new(const char *encoding) {
    const size_t unit = encoded_length("00", encoding) - encoded_length("0", encoding);
    const Recoder recoder = {g_iconv_open("UTF-8", encoding), MAX(unit, 1), g_string_new(NULL),
                             g_string_new(NULL)};
    return g_memdup2(&recoder, sizeof recoder);
}

void recoder_free(Recoder *recoder) {
    g_iconv_close(recoder->converter);
    g_string_free(recoder->bytes, TRUE);
    g_string_free(recoder->text, TRUE);
    g_free(recoder);
}

// Converts the bytes as far as they are whole characters, and returns how far that is.
static size_t convert(Recoder *recoder, const char *bytes, size_t count) {
    gsize sound = 0, length = 0;
    g_autofree char *text =
        g_convert_with_iconv(bytes, (gssize)count, recoder->converter, &sound, &length, NULL);
    if (!text) {
        return sound > 0 && sound < count ? convert(recoder, bytes, sound) : 0;
    }
    g_string_append_len(recoder->text, text, (gssize)length);
    return sound;
}

// Some encodings join an accent to the letter before it, so only whole lines are converted.
static size_t whole_lines(const Recoder *recoder) {
    const GString *bytes = recoder->bytes;
    size_t end = bytes->len - bytes->len % recoder->unit;
    while (end > 0 && bytes->str[end - 1] != '\n' && bytes->str[end - 1] != '\r') {
        end--;
    }
    return end + (recoder->unit - end % recoder->unit) % recoder->unit;
}

void recoder_add(Recoder *recoder, const char *bytes, size_t count) {
    const GString *held = g_string_append_len(recoder->bytes, bytes, (gssize)count);
    const size_t end = count == 0 || held->len > LONGEST_WAIT ? held->len : whole_lines(recoder);
    size_t done = 0;
    while (done < end) {
        const size_t sound = convert(recoder, held->str + done, end - done);
        if (sound == 0 && count > 0 &&
            end - done < LONGEST_CHARACTER) { // it may be only unfinished
            break;
        }
        if (sound == 0) {
            g_string_append_c(recoder->text, '\xff');
        }
        done += sound > 0 ? sound : MIN(recoder->unit, end - done);
    }
    g_string_erase(recoder->bytes, 0, (gssize)done);
}

size_t recoder_take(Recoder *recoder, char *out, size_t room) {
    const size_t count = MIN(room, recoder->text->len);
    memcpy(out, recoder->text->str, count);
    g_string_erase(recoder->text, 0, (gssize)count);
    return count;
}
