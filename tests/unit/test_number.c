#include "base/number.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

static void test_layout(void) {
    static const char *const texts[] = {
        "0",    "1",    "-2.5",    "0.1",    "0.30000000000000004", "1200",     "0.0001",
        "1e-5", "1e15", "-1.5e22", "1e-300", "100000000000000",     "0.000123", "9007199254740992",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const NumberText written = number_exact(strtod(texts[i], NULL));
        g_assert_cmpstr(written.text, ==, texts[i]);
    }
}

// Decimals of every length, and the doubles beside them and beside powers of two and ten.
static void test_exact_text_reads_back_and_is_short(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 100000; trial++) {
        const int digits = g_rand_int_range(random, 1, 18);
        const double power = g_rand_double_range(random, -35, 35);
        char typed[40];
        g_snprintf(typed, sizeof typed, "%.*e", digits - 1, pow(10, power));
        const double value = strtod(typed, NULL);
        const double round_values[] = {value, exp2(round(3 * power)), pow(10, round(power))};
        const double centre = round_values[trial % 3];
        const double values[] = {-centre, nextafter(centre, 0), nextafter(centre, INFINITY)};
        for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
            g_assert_cmpfloat(strtod(number_exact(values[i]).text, NULL), ==, values[i]);
        }
        if (digits <= 15) {
            const NumberText exact = number_exact(value), brief = number_brief(value, 15);
            g_assert_cmpstr(exact.text, ==, brief.text);
        }
    }
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/number/layout", test_layout);
    g_test_add_func("/number/exact", test_exact_text_reads_back_and_is_short);
    return g_test_run();
}
