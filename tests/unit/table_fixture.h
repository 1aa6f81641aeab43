// Tables from text and back to text, for the reader's tests.
#pragma once

#include "base/number.h"
#include "table/table.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

// `words` are KEY=VALUE with spaces between, or NULL.
static inline void set_options(TableOptions *options, const char *words) {
    g_auto(GStrv) pairs = g_strsplit(words ? words : "", " ", -1);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        g_assert_true(table_options_set(options, parts[0], parts[1], NULL));
    }
}

// A `length` of -1 takes all of `text`.
static inline Table *table_of(const char *text, gssize length, const char *words, GError **error) {
    g_auto(TableOptions) options = {0};
    set_options(&options, words);
    g_autofree char *path = NULL;
    const int file = g_file_open_tmp(NULL, &path, NULL);
    const size_t size = length < 0 ? strlen(text) : (size_t)length;
    g_assert_cmpint(write(file, text, size), ==, (gssize)size);
    close(file);
    Table *table = table_read(path, &options, NULL, error);
    g_unlink(path);
    return table;
}

static inline void append_cell(GString *text, const Column *column, size_t row) {
    const double value = column->values[row];
    if (isnan(value)) {
        g_string_append_c(text, '_');
    } else if (column->levels) {
        g_string_append_printf(text, "'%s'", column->levels[(size_t)value]);
    } else {
        g_string_append(text, number_exact(value).text);
    }
}

// "#id:1,2 x:0.5,_ !y:3,_ kind:'a','b'", where # marks an index, ! a fault and _ a NaN.
static inline char *outline_of(const Table *table) {
    GString *text = g_string_new(NULL);
    for (size_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        g_string_append_printf(text, "%s%s%s%s", j ? " " : "", column->is_index ? "#" : "",
                               column->fault ? "!" : "", column->name);
        for (size_t i = 0; i < table->rows; i++) {
            g_string_append_c(text, i ? ',' : ':');
            append_cell(text, column, i);
        }
    }
    return g_string_free(text, FALSE);
}

static inline void expect_mention(const char *text, const char *part) {
    if (!text || !strstr(text, part)) {
        g_printerr("expected \"%s\" in \"%s\"\n", part, text ? text : "");
        g_test_fail();
    }
}
