#pragma once

#include <glib.h>

// The entry of `known` (NULL-terminated) that `word` is most likely a slip for, or NULL.
const char *text_nearest(const char *word, const char *const *known);

// A copy that is safe to show: valid UTF-8, with every control character but newline replaced.
char *text_printable(const char *text);

// The cells of a terminal that these take.
int letter_columns(gunichar letter);
int text_columns(const char *text);
