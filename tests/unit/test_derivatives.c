// Random expressions against the C library in long double, and differences of its values.
#include "evaluate.h"

#include <math.h>

enum { EXPRESSIONS = 4000, DEPTH = 4 };

// The values at x + k*STEP, for k from -2 to 2.
enum { POINTS = 5, MIDDLE = 2 };
static const long double STEP = 0x1p-14L;

typedef struct {
    char *text;
    long double at[POINTS];
} Sample;

typedef struct {
    GRand *random;
    double x, y;
    bool tame; // no part so far was out of its domain, huge, or steep
} Maker;

#define OPERATIONS(EACH)                                                                           \
    EACH("(A + B)", a + b)                                                                         \
    EACH("(A - B)", a - b)                                                                         \
    EACH("(A * B)", a *b)                                                                          \
    EACH("(A / B)", a / b)                                                                         \
    EACH("(-A)", -a)                                                                               \
    EACH("(A ^ B)", powl(a, b))                                                                    \
    EACH("(A ^ 2)", a *a)                                                                          \
    EACH("(A ^ 5)", powl(a, 5))                                                                    \
    EACH("(A ^ -3)", powl(a, -3))                                                                  \
    EACH("(A ^ -0.5)", 1 / sqrtl(a))                                                               \
    EACH("if(A + 0.123 < B, C, A)", a + 0.123L < b ? c : a)                                        \
    EACH("(C * (A + 0.123 >= B))", a + 0.123L >= b ? c : 0)                                        \
    EACH("abs(A)", fabsl(a))                                                                       \
    EACH("sign(A + 0.123)", a + 0.123L > 0 ? 1 : -1)                                               \
    EACH("min(A, B)", fminl(a, b))                                                                 \
    EACH("max(A, B)", fmaxl(a, b))                                                                 \
    EACH("sqrt(A)", sqrtl(a))                                                                      \
    EACH("exp(A)", expl(a))                                                                        \
    EACH("expm1(A)", expm1l(a))                                                                    \
    EACH("log(A)", logl(a))                                                                        \
    EACH("log1p(A)", log1pl(a))                                                                    \
    EACH("log10(A)", log10l(a))                                                                    \
    EACH("sin(A)", sinl(a))                                                                        \
    EACH("cos(A)", cosl(a))                                                                        \
    EACH("tan(A)", tanl(a))                                                                        \
    EACH("asin(A/3.1)", asinl(a / 3.1L))                                                           \
    EACH("acos(A/3.1)", acosl(a / 3.1L))                                                           \
    EACH("atan(A)", atanl(a))                                                                      \
    EACH("sinh(A)", sinhl(a))                                                                      \
    EACH("cosh(A)", coshl(a))                                                                      \
    EACH("tanh(A)", tanhl(a))                                                                      \
    EACH("sigmoid(A)", 1 / (1 + expl(-a)))                                                         \
    EACH("softplus(A)", logl(1 + expl(a)))

#define AS_PATTERN(pattern, value) pattern,
#define AS_VALUE(pattern, value) value,

static const char *const patterns[] = {OPERATIONS(AS_PATTERN)};

static long double reference(size_t operation, long double a, long double b, long double c) {
    const long double values[] = {OPERATIONS(AS_VALUE)};
    return values[operation];
}

static long double first_difference(const long double *at) {
    return (at[0] - 8 * at[1] + 8 * at[3] - at[4]) / (12 * STEP);
}

static long double second_difference(const long double *at) {
    return (at[1] - 2 * at[2] + at[3]) / (STEP * STEP);
}

static bool is_tame(const long double *at) {
    const long double third = (at[4] - 2 * at[3] + 2 * at[1] - at[0]) / (2 * STEP * STEP * STEP);
    return fabsl(at[MIDDLE]) < 100 && fabsl(at[MIDDLE]) > 1e-3L &&
           fabsl(second_difference(at)) < 100 && fabsl(third) < 1000;
}

static Sample make_leaf(Maker *maker) {
    static const double numbers[] = {0.5, 1, 2, 3, 1.75};
    const gint32 choice = g_rand_int_range(maker->random, 0, 4);
    const double number = numbers[g_rand_int_range(maker->random, 0, G_N_ELEMENTS(numbers))];
    Sample leaf = {.text = choice == 3 ? g_strdup_printf("%g", number)
                                       : g_strdup(choice == 2 ? "y" : "x")};
    for (int k = 0; k < POINTS; k++) {
        leaf.at[k] = choice == 3 ? number : choice == 2 ? maker->y : maker->x + (k - MIDDLE) * STEP;
    }
    return leaf;
}

static Sample make(Maker *maker, int depth) {
    if (depth == 0 || g_rand_int_range(maker->random, 0, 6) == 0) {
        return make_leaf(maker);
    }
    const size_t operation = (size_t)g_rand_int_range(maker->random, 0, G_N_ELEMENTS(patterns));
    Sample parts[3] = {{0}};
    GString *text = g_string_new(NULL);
    for (const char *at = patterns[operation]; *at; at++) {
        if (!g_ascii_isupper(*at)) {
            g_string_append_c(text, *at);
            continue;
        }
        Sample *part = &parts[*at - 'A'];
        *part = part->text ? *part : make(maker, depth - 1);
        g_string_append(text, part->text);
    }
    Sample whole = {.text = g_string_free(text, FALSE)};
    for (int k = 0; k < POINTS; k++) {
        whole.at[k] = reference(operation, parts[0].at[k], parts[1].at[k], parts[2].at[k]);
    }
    maker->tame &= is_tame(whole.at);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_free(parts[i].text);
    }
    return whole;
}

static void check(const Maker *maker, const char *text, const Expr *expr, long double expected,
                  double tolerance) {
    const double found = evaluate(expr, maker->x, maker->y);
    if (!(fabsl(found - expected) <= tolerance * (1 + fabsl(expected)))) {
        g_error("%s at %.17g, %.17g: %.17g, not %.17Lg", text, maker->x, maker->y, found, expected);
    }
}

static void test_random_expressions(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int checked = 0; checked < EXPRESSIONS;) {
        const double x = g_rand_double_range(random, -2, 2), y = g_rand_double_range(random, -2, 2);
        Maker maker = {random, x, y, true};
        const Sample sample = make(&maker, DEPTH);
        if (maker.tame) {
            g_autoptr(ExprPool) pool = expr_pool_new();
            const Expr *expr = parsed(pool, sample.text);
            const Expr *slope = expr_derivative(pool, expr, X);
            check(&maker, sample.text, expr, sample.at[MIDDLE], 1e-11);
            check(&maker, sample.text, slope, first_difference(sample.at), 1e-9);
            const Expr *inwards = NULL;
            expr_gradient(pool, expr, &X, 1, &inwards);
            check(&maker, sample.text, inwards, first_difference(sample.at), 1e-9);
            check(&maker, sample.text, expr_derivative(pool, slope, X),
                  second_difference(sample.at), 1e-4);
            checked++;
        }
        g_free(sample.text);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/derivatives/random-expressions", test_random_expressions);
    return g_test_run();
}
