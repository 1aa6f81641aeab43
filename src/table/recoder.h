// Text in another encoding to UTF-8, as its bytes arrive.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Recoder Recoder;

// `encoding` is one that GLib knows.
Recoder *recoder_new(const char *encoding);
void recoder_free(Recoder *recoder);

// Takes in more bytes; a `count` of 0 means that they have ended. What is no character becomes a
// byte that is no UTF-8, and so is reported with its line.
void recoder_add(Recoder *recoder, const char *bytes, size_t count);

// Moves up to `room` bytes of the text to `out`, and returns how many.
size_t recoder_take(Recoder *recoder, char *out, size_t room);
