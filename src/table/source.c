#include "table/source.h"

#include "table/decimal.h"
#include "table/recoder.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

enum {
    FULL_CAPACITY = 2 * TABLE_LONGEST_LINE,
    SLACK = 2 + DECIMAL_OVERREAD, // for a last line end, and a NUL to stop at
    RECODED_BYTES = 1 << 14,
    LEAST_GROWTH = 4096,
    SIGNATURE_LENGTH = 8,
};

#define SAVE_AS_CSV ", not a text table; save it as CSV"

static const struct {
    const char *start, *complaint;
} signatures[] = {
    {"PK\3\4", "is a workbook or a zip archive" SAVE_AS_CSV},
    {"\xd0\xcf\x11\xe0", "is an Excel workbook" SAVE_AS_CSV},
    {"\x1f\x8b", "is compressed with gzip; unpack it, or pipe it in through zcat"},
    {"%PDF-", "is a PDF document" SAVE_AS_CSV},
    {"PAR1\x15", "is a Parquet file" SAVE_AS_CSV},
    {"SQLite f", "is an SQLite database" SAVE_AS_CSV},
    {"\x93NUMPY", "is a NumPy array" SAVE_AS_CSV},
    {"{\n", "is JSON" SAVE_AS_CSV},
    {"{\r", "is JSON" SAVE_AS_CSV},
    {"[{", "is JSON" SAVE_AS_CSV},
    {"[\n", "is JSON" SAVE_AS_CSV},
    {"[\r", "is JSON" SAVE_AS_CSV},
    {"<?xml", "is XML" SAVE_AS_CSV},
    {"<!DOCTYP", "is a web page" SAVE_AS_CSV},
    {"<!doctyp", "is a web page" SAVE_AS_CSV},
    {"<html", "is a web page" SAVE_AS_CSV},
    {"\xff\xfe", "is not UTF-8; give its encoding, probably encoding=utf-16"},
    {"\xfe\xff", "is not UTF-8; give its encoding, probably encoding=utf-16"},
};

bool fail_for_long_line(const TextSource *source, size_t line, GError **error) {
    return fail(error, "%s: line %zu is longer than the limit of %d MB", source->name, line,
                TABLE_LONGEST_LINE >> 20);
}

bool fail_for_memory(const TextSource *source, GError **error) {
    return fail(error, "%s: not enough memory to hold it; `stream` learns from a file of any size",
                source->name);
}

static bool fail_to_read(const TextSource *source, GError **error) {
    return fail(error, "cannot read %s: %s", source->name, g_strerror(errno));
}

static bool reserve(TextSource *source, size_t capacity, GError **error) {
    char *buffer = g_try_realloc(source->buffer, capacity + SLACK);
    if (!buffer) {
        return fail_for_memory(source, error);
    }
    source->buffer = buffer;
    source->capacity = capacity;
    return true;
}

// A terminal's usual settings would echo each row back to the device, and take some bytes of noise
// for commands. Its speed and framing stay as they are.
static bool make_raw(TextSource *source, GError **error) {
    struct termios settings;
    if (tcgetpgrp(source->descriptor) >= 0) {
        return fail(error, "%s is this terminal; name a serial port, or pipe the rows in",
                    source->name);
    }
    if (tcgetattr(source->descriptor, &settings) != 0) {
        return fail_to_read(source, error);
    }
    source->terminal = g_memdup2(&settings, sizeof settings);
    const tcflag_t framing = settings.c_cflag;
    cfmakeraw(&settings);
    settings.c_cflag = framing | CREAD;
    return tcsetattr(source->descriptor, TCSANOW, &settings) == 0 || fail_to_read(source, error);
}

bool source_open(TextSource *source, const char *path, const TableOptions *options,
                 GError **error) {
    const bool is_stdin = strcmp(path, "-") == 0;
    source->name = g_strdup(is_stdin ? "standard input" : path);
    source->line = 1;
    source->lines_to_skip = options->skip;
    source->descriptor = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0) {
        return fail_to_read(source, error);
    }
    if (S_ISDIR(status.st_mode)) {
        return fail(error, "%s is a directory; name a file in it", source->name);
    }
    if (is_stdin && isatty(source->descriptor)) {
        return fail(error, "standard input is the terminal; pipe the rows in, or name a file");
    }
    if (isatty(source->descriptor) && !make_raw(source, error)) {
        return false;
    }
    if (options->encoding) {
        source->recoder = recoder_new(options->encoding);
    }
    source->size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    return reserve(source, MIN(source->size + 1, FULL_CAPACITY), error);
}

void source_close(TextSource *source) {
    if (source->terminal) {
        tcsetattr(source->descriptor, TCSANOW, source->terminal);
        g_free(source->terminal);
    }
    if (source->name && source->descriptor >= 0) {
        close(source->descriptor);
    }
    g_clear_pointer(&source->recoder, recoder_free);
    g_free(source->buffer);
    g_free(source->name);
    *source = (TextSource){0};
}

// A FIFO that has had no writer yet reads as ended, but does not poll as ready.
static bool has_arrived(const TextSource *source, int milliseconds) {
    struct pollfd request = {.fd = source->descriptor, .events = POLLIN};
    return source->size > 0 || poll(&request, 1, milliseconds) > 0;
}

void source_wait(const TextSource *source, int milliseconds) {
    has_arrived(source, milliseconds);
}

static ssize_t read_arrived(TextSource *source, char *out, size_t room) {
    if (!has_arrived(source, 0)) {
        errno = EAGAIN;
        return -1;
    }
    const ssize_t count = read(source->descriptor, out, room);
    source->bytes_read += (size_t)MAX(count, 0);
    // A serial port that is unplugged has ended, like a pipe that is closed.
    return count < 0 && errno == EIO && source->terminal ? 0 : count;
}

// As read(2), but of UTF-8.
static ssize_t read_text(TextSource *source, char *out, size_t room) {
    if (!source->recoder) {
        return read_arrived(source, out, room);
    }
    size_t taken = recoder_take(source->recoder, out, room);
    for (ssize_t count = 1; taken == 0 && count > 0;) {
        char bytes[RECODED_BYTES];
        count = read_arrived(source, bytes, sizeof bytes);
        if (count < 0) {
            return count;
        }
        recoder_add(source->recoder, bytes, (size_t)count);
        taken = recoder_take(source->recoder, out, room);
    }
    return (ssize_t)taken;
}

static bool recognise(TextSource *source, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (strncmp(source->buffer, signatures[i].start, strlen(signatures[i].start)) == 0) {
            return fail(error, "%s %s", source->name, signatures[i].complaint);
        }
    }
    source->begin = strncmp(source->buffer, "\ufeff", 3) == 0 ? 3 : 0;
    source->recognised = true;
    return true;
}

static bool skip_lines(TextSource *source, GError **error) {
    const Span lines = source_lines(source);
    if (source->lines_to_skip > 0 && span_length(lines) == 0 && source_is_full(source)) {
        return fail_for_long_line(source, source->line, error);
    }
    for (const char *at = lines.begin; source->lines_to_skip > 0 && at < lines.end;) {
        at = line_next(at, lines.end);
        if (at - source_held(source).begin > TABLE_LONGEST_LINE) {
            return fail_for_long_line(source, source->line, error);
        }
        source_consume(source, at, 1);
        source->lines_to_skip--;
    }
    return true;
}

// The files of /sys claim a size that they do not have, but always the same.
static bool has_shrunk(const TextSource *source) {
    struct stat status;
    return fstat(source->descriptor, &status) == 0 &&
           ((size_t)status.st_size != source->size || status.st_blocks > 0) &&
           (size_t)lseek(source->descriptor, 0, SEEK_CUR) < source->size;
}

bool source_is_full(const TextSource *source) {
    return source->end - source->begin >= FULL_CAPACITY;
}

bool source_fill(TextSource *source, size_t wanted, GError **error) {
    source->end -= source->begin;
    memmove(source->buffer, source->buffer + source->begin, source->end);
    source->begin = 0;
    while (!source->ended && source->end < wanted && !source_is_full(source)) {
        if (source->end == source->capacity &&
            !reserve(source, MIN(2 * source->capacity + LEAST_GROWTH, FULL_CAPACITY), error)) {
            return false;
        }
        const ssize_t count = read_text(source, source->buffer + source->end,
                                        MIN(wanted, source->capacity) - source->end);
        if (count == 0 && source->bytes_read < source->size && has_shrunk(source)) {
            return fail(
                error,
                "%s became shorter while it was being read; read it again once it is written",
                source->name);
        }
        if (count < 0 && errno != EAGAIN && errno != EINTR) {
            return fail_to_read(source, error);
        }
        if (count < 0) {
            break;
        }
        source->end += (size_t)count;
        source->ended = count == 0;
    }
    if (source->ended && source->end > 0 && !is_line_end(source->buffer[source->end - 1])) {
        source->buffer[source->end++] = '\n';
        source->ends_in_mid_line = true;
    }
    memset(source->buffer + source->end, 0, SLACK - 1);
    if (!source->recognised && (source->ended || source->end >= SIGNATURE_LENGTH) &&
        !recognise(source, error)) {
        return false;
    }
    return skip_lines(source, error);
}

Span source_held(const TextSource *source) {
    return (Span){source->buffer + source->begin, source->buffer + source->end};
}

Span source_lines(const TextSource *source) {
    Span lines = source_held(source);
    if (!source->recognised) {
        return (Span){lines.begin, lines.begin};
    }
    // A line feed may yet follow a carriage return or two.
    for (int i = 0; i < 2 && !source->ended && lines.end > lines.begin; i++) {
        lines.end -= lines.end[-1] == '\r';
    }
    while (lines.end > lines.begin && !is_line_end(lines.end[-1])) {
        lines.end--;
    }
    return lines;
}

void source_consume(TextSource *source, const char *up_to, size_t lines) {
    source->begin = (size_t)(up_to - source->buffer);
    source->line += lines;
}
