#include "table/stream.h"
#include "table_fixture.h"

#include <fcntl.h>
#include <sys/stat.h>

// A stream from a FIFO, and what has come out of it.
typedef struct {
    char *folder, *path;
    int writer;
    TableStream *stream;
    GString *rows; // "line:cell,cell " for each
    size_t first_rows;
    GError *error;
} Tap;

static void tap_clear(Tap *tap) {
    table_stream_free(tap->stream);
    if (tap->writer >= 0) {
        close(tap->writer);
    }
    g_unlink(tap->path);
    g_rmdir(tap->folder);
    g_free(tap->path);
    g_free(tap->folder);
    g_string_free(tap->rows, TRUE);
    g_clear_error(&tap->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tap, tap_clear)

// Takes all that the stream has for now.
static void drain(Tap *tap) {
    for (bool more = true; more && !tap->error;) {
        g_autoptr(Table) table = NULL;
        more = table_stream_read(tap->stream, &table, &tap->error) && table;
        for (size_t i = 0; table && i < table->rows; i++) {
            g_string_append_printf(tap->rows, " %zu", table_line(table, i));
            for (size_t j = 0; j < table->column_count; j++) {
                g_string_append_c(tap->rows, j ? ',' : ':');
                append_cell(tap->rows, &table->columns[j], i);
            }
        }
        tap->first_rows = tap->first_rows || !table ? tap->first_rows : table->rows;
    }
}

static Tap tap_open(void) {
    Tap tap = {.folder = g_dir_make_tmp(NULL, NULL), .rows = g_string_new(NULL)};
    tap.path = g_build_filename(tap.folder, "fifo", NULL);
    g_assert_cmpint(mkfifo(tap.path, 0600), ==, 0);
    tap.stream = table_stream_open(tap.path, &(TableOptions){0}, NULL);
    // With no writer yet, it neither blocks nor ends.
    drain(&tap);
    g_assert_false(table_stream_progress(tap.stream).ended);
    tap.writer = open(tap.path, O_WRONLY);
    return tap;
}

static void send_text(Tap *tap, const char *text, size_t step) {
    for (size_t left = strlen(text), count; left > 0; left -= count, text += count) {
        count = MIN(step, left);
        g_assert_cmpint(write(tap->writer, text, count), ==, (gssize)count);
        drain(tap);
    }
}

static void hang_up(Tap *tap) {
    close(tap->writer);
    tap->writer = -1;
    while (!tap->error && !table_stream_progress(tap->stream).ended) {
        drain(tap);
    }
}

static void arrival_changes_nothing(void) {
    static const char *const garbled[] = {"7", "7;8;a;9", "7x;8;a", "7;\"8;a", "7;8;\xff"};
    g_autoptr(GString) text = g_string_new("\ufeffBench log\r\nx;y;kind\r\n");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (size_t line = 3; line < 403; line++) {
        if (line % 20 == 0) {
            g_string_append_printf(text, "%s\r\n", garbled[line / 20 % G_N_ELEMENTS(garbled)]);
            continue;
        }
        g_string_append_printf(text, "%zu;0,5;k%zu\r\n", line, line / 150);
        g_string_append_printf(expected, " %zu:%zu,0.5,'k%zu'", line, line, line / 150);
    }
    static const size_t steps[] = {1, 7, 1000, 60000};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_auto(Tap) tap = tap_open();
        send_text(&tap, text->str, steps[i]);
        // Every whole line is handed over without waiting for the next.
        g_assert_cmpstr(tap.rows->str, ==, expected->str);
        hang_up(&tap);
        g_assert_cmpuint(tap.first_rows, ==, 100);
        g_assert_cmpuint(table_stream_progress(tap.stream).skipped, ==, 20);
        expect_mention(table_stream_progress(tap.stream).first_skipped, "line 20 has 4 fields");
    }
}

static void short_stream_ends_with_its_rows(void) {
    g_auto(Tap) tap = tap_open();
    send_text(&tap, "x,y\n1,2\nNA,4\n5,6", 3);
    g_assert_cmpstr(tap.rows->str, ==, "");
    hang_up(&tap);
    g_assert_cmpstr(tap.rows->str, ==, " 2:1,2 3:_,4 4:5,6");
}

static void summaries_are_left_out_however_they_arrive(void) {
    g_autoptr(GString) text = g_string_new("batch,x\n");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (size_t line = 2, sum = 0; line < 302; line++) {
        const size_t value = line * line % 97;
        if (line % 10 == 1) {
            g_string_append_printf(text, "Summe,%zu\n", sum);
            sum = 0;
            continue;
        }
        g_string_append_printf(text, "b%zu,%zu\n", line / 10, value);
        g_string_append_printf(expected, " %zu:'b%zu',%zu", line, line / 10, value);
        sum += value;
    }
    for (size_t step = 1; step < 10000; step *= 9) {
        g_auto(Tap) tap = tap_open();
        send_text(&tap, text->str, step);
        hang_up(&tap);
        g_assert_cmpstr(tap.rows->str, ==, expected->str);
        g_assert_cmpuint(table_stream_progress(tap.stream).summaries, ==, 30);
    }
}

static void first_rows_are_counted_as_they_come(void) {
    g_auto(Tap) tap = tap_open();
    send_text(&tap, "1,2\n3,4\n5,", 100);
    const StreamProgress progress = table_stream_progress(tap.stream);
    g_assert_cmpuint(progress.come, ==, 2);
    g_assert_cmpuint(progress.awaited, ==, 100);
    g_assert_cmpstr(progress.latest, ==, "'3,4'");
}

static void endless_line_is_skipped(void) {
    g_auto(Tap) tap = tap_open();
    for (size_t i = 0; i < 100; i++) {
        send_text(&tap, "1,2\n", 4);
    }
    g_string_truncate(tap.rows, 0);
    g_autofree char *noise = g_strnfill(5 * (size_t)TABLE_LONGEST_LINE, '1');
    send_text(&tap, noise, 50000);
    send_text(&tap, ",2\n3,4\n", 100);
    hang_up(&tap);
    g_assert_cmpstr(tap.rows->str, ==, " 102:3,4");
    g_assert_cmpuint(table_stream_progress(tap.stream).skipped, ==, 1);
}

static void long_line_among_the_first_is_skipped(void) {
    g_auto(Tap) tap = tap_open();
    g_autofree char *noise = g_strnfill(2 * (size_t)TABLE_LONGEST_LINE - 20, ',');
    send_text(&tap, "x y\n6 7\n8 9", 100);
    send_text(&tap, noise, 50000);
    send_text(&tap, "\n3 4\n", 1);
    hang_up(&tap);
    g_assert_cmpstr(tap.rows->str, ==, " 2:6,7 4:3,4");
}

static void expect_failure(const char *text, const char *reason) {
    g_auto(Tap) tap = tap_open();
    send_text(&tap, text, 100);
    hang_up(&tap);
    expect_mention(tap.error ? tap.error->message : NULL, reason);
}

static void streams_with_no_sound_rows_fail(void) {
    expect_failure("", "is empty");
    expect_failure("x,y\n", "no rows");
    expect_failure("x;y\n987;1\n1,234;2\n", "decimal=comma or decimal=point");
    expect_failure("x,y\n1 kg,1\n2 g,2\n", "line 2: '1 kg'");
    expect_failure("x;y\n174.600;1\n", "decimal=comma or decimal=point");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stream/arrival-changes-nothing", arrival_changes_nothing);
    g_test_add_func("/stream/short-stream-ends-with-its-rows", short_stream_ends_with_its_rows);
    g_test_add_func("/stream/endless-line-is-skipped", endless_line_is_skipped);
    g_test_add_func("/stream/long-line-among-the-first", long_line_among_the_first_is_skipped);
    g_test_add_func("/stream/no-sound-rows", streams_with_no_sound_rows_fail);
    g_test_add_func("/stream/summaries", summaries_are_left_out_however_they_arrive);
    g_test_add_func("/stream/first-rows-are-counted", first_rows_are_counted_as_they_come);
    return g_test_run();
}
