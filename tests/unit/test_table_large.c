// Files that are read in many parts and buffers, exact numbers, and the limits.
#include "table_fixture.h"

enum { MANY_ROWS = 150000 };

// Numbers of every length and size, many of them at or beside a tie between two doubles.
static char *awkward_number(GRand *random) {
    const guint64 bits = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
    const int digits = g_rand_int_range(random, 0, 22);
    const double value = ldexp((double)(bits >> 11), g_rand_int_range(random, -110, 30));
    switch (g_rand_int_range(random, 0, 5)) {
    case 0:
        return g_strdup_printf("%.*e", digits, value);
    case 1:
        return g_strdup_printf("%.*f", digits, -value);
    case 2:
        return g_strdup_printf("%.18Le", ((long double)value + nextafter(value, INFINITY)) / 2);
    case 3:
        return g_strdup_printf("%" G_GUINT64_FORMAT, bits >> digits);
    default:
        return g_strdup_printf("%" G_GUINT64_FORMAT "e%d", bits >> 2 * digits,
                               g_rand_int_range(random, -345, 285));
    }
}

static void numbers_match_strtod(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree double *expected = g_new(double, MANY_ROWS);
    g_autoptr(GString) text = g_string_new("point;comma\n");
    for (size_t i = 0; i < MANY_ROWS; i++) {
        g_autofree char *number = awkward_number(random);
        expected[i] = strtod(number, NULL);
        g_string_append_printf(text, "%s;", number);
        g_string_append_printf(text, "%s\n", g_strdelimit(number, ".", ','));
    }
    g_autoptr(Table) table = table_of(text->str, -1, NULL, NULL);
    g_assert_cmpuint(table->rows, ==, MANY_ROWS);
    for (size_t j = 0; j < 2; j++) {
        for (size_t i = 0; i < MANY_ROWS; i++) {
            g_assert_cmpfloat(table->columns[j].values[i], ==, expected[i]);
        }
    }
}

static void cuts_fall_inside_quotes(void) {
    g_autoptr(GString) text = g_string_new("n,remark\r\n");
    for (size_t i = 0; i < MANY_ROWS; i++) {
        g_string_append_printf(text, "%zu,\"7,8\r\n9,\"\"%zu\"\"\r\n\"\r\n", i, i % 1000);
    }
    g_autoptr(Table) table = table_of(text->str, -1, NULL, NULL);
    g_assert_cmpuint(table->rows, ==, MANY_ROWS);
    g_assert_cmpuint(table->columns[1].level_count, ==, 1000);
    g_assert_cmpstr(table->columns[1].levels[12], ==, "7,8\r\n9,\"12\"\r\n");
    for (size_t i = 0; i < MANY_ROWS; i++) {
        g_assert_cmpfloat(table->columns[0].values[i], ==, (double)i);
        g_assert_cmpfloat(table->columns[1].values[i], ==, (double)(i % 1000));
        g_assert_cmpuint(table_line(table, i), ==, 2 + 3 * i);
    }
}

static GString *repeated(const char *head, const char *row, size_t count, const char *tail) {
    GString *text = g_string_new(head);
    for (size_t i = 0; i < count; i++) {
        g_string_append(text, row);
    }
    return g_string_append(text, tail);
}

static void late_stray_is_a_fault(void) {
    g_autoptr(GString) text = repeated("x,y\n", "1.25,1000000.125\n", MANY_ROWS, "\n3,oops\n4,5\n");
    g_autoptr(Table) table = table_of(text->str, -1, NULL, NULL);
    g_assert_null(table->columns[0].fault);
    g_assert_null(table->columns[1].levels);
    expect_mention(table->columns[1].fault, "line 150003: 'oops'");
}

static void type_follows_the_whole_column(void) {
    g_autoptr(GString) tail = repeated("", "1,7,b\n", 5000, "");
    g_autoptr(GString) text = repeated("x,y,a\n", "1,wait,2.5\n", 2000, tail->str);
    g_autoptr(Table) table = table_of(text->str, -1, NULL, NULL);
    expect_mention(table->columns[1].fault, "line 2: 'wait'");
    g_assert_cmpfloat(table->columns[1].values[6999], ==, 7);
    const Column *labels = &table->columns[2];
    g_assert_cmpstr(labels->levels[(size_t)labels->values[0]], ==, "2.5");
    g_assert_cmpstr(labels->levels[(size_t)labels->values[6999]], ==, "b");
}

static void late_decimal_commas_are_read(void) {
    g_autoptr(GString) text = repeated("x;y\n", "1;0\n", 5000, "2;0,5\n3;1,25\n");
    g_autoptr(Table) table = table_of(text->str, -1, NULL, NULL);
    g_assert_null(table->columns[1].fault);
    g_assert_cmpfloat(table->columns[1].values[5001], ==, 1.25);
}

static void expect_refusal(const char *head, const char *row, size_t count, const char *tail,
                           const char *reason) {
    g_autoptr(GString) text = repeated(head, row, count, tail);
    g_autoptr(GError) error = NULL;
    g_assert_null(table_of(text->str, -1, NULL, &error));
    expect_mention(error->message, reason);
}

static void late_flaws_have_their_line(void) {
    const char *row = "1.25,1000000.125\n";
    expect_refusal("x,y\n", row, MANY_ROWS, "3\n4,5\n", "line 150002 has 1 field,");
    expect_refusal("x,y\n", row, MANY_ROWS, "3,\xe9\n", "line 150002 is not UTF-8");
    expect_refusal("x,y\n1,2\n3,\"4\n", row, MANY_ROWS, "", "line 3 opens a quote");
}

static void limits_are_kept(void) {
    g_autoptr(GString) widest = repeated("", "1,", TABLE_MOST_COLUMNS, "\n");
    g_autoptr(GString) text = repeated("", widest->str, 40, "");
    g_autoptr(Table) table = table_of(text->str, -1, NULL, NULL);
    g_assert_cmpuint(table->column_count, ==, TABLE_MOST_COLUMNS);
    g_assert_cmpuint(table->rows, ==, 40);
    expect_refusal("", "1,", TABLE_MOST_COLUMNS, "1\n", "limit of 10,000");
    expect_refusal("x,a\n1,b\n2,", "c", TABLE_LONGEST_LINE, "\n", "line 3 is longer than");
    expect_refusal("x,a\n1,b\n2,", "cccc", TABLE_LONGEST_LINE, "\n", "line 3 is longer than");
    expect_refusal("", "cccc", TABLE_LONGEST_LINE, "", "line 1 is longer than");
    g_autoptr(GString) skipped = repeated("", "c", TABLE_LONGEST_LINE + 1, "\n1\n");
    g_assert_null(table_of(skipped->str, -1, "skip=1", NULL));
    expect_refusal("", "c", TABLE_LONGEST_LINE + 1, "\n1\n", "line 1 is longer than");
}

static void other_encodings_span_buffers(void) {
    g_autoptr(GString) text =
        repeated("x,a\n", "1.5,\U0001f600\u00e9\u00e9\n", 2 * (size_t)MANY_ROWS, "");
    gsize length = 0;
    g_autofree char *wide = g_convert(text->str, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
    g_autoptr(Table) table = table_of(wide, (gssize)length, "encoding=utf-16", NULL);
    g_assert_cmpuint(table->rows, ==, 2 * (size_t)MANY_ROWS);
    g_assert_cmpuint(table->columns[1].level_count, ==, 1);
    g_assert_cmpstr(table->columns[1].levels[0], ==, "\U0001f600\u00e9\u00e9");
}

static void cancel(void *job, G_GNUC_UNUSED const char *activity, double share) {
    g_assert_true(share > 0 && share < 1);
    ((Job *)job)->cancelled = true;
}

static void reading_can_be_cancelled(void) {
    g_autoptr(GString) text = repeated("x,y\n", "1.25,1000000.125\n", MANY_ROWS, "");
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_assert_true(g_file_set_contents_full(path, text->str, -1, 0, 0600, NULL));
    Job job = {.on_progress = cancel, .listener = &job};
    g_autoptr(GError) error = NULL;
    g_assert_null(table_read(path, NULL, &job, &error));
    g_assert_error(error, RAVINE_ERROR, ERROR_CANCELLED);
    g_unlink(path);
}

static void shorten(void *path, G_GNUC_UNUSED const char *activity, G_GNUC_UNUSED double share) {
    g_assert_cmpint(truncate(path, 0), ==, 0);
}

static void a_file_that_shrinks_is_an_error(void) {
    g_autoptr(GString) text = repeated("x,y\n", "1.25,1000000.125\n", MANY_ROWS, "");
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_assert_true(g_file_set_contents_full(path, text->str, -1, 0, 0600, NULL));
    g_autoptr(GError) error = NULL;
    g_assert_null(table_read(path, NULL, &(Job){.on_progress = shorten, .listener = path}, &error));
    expect_mention(error->message, "became shorter");
    g_unlink(path);
}

static void late_rows_settle_what_was_open(void) {
    g_autoptr(GString) text = repeated("a;x;y\n", "01/02/2024;1;1\n", 2000,
                                       "13/02/2024;1.500;1.500\n14/02/2024;0.25;2\n");
    g_autoptr(Table) table = table_of(text->str, -1, NULL, NULL);
    g_assert_cmpfloat(table->columns[0].values[0], ==, 19754);
    g_assert_cmpfloat(table->columns[1].values[2000], ==, 1.5);
    expect_mention(table->columns[2].fault, "line 2002: '1.500'");
}

static void a_long_table_loses_its_total_and_messages(void) {
    g_autoptr(GString) half = repeated("", "a,1.25\nb,2\n", MANY_ROWS / 2, "");
    g_autoptr(GString) text = repeated("kind,x\n", half->str, 1, "restarted\n");
    g_string_append_printf(text, "%sTotaal,%g\n", half->str, 3.25 * MANY_ROWS);
    g_autoptr(Table) table = table_of(text->str, -1, NULL, NULL);
    g_assert_cmpuint(table->rows, ==, 2 * (size_t)MANY_ROWS);
    g_assert_cmpuint(table->columns[0].level_count, ==, 2);
    g_assert_cmpuint(table_line(table, MANY_ROWS), ==, MANY_ROWS + 3);
    expect_mention(table->warnings->pdata[0], "line 150002: 'restarted'");
}

static void names_are_found_loosely(void) {
    g_autoptr(Table) table = table_of("Top Speed,caf\u00e9,ab,AB\n1,2,3,4\n", -1, NULL, NULL);
    g_assert_true(table_find(table, "top_speed") == &table->columns[0]);
    g_assert_true(table_find(table, "CAFE\u0301") == &table->columns[1]);
    g_assert_true(table_find(table, "AB") == &table->columns[3]);
    g_assert_null(table_find(table, "Ab"));
    g_assert_null(table_find(table, "c1"));
    g_autoptr(Table) remarked = table_of("# bench log\n1 2\n", -1, NULL, NULL);
    g_assert_true(table_find(remarked, "c2") == &remarked->columns[1]);
    g_autoptr(Table) titled = table_of("Bench log\n1 2\n", -1, NULL, NULL);
    g_assert_true(table_find(titled, "c2") == &titled->columns[1]);
}

static void slices_keep_their_lines(void) {
    g_autoptr(Table) table = table_of("x,a\n1,b\n\nNA,c\n3,b\n", -1, NULL, NULL);
    g_autoptr(Table) slice = table_slice(table, 1, 2);
    g_autofree char *outline = outline_of(slice);
    g_assert_cmpstr(outline, ==, "x:_,3 a:'c','b'");
    g_assert_cmpuint(slice->columns[0].missing, ==, 1);
    g_assert_cmpuint(table_line(slice, 0), ==, 4);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/table/numbers-match-strtod", numbers_match_strtod);
    g_test_add_func("/table/cuts-fall-inside-quotes", cuts_fall_inside_quotes);
    g_test_add_func("/table/late-stray-is-a-fault", late_stray_is_a_fault);
    g_test_add_func("/table/type-follows-the-whole-column", type_follows_the_whole_column);
    g_test_add_func("/table/late-flaws-have-their-line", late_flaws_have_their_line);
    g_test_add_func("/table/other-encodings-span-buffers", other_encodings_span_buffers);
    g_test_add_func("/table/reading-can-be-cancelled", reading_can_be_cancelled);
    g_test_add_func("/table/names-are-found-loosely", names_are_found_loosely);
    g_test_add_func("/table/slices-keep-their-lines", slices_keep_their_lines);
    g_test_add_func("/table/limits-are-kept", limits_are_kept);
    g_test_add_func("/table/late-decimal-commas-are-read", late_decimal_commas_are_read);
    g_test_add_func("/table/a-file-that-shrinks-is-an-error", a_file_that_shrinks_is_an_error);
    g_test_add_func("/table/late-rows-settle-what-was-open", late_rows_settle_what_was_open);
    g_test_add_func("/table/a-long-table-loses-its-total",
                    a_long_table_loses_its_total_and_messages);
    return g_test_run();
}
