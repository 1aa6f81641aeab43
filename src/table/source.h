// Whole lines of UTF-8 from a file, pipe or device, a buffer at a time and without ever blocking.
#pragma once

#include "table/field.h"
#include "table/table.h"

typedef struct {
    char *name; // for messages
    int descriptor;
    bool ended;
    bool ends_in_mid_line;
    size_t line;             // the first that is not yet consumed, from 1
    size_t size, bytes_read; // the size is 0 if it is not known

    size_t lines_to_skip;
    bool recognised; // its first bytes are those of no other format
    char *buffer;
    size_t begin, end, capacity;
    struct Recoder *recoder;
    struct termios *terminal; // a serial port's settings, to put back
} TextSource;

// `source` begins zeroed, and needs source_close even if this fails.
bool source_open(TextSource *source, const char *path, const TableOptions *options, GError **error);
void source_close(TextSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextSource, source_close)

// Takes in what has arrived, until about `wanted` bytes are held. Earlier spans become invalid.
bool source_fill(TextSource *source, size_t wanted, GError **error);
bool source_is_full(const TextSource *source);

// Returns when there is something to take in, a signal comes, or the time is up.
void source_wait(const TextSource *source, int milliseconds);

// All that is held, and the whole lines of it. DECIMAL_OVERREAD bytes follow either.
Span source_held(const TextSource *source);
Span source_lines(const TextSource *source);

void source_consume(TextSource *source, const char *up_to, size_t lines);

// Both are false, with the reason.
bool fail_for_long_line(const TextSource *source, size_t line, GError **error);
bool fail_for_memory(const TextSource *source, GError **error);
