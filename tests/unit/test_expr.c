#include "evaluate.h"
#include "expr/scanner.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *text;
    double x, y, expected;
} Case;

static void assert_close(const char *text, double found, double expected) {
    const bool same = isnan(expected) ? isnan(found) : found == expected;
    if (!same && !(fabs(found - expected) <= 4 * DBL_EPSILON * fabs(expected))) {
        g_error("%s gives %.17g, not %.17g", text, found, expected);
    }
}

static void check_values(const Case *cases, size_t count) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    for (const Case *each = cases; each < cases + count; each++) {
        assert_close(each->text, evaluate(parsed(pool, each->text), each->x, each->y),
                     each->expected);
    }
}

static void test_grammar(void) {
    const Case cases[] = {
        {"2^3^2", 0, 0, 512},
        {"x**y**2", 2, 3, 512},
        {"-x^2", 3, 0, -9},
        {"x^-y", 2, 2, 0.25},
        {"2^-x*3", 1, 0, 1.5},
        {"x - y - 1", 9, 4, 4},
        {"x / y / 2", 12, 3, 2},
        {"1 + x*y^2", 2, 3, 19},
        {"x - -y", 1, 2, 3},
        {"+x * -y", 2, 3, -6},
        {"x + 1 > y*2", 4, 2, 1},
        {"(x < y) + 2*(x <= y) + 4*(x == y) + 8*(x != y) + 16*(x >= y) + 32*(x > y)", 1, 1, 22},
        {"(x < y) + 2*(x <= y) + 4*(x == y) + 8*(x != y) + 16*(x >= y) + 32*(x > y)", 0, 1, 11},
        {"if(x > 0, 10, 20) + if(y, 1, 2)", -1, 5, 21},
        {"1.5e2 + .5 + 2. + 1E-1", 0, 0, 152.6},
        {"pi", 0, 0, G_PI},
        {"x\u00a0× y − 1", 2, 3, 5},
    };
    check_values(cases, G_N_ELEMENTS(cases));
}

static void test_extremes(void) {
    const Case cases[] = {
        {"sigmoid(x)", -800, 0, 0},
        {"sigmoid(x)", 800, 0, 1},
        {"sigmoid(x)", -40, 0, exp(-40)},
        {"softplus(x)", 800, 0, 800},
        {"softplus(x)", -40, 0, exp(-40)},
        {"exp(x)", 709.7, 0, exp(709.7)},
        {"exp(x)", 710, 0, INFINITY},
        {"exp(x)", -INFINITY, 0, 0},
        {"exp(x)", -745, 0, exp(-745)},
        {"exp(x)", NAN, 0, NAN},
        {"x^7", -1e300, 0, -INFINITY},
        {"x^7", 1e-300, 0, 0},
        {"x^-3", -2, 0, -0.125},
        {"x^y", -2, 3, -8},
        {"x^0", 0, 0, 1},
        {"sqrt(1 - 0.1*x)", 10, 0, 0},
        {"x*y - 1", 10, 0.1, 0},
        {"if(x > 0, log(x), 7)", -1, 0, 7},
    };
    check_values(cases, G_N_ELEMENTS(cases));
}

static void test_nothing_hides_a_domain_error(void) {
    const Case cases[] = {
        {"0*log(x)", -1, 0, NAN},         {"log(x) - log(x)", -1, 0, NAN},
        {"max(log(x), 0)", -1, 0, NAN},   {"max(0, log(x))", -1, 0, NAN},
        {"min(log(x), 0)", -1, 0, NAN},   {"min(0, log(x))", -1, 0, NAN},
        {"log(x) > 0", -1, 0, NAN},       {"if(0 < log(x), 1, 1)", -1, 0, NAN},
        {"sqrt(x)^2", -1, 0, NAN},        {"x/x", 0, 0, NAN},
        {"softplus(log(x))", -1, 0, NAN}, {"sigmoid(log(x))", -1, 0, NAN},
    };
    check_values(cases, G_N_ELEMENTS(cases));
}

static void test_whole_powers_are_accurate(void) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    for (int power = 2; power <= 20; power++) {
        const Expr *expr = expr_power(pool, parsed(pool, "x"), power);
        for (int step = 0; step < 50; step++) {
            const double x = -8.7654321 + step * 0.1234567;
            const long double exact = powl(x, power);
            g_assert_cmpfloat(fabsl(evaluate(expr, x, 0) / exact - 1), <, 0.51 * DBL_EPSILON);
        }
    }
}

static void test_exp_is_accurate(void) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    const Expr *expr = parsed(pool, "exp(x)");
    g_autoptr(Program) program = program_compile(&expr, 1, &X, 1, 0);
    g_autoptr(Machine) machine = machine_new(program);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int block = 0; block < 1000; block++) {
        double xs[PROGRAM_BLOCK], values[PROGRAM_BLOCK];
        for (size_t i = 0; i < PROGRAM_BLOCK; i++) {
            xs[i] = g_rand_double_range(random, -708, 709) / (i % 2 ? 1 : 500);
        }
        machine_run(machine, (const double *[]){xs}, (double *[]){values}, PROGRAM_BLOCK);
        for (size_t i = 0; i < PROGRAM_BLOCK; i++) {
            g_assert_cmpfloat(fabsl(values[i] / expl(xs[i]) - 1), <, DBL_EPSILON);
        }
    }
}

static void test_slopes_at_awkward_points(void) {
    const Case cases[] = {
        {"x^2", -3, 0, -6},
        {"x^y", -2, 3, 12},
        {"x^y", 0, 2, 0},
        {"x^y", 0, 0, 0},
        {"y^x", 2, 0, 0},
        {"if(x > 0, sqrt(x), x)", -1, 0, 1},
        {"sqrt(x*y)", 2, 0, 0},
        {"sqrt(x^2 + y^2)", 0, 0, 0},
        {"x*sqrt(x)", 0, 0, 0},
        {"1/(1 + exp(x))", 800, 0, 0},
        {"exp(-exp(x))", 800, 0, 0},
        {"y*sqrt(x)", 0, 0, 0},
        {"softplus(x)", 800, 0, 1},
        {"abs(x)", 0, 0, 0},
        {"min(x, y)", 1, 1, 1},
        {"max(y, x)", 1, 1, 0},
    };
    g_autoptr(ExprPool) pool = expr_pool_new();
    for (const Case *each = cases; each < cases + G_N_ELEMENTS(cases); each++) {
        const Expr *slope = expr_derivative(pool, parsed(pool, each->text), X);
        assert_close(each->text, evaluate(slope, each->x, each->y), each->expected);
    }
}

static void assert_refused(const char *text, const char *beginning) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    g_autoptr(GError) error = NULL;
    g_assert_null(expr_parse(pool, text, &error));
    if (!strstr(error->message, beginning)) {
        g_error("'%s' lacks '%s'", error->message, beginning);
    }
}

static void test_errors(void) {
    assert_refused("x + * 2", "column 5: expected a number, a name or '(', not '*'\n"
                              "  x + * 2\n"
                              "      ^");
    assert_refused("größe + 温度 $", "column 12: expected an operator, not '$'\n"
                                     "  größe + 温度 $\n"
                                     "               ^");
    assert_refused("", "column 1: expected a number");
    assert_refused("(x + 1", "column 7: expected ')', but the text ends");
    assert_refused("2x", "column 2: expected an operator, not 'x'; multiply with *");
    assert_refused("1 + sqr(x)", "column 5: unknown function 'sqr'; did you mean 'sqrt'?");
    assert_refused("max(x)", "column 1: max takes 2 arguments, not 1");
    assert_refused("abs(1, 2, 3, 4, 5)", "abs takes 1 argument, not 5");
    assert_refused("0 < x < 1", "column 7: comparisons do not chain");
    assert_refused("x + `a b", "column 5: this backtick is never closed");
    assert_refused("1e999", "too large");
    assert_refused("x + \xff", "column 5: this is not UTF-8");
}

static char *repeated(const char *before, size_t times, const char *middle, const char *after) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < times; i++) {
        g_string_append(text, before);
    }
    g_string_append(text, middle);
    for (size_t i = 0; i < times; i++) {
        g_string_append(text, after);
    }
    return g_string_free(text, FALSE);
}

static void test_limits(void) {
    const char *const nests[][2] = {{"(", ")"}, {"-", ""}, {"x^", ""}, {"sin(", ")"}};
    for (size_t i = 0; i < G_N_ELEMENTS(nests); i++) {
        g_autoptr(ExprPool) pool = expr_pool_new();
        g_autofree char *deepest = repeated(nests[i][0], EXPR_MOST_NESTING, "x", nests[i][1]);
        g_autofree char *too_deep = repeated(nests[i][0], 100000, "x", nests[i][1]);
        g_assert_nonnull(parsed(pool, deepest));
        assert_refused(too_deep, "the limit is 100 levels");
    }
    g_autofree char *too_long = repeated("x+", EXPR_MOST_OPERANDS, "x", "");
    assert_refused(too_long, "the limit is 5000");
}

static void test_longest_chain_has_a_second_derivative(void) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    g_autofree char *text = repeated("x*", EXPR_MOST_OPERANDS - 1, "x", "");
    const Expr *second = expr_derivative(pool, expr_derivative(pool, parsed(pool, text), X), X);
    g_assert_cmpfloat(evaluate(second, 1, 0), ==, EXPR_MOST_OPERANDS * (EXPR_MOST_OPERANDS - 1));
}

static void test_names(void) {
    const char *const names[] = {"x", "Sepal.Length", "größe", "m²", "a b", "pi", "2nd", "a`b", ""};
    g_autoptr(ExprPool) pool = expr_pool_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *typed = expr_quote(names[i]);
        Symbol symbol;
        g_assert_true(expr_is_variable(parsed(pool, typed), &symbol));
        g_assert_cmpstr(symbol.name, ==, names[i]);
        g_assert_cmpint(symbol.quoted, ==, i >= 4);
    }
    g_autoptr(GArray) symbols = expr_symbols(parsed(pool, "w*r + `r`*w"));
    g_assert_cmpuint(symbols->len, ==, 3);
    g_assert_true(symbol_equal(g_array_index(symbols, Symbol, 1), (Symbol){"r", false}));
    g_assert_true(symbol_equal(g_array_index(symbols, Symbol, 2), (Symbol){"r", true}));
}

static void test_outputs_of_every_kind(void) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    const char *const texts[] = {"x + y", "x", "y", "7", "2*y", "x + y", "(x + y)*(x - y)"};
    enum { COUNT = G_N_ELEMENTS(texts), POINTS = 11 };
    const Expr *exprs[COUNT];
    double xs[PROGRAM_BLOCK] = {0}, values[COUNT][PROGRAM_BLOCK], *outputs[COUNT];
    for (size_t j = 0; j < COUNT; j++) {
        exprs[j] = parsed(pool, texts[j]);
        outputs[j] = values[j];
    }
    for (int i = 0; i < POINTS; i++) {
        xs[i] = i;
    }
    g_autoptr(Program) program = program_compile(exprs, COUNT, (Symbol[]){Y, X}, 2, 1);
    g_autoptr(Machine) machine = machine_new(program);
    for (int round = 1; round <= 2; round++) {
        const double y = round;
        machine_run(machine, (const double *[]){&y, xs}, outputs, POINTS);
        for (int x = 0; x < POINTS; x++) {
            const double expected[COUNT] = {x + y, x, y, 7, 2 * y, x + y, x * x - y * y};
            for (size_t j = 0; j < COUNT; j++) {
                g_assert_cmpfloat(values[j][x], ==, expected[j]);
            }
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/expr/grammar", test_grammar);
    g_test_add_func("/expr/extremes", test_extremes);
    g_test_add_func("/expr/nothing-hides-a-domain-error", test_nothing_hides_a_domain_error);
    g_test_add_func("/expr/whole-powers-are-accurate", test_whole_powers_are_accurate);
    g_test_add_func("/expr/exp-is-accurate", test_exp_is_accurate);
    g_test_add_func("/expr/slopes-at-awkward-points", test_slopes_at_awkward_points);
    g_test_add_func("/expr/errors", test_errors);
    g_test_add_func("/expr/limits", test_limits);
    g_test_add_func("/expr/longest-chain", test_longest_chain_has_a_second_derivative);
    g_test_add_func("/expr/names", test_names);
    g_test_add_func("/expr/outputs-of-every-kind", test_outputs_of_every_kind);
    return g_test_run();
}
