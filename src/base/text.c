#include "base/text.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

static bool same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

// Insertions, deletions, substitutions and swaps of neighbours.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = MIN(least, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                least = MIN(least, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = least;
        }
    }
    return cost[a_length][b_length];
}

const char *text_nearest(const char *word, const char *const *known) {
    const size_t length = strnlen(word, LONGEST_COMPARED);
    const char *nearest = NULL;
    size_t least = (length + 1) / 3 + 1;
    for (; *known; known++) {
        const size_t known_length = strnlen(*known, LONGEST_COMPARED);
        size_t distance = edit_distance(word, length, *known, known_length);
        const size_t shared = MIN(length, known_length);
        if (shared >= 3 && g_ascii_strncasecmp(word, *known, shared) == 0) {
            distance = MIN(distance, (length + 1) / 3);
        }
        if (distance < least) {
            least = distance;
            nearest = *known;
        }
    }
    return nearest;
}

char *text_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        const bool control = g_unichar_iscntrl(letter) && letter != '\n';
        g_string_append_unichar(safe, letter == '\t' ? ' ' : control ? '?' : letter);
    }
    return g_string_free(safe, FALSE);
}

int letter_columns(gunichar letter) {
    return letter < 0x80 ? 1 : g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
}

int text_columns(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        width += letter_columns(g_utf8_get_char(text));
    }
    return width;
}
