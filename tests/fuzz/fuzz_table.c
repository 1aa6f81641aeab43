// Any bytes as a file: the reader must refuse them or give a sound table, and a stream must give
// the same rows however the bytes are cut. The first byte picks options, and the second the cuts.
#include "table/stream.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Enough to be parsed in several parts, and enough for a stream to get past its first rows.
enum { LARGE_FILE = 300000, LONG_STREAM = 3000 };

static void choose_options(TableOptions *options, uint8_t choice) {
    static const char *const settings[][2] = {
        {"sep", "comma"},        {"sep", "space"},  {"sep", "tab"},   {"decimal", "comma"},
        {"decimal", "point"},    {"header", "yes"}, {"header", "no"}, {"skip", "2"},
        {"names", "a,b"},        {"sep", "mixed"},  {"dates", "mdy"}, {"encoding", "cp1252"},
        {"encoding", "utf-16le"}};
    const size_t picks[] = {choice % 16, choice / 16};
    for (size_t i = 0; i < G_N_ELEMENTS(picks); i++) {
        if (picks[i] < G_N_ELEMENTS(settings)) {
            g_assert(
                table_options_set(options, settings[picks[i]][0], settings[picks[i]][1], NULL));
        }
    }
}

static void check_column(const Table *table, const Column *column) {
    g_assert(g_utf8_validate(column->name, -1, NULL) && table_find(table, column->name) == column);
    size_t missing = 0;
    for (size_t i = 0; i < table->rows; i++) {
        const double value = column->values[i];
        missing += isnan(value) ? 1 : 0;
        g_assert(!isinf(value));
        g_assert(!column->levels || isnan(value) || value < (double)column->level_count);
    }
    g_assert(column->fault ? missing > column->missing : missing == column->missing);
    for (size_t i = 0; column->levels && i < column->level_count; i++) {
        g_assert(g_utf8_validate(column->levels[i], -1, NULL));
    }
}

static void check_table(const Table *table) {
    g_assert(table->rows > 0 && table->column_count > 0);
    for (size_t j = 0; j < table->column_count; j++) {
        check_column(table, &table->columns[j]);
    }
    for (size_t i = 1; i < table->rows; i++) {
        g_assert(table_line(table, i) > table_line(table, i - 1));
    }
}

static void read_whole(const GString *text, const TableOptions *options) {
    const int file = memfd_create("table", 0);
    g_assert(write(file, text->str, text->len) == (ssize_t)text->len);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", file);
    g_autoptr(GError) error = NULL;
    g_autoptr(Table) table = table_read(path, options, NULL, &error);
    close(file);
    g_assert(!table != !error);
    if (table) {
        check_table(table);
    }
}

static void record_rows(GString *record, const Table *table) {
    for (size_t i = 0; i < table->rows; i++) {
        const size_t line = table_line(table, i);
        g_string_append_len(record, (const char *)&line, sizeof line);
        for (size_t j = 0; j < table->column_count; j++) {
            const double *value = &table->columns[j].values[i];
            if (table->columns[j].levels && !isnan(*value)) {
                g_string_append(record, table->columns[j].levels[(size_t)*value]);
            } else {
                g_string_append_len(record, (const char *)value, sizeof *value);
            }
        }
    }
}

// All that a stream hands over when `text` arrives `step` bytes at a time.
static GString *read_stream(const GString *text, const TableOptions *options, size_t step) {
    int ends[2];
    g_assert(pipe(ends) == 0);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", ends[0]);
    g_autoptr(TableStream) stream = table_stream_open(path, options, NULL);
    GString *record = g_string_new(NULL);
    bool sound = true;
    for (size_t sent = 0; sound && !table_stream_progress(stream).ended;) {
        const size_t count = MIN(step, text->len - sent);
        g_assert(count == 0 || write(ends[1], text->str + sent, count) == (ssize_t)count);
        sent += count;
        if (count == 0 && ends[1] >= 0) {
            close(ends[1]);
            ends[1] = -1;
        }
        g_autoptr(Table) rows = NULL;
        sound = table_stream_read(stream, &rows, NULL);
        if (rows) {
            check_table(rows);
            record_rows(record, rows);
        }
    }
    g_string_append_printf(record, "%zu", sound ? table_stream_progress(stream).skipped : SIZE_MAX);
    close(ends[0]);
    if (ends[1] >= 0) {
        close(ends[1]);
    }
    return record;
}

static void repeat_latter_half(GString *text, size_t length) {
    g_autoptr(GString) half = g_string_new_len(text->str + text->len / 2, (gssize)text->len / 2);
    while (half->len > 0 && text->len < length) {
        g_string_append_len(text, half->str, (gssize)half->len);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2 || size > 4096) {
        return 0;
    }
    g_auto(TableOptions) options = {0};
    choose_options(&options, data[0]);
    g_autoptr(GString) text = g_string_new_len((const char *)data + 2, (gssize)size - 2);
    repeat_latter_half(text, data[1] >= 0xf0 ? LONG_STREAM : 0);
    g_autoptr(GString) at_once = read_stream(text, &options, SIZE_MAX);
    g_autoptr(GString) in_pieces = read_stream(text, &options, 1 + data[1] % 64U + text->len / 32);
    g_assert(g_string_equal(at_once, in_pieces));
    // By the content's hash, which the fuzzer cannot steer, so that few inputs are slow.
    repeat_latter_half(text, g_string_hash(text) % 256 == 0 ? LARGE_FILE : 0);
    read_whole(text, &options);
    return 0;
}
