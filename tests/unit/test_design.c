#include "model/design/design.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

static const char PLAIN[] = "id,a,b c,colour,y\n"
                            "1,1,10,red,5\n"
                            "2,2,20,blue,7\n"
                            "3,-3,30,green,9\n"
                            "4,4,40,red,5\n";

static Table *table_of(const char *text) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("ravine-XXXXXX.csv", &path, &error), NULL);
    g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    Table *table = table_read(path, &(TableOptions){.header = HEADER_YES}, NULL, &error);
    g_unlink(path);
    g_assert_no_error(error);
    return table;
}

static Design *try_design(const char *csv, const char *text, DesignNeeds needs, GError **error) {
    g_autoptr(Table) table = table_of(csv);
    g_autoptr(Model) model = text ? model_parse(text, error) : NULL;
    return model || !text ? design_new(model, table, needs, NULL, error) : NULL;
}

static Design *design_needing(const char *csv, const char *text, DesignNeeds needs) {
    g_autoptr(GError) error = NULL;
    Design *design = try_design(csv, text, needs, &error);
    g_assert_no_error(error);
    return design;
}

static Design *design_of(const char *csv, const char *text) {
    return design_needing(csv, text, (DesignNeeds){0});
}

static void assert_has(const char *text, const char *part) {
    if (!strstr(text, part)) {
        g_error("'%s' lacks '%s'", text, part);
    }
}

static void assert_refused(const char *csv, const char *text, const char *part) {
    g_autoptr(GError) error = NULL;
    g_assert_null(try_design(csv, text, (DesignNeeds){0}, &error));
    assert_has(error->message, part);
}

// The inputs of each row, then its target, as "1 2 > 3; 1 4 > 5".
static void assert_rows(const Design *design, const char *expected) {
    g_autoptr(DesignReader) reader = design_reader_new(design);
    g_autoptr(GString) found = g_string_new(NULL);
    const DesignBlock block = design_read(reader, 0);
    for (size_t i = 0; i < block.count; i++) {
        g_string_append(found, i ? "; " : "");
        for (size_t j = 0; j < design->input_count + design->extra_count; j++) {
            g_string_append_printf(found, "%g ", block.inputs[j][i] + 0.0);
        }
        g_string_append_printf(found, "> %g", block.target[i]);
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_names(void) {
    const char *const cases[][2] = {
        {NULL, "intercept a bc"},
        {"y ~ .", "intercept a bc"},
        {"y ~ . - a - id - 1", "bc"},
        {"a/y ~ . + id", "intercept bc id"},
        {"y ~ -1 + a", "a"},
        {"y ~ 0 + a", "a"},
        {"y ~ 1", "intercept"},
        {"1 ~ a^2 + a", "a^2 a"},
        {"y ~ a * `b c` + log( `b c` ) + (a - 1)", "intercept a*bc log(bc) (a-1)"},
        {"y ~ poly(a, 3) - a^2", "intercept a a^3"},
        {"y ~ poly(a + 1, 2) + poly(abs(a), 2)", "intercept (a+1) (a+1)^2 abs(a) abs(a)^2"},
        {"y ~ a + A + `a` + a^2 + a*a + a*id + id*a", "intercept a a^2 a*id"},
        {"y ~ colour", "intercept colour[green] colour[red]"},
        {"y ~ colour - 1", "colour[blue] colour[green] colour[red]"},
        {"y ~ a + a*colour", "intercept a a*colour[green] a*colour[red]"},
        {"y ~ a*colour", "intercept a*colour[blue] a*colour[green] a*colour[red]"},
        {"y = k*a^2 + m with m=-1e-4, k=pi/2", "m k"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Design) design = design_of(PLAIN, cases[i][0]);
        g_autoptr(Design) again = design_of(PLAIN, design->text);
        g_autofree char *names = g_strjoinv(" ", design->names);
        g_assert_cmpstr(names, ==, cases[i][1]);
        g_assert_cmpstrv(design->names, again->names);
    }
    g_autoptr(Design) clashing = design_of("intercept,ab,a b,y\n1,2,3,4\n", NULL);
    g_autofree char *names = g_strjoinv(" ", clashing->names);
    g_assert_cmpstr(names, ==, "intercept intercept_2 ab ab_2");
}

static void test_refusals(void) {
    const char *const cases[][2] = {
        {"y ~ color", "unknown column 'color'; did you mean 'colour'?"},
        {"y = rate*a + rat with rate=1", "'rat'; did you mean 'rate'?"},
        {"y = k*a with k=1 m=2", "column 18: the formula does not use the parameter 'm'"},
        {"y = k*a with k=1 k=2", "is named twice"},
        {"y = k*a with k=a", "a start is a finite number"},
        {"y - k = k*a with k=1", "cannot stand on the left"},
        {"y = k*a", "needs the names of its parameters"},
        {"y = k*colour with k=1", "'colour' is text"},
        {"y ~ log(colour)", "'colour' is text"},
        {"colour ~ a", "text with 3 labels"},
        {"y ~ a - id", "drops a term, but the model has none such"},
        {"y ~ a + 2", "column 9: a constant is no term"},
        {"y ~ a > 1", "only in brackets"},
        {"y ~ a²", "a power is written x^2"},
        {"y ~ ln(a)", "the natural logarithm is log"},
        {"y = e^(k*a) with k=1", "e^x is written exp(x)"},
        {"y ~ a:id", "a product is a*b"},
        {"y ~ a +", "column 8: expected a number"},
        {"y a", "column 3: expected '~'"},
        {"y ~ poly(a, 2.5)", "column 13: the degree is a whole number"},
        {"y ~ 0", "no term left"},
        {"1 ~ a + 1", "can have no intercept"},
        {"y ~ log(a)", "line 4 of "},
        {"y ~ log(a)", "log(a) is undefined where a is -3"},
        {"y ~ 1/(a - 2)", "1/(a-2) is infinite where a is 2"},
        {"sqrt(a) ~ y", "sqrt(a) is undefined"},
        {"y = log(k*a) with k=1", "at its start the formula is undefined where a is -3"},
        {"y = sqrt(k)*a with k=0", "slope by k is infinite"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused(PLAIN, cases[i][0], cases[i][1]);
    }
}

static void test_too_many_terms(void) {
    g_autoptr(GString) text = g_string_new("y ~ a");
    g_autoptr(GString) csv = g_string_new("name,y\nbase,0\n");
    for (int i = 1; i < MOST_TERMS; i++) {
        g_string_append_printf(text, " + sin(%d*a)", i);
        g_string_append_printf(csv, "n%d,%d\nm%d,0\n", i, i, i);
    }
    g_autoptr(Design) largest = design_of(PLAIN, text->str);
    g_assert_cmpuint(largest->coefficient_count, ==, MOST_TERMS + 1);
    assert_refused(PLAIN, g_string_append(text, " + id")->str, "the limit is 1000");
    assert_refused(csv->str, "y ~ name", "the limit is 1000");
}

static void test_values(void) {
    const char *const weight[] = {"id", NULL};
    g_autoptr(Design) design =
        design_needing(PLAIN, "2*y ~ a^2 + colour", (DesignNeeds){.columns = weight});
    assert_rows(design, "1 1 0 1 1 > 10; 1 4 0 0 2 > 14; 1 9 1 0 3 > 18; 1 16 0 1 4 > 10");
    g_assert_cmpfloat(design->degrees[1], ==, 2);
    g_assert_cmpfloat(design->degrees[2], ==, 0);
    g_assert_cmpuint(design->predictor_count, ==, 2);
}

static void test_only_columns_in_use_matter(void) {
    const char csv[] = "a,b,c,d,y\n1,NA,1,u,1\nNA,2,2,v,2\n3,3,oops,w,3\n4,4,4,u,NA\n5,5,5,u,5\n"
                       "6,6,6,u,6\n";
    g_autoptr(Design) design = design_of(csv, "y ~ a + d");
    assert_rows(design, "1 1 0 > 1; 1 3 1 > 3; 1 5 0 > 5; 1 6 0 > 6");
    g_assert_cmpuint(design_table_row(design, 2), ==, 4);
    assert_has(design->notes->pdata[0], "left out 2 of 6 rows");
    assert_refused(csv, NULL, "oops");
    assert_refused(csv, "y ~ .", "oops");
    g_autoptr(Design) without = design_of(csv, "y ~ . - c");
    g_assert_cmpuint(without->rows, ==, 3);
    assert_refused("a,y\nNA,1\n1,NA\n", "y ~ a", "no whole row");
}

static void test_classes(void) {
    const DesignNeeds classes = {.two_classes = true};
    g_autoptr(Design) words = design_needing("x,y\n1,yes\n2,no\n", "y ~ x - 1", classes);
    assert_rows(words, "1 > 1; 2 > 0");
    g_assert_cmpstr(words->class_names[1], ==, "yes");
    g_autoptr(Design) signs = design_needing("x,y\n1,1\n2,-1\n", "y ~ x - 1", classes);
    assert_rows(signs, "1 > 1; 2 > 0");
    g_assert_cmpstr(signs->class_names[0], ==, "-1");

    g_autoptr(GError) error = NULL;
    g_assert_null(try_design(PLAIN, "y ~ a", classes, &error));
    assert_has(error->message, "y is 9 after 5 and 7");
    g_clear_error(&error);
    g_autoptr(Table) other = table_of("x,y\n1,1\n2,0\n");
    g_assert_null(design_rebind(signs, other, true, &error));
    assert_has(error->message, "y is neither -1 nor 1");
}

static void test_rebind(void) {
    g_autoptr(GError) error = NULL;
    Design *design = design_of(PLAIN, "y ~ a + colour");
    g_autoptr(Table) fresh = table_of("colour,A\ngreen,7\nblue,NA\nblue,8\n");
    g_autoptr(Design) bound = design_rebind(design, fresh, false, &error);
    design_unref(design);
    assert_rows(bound, "1 7 1 0 > nan; 1 8 0 0 > nan");

    g_assert_null(design_rebind(bound, fresh, true, &error));
    assert_has(error->message, "no column 'y'");
    g_clear_error(&error);
    g_autoptr(Table) strange = table_of("colour,a\nred,1\npink,2\n");
    g_assert_null(design_rebind(bound, strange, false, &error));
    assert_has(error->message, "colour is 'pink', a label that the model was not fitted on");
}

// Rows that lack only the target are predicted too, so they may bring a label of their own.
static void test_label_only_where_the_target_is_missing(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Design) design = design_of("k,y\nu,1\nv,NA\nw,2\n", "y ~ k");
    g_autoptr(Design) same = design_rebind(design, design->table, true, &error);
    assert_rows(same, "1 0 > 1; 1 1 > 2");
    g_assert_null(design_rebind(design, design->table, false, &error));
    assert_has(error->message, "line 3");
}

static void test_predictions_across_blocks(void) {
    enum { ROWS = 2 * PROGRAM_BLOCK + 3 };
    g_autoptr(GString) csv = g_string_new("x,y\n");
    double at[ROWS], by_row[ROWS], by_curve[ROWS];
    for (int i = 0; i < ROWS; i++) {
        g_string_append_printf(csv, "%d,0\n", i);
        at[i] = -i;
    }
    const char *const models[] = {"y ~ x + x^2", "y = a + x*(b + c*x) with a=0 b=0 c=0"};
    for (size_t m = 0; m < G_N_ELEMENTS(models); m++) {
        g_autoptr(Design) design = design_of(csv->str, models[m]);
        design_predict(design, (double[]){1, 2, 3}, by_row);
        design_predict_at(design, (double[]){1, 2, 3}, (const double *[]){at}, ROWS, by_curve);
        for (int i = 0; i < ROWS; i++) {
            g_assert_cmpfloat(by_row[i], ==, 1 + 2 * i + 3 * i * i);
            g_assert_cmpfloat(by_curve[i], ==, 1 - 2 * i + 3 * i * i);
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/design/names", test_names);
    g_test_add_func("/design/refusals", test_refusals);
    g_test_add_func("/design/too-many-terms", test_too_many_terms);
    g_test_add_func("/design/values", test_values);
    g_test_add_func("/design/only-columns-in-use-matter", test_only_columns_in_use_matter);
    g_test_add_func("/design/classes", test_classes);
    g_test_add_func("/design/rebind", test_rebind);
    g_test_add_func("/design/label-without-target", test_label_only_where_the_target_is_missing);
    g_test_add_func("/design/predictions-across-blocks", test_predictions_across_blocks);
    return g_test_run();
}
