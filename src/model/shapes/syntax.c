#include "model/shapes/syntax.h"

#include "model/shapes/shape_parts.h"

const char *const shape_names[] = {"circle", "ellipse", "sphere", "ellipsoid", NULL};

// A kind's place in shape_names tells its axes, and whether it is round.
enum { FIRST_SOLID = 2 };

const char *shape_name_of(int axes, int terms) {
    return shape_names[(axes == 2 ? 0 : FIRST_SOLID) + (terms > axes + 1)];
}

const char *shape_name(const Shape *shape) {
    return shape_name_of(shape->axes, shape->terms);
}

static int kind_at(const Scanner *scanner) {
    int kind = 0;
    while (shape_names[kind] && !scanner_at(scanner, shape_names[kind])) {
        kind++;
    }
    return kind;
}

bool shape_is_at(const Scanner *scanner) {
    Scanner next = *scanner;
    scanner_next(&next);
    return shape_names[kind_at(scanner)] && (next.kind == TOKEN_END || scanner_at(&next, "("));
}

// In brackets, unless it is one word.
static char *read_axis(ExprPool *pool, Scanner *scanner, GError **error) {
    const Scanner from = *scanner;
    const Expr *expr = expr_scan(pool, scanner, error);
    if (!expr) {
        return NULL;
    }
    if (expr_is_number(expr, &(double){0})) {
        scanner_fail(&from, error, "an axis is a column, or an expression in columns");
        return NULL;
    }
    const int length = (int)(scanner->previous_end - from.start);
    return g_strdup_printf(scanner->previous_end == from.end ? "%.*s" : "(%.*s)", length,
                           from.start);
}

static char *spelled(int axes, int terms, char *const *names) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < axes; i++) {
        g_string_append_printf(text, "%s^2 %s ", names[i], i + 1 < axes ? "+" : "~");
    }
    for (int j = 1; j < terms; j++) {
        const int a = shape_factor(axes, j, 0) - 1, b = shape_factor(axes, j, 1) - 1;
        g_string_append(text, j > 1 ? " + " : "");
        if (a < 0) {
            g_string_append(text, names[b]);
        } else if (a == b) {
            g_string_append_printf(text, "(%s^2 - %s^2)", names[a], names[axes - 1]);
        } else {
            g_string_append_printf(text, "%s*%s", names[a], names[b]);
        }
    }
    return g_string_free(text, FALSE);
}

static char *fail_usage(const Scanner *scanner, int kind, GError **error) {
    const char *name = shape_names[kind], *axes = kind < FIRST_SOLID ? "x, y" : "x, y, z";
    g_autofree char *aligned =
        kind % 2 ? g_strdup_printf(" or %s(%s, aligned)", name, axes) : g_strdup("");
    scanner_fail(scanner, error, "write %s(%s)%s, with your own columns", name, axes, aligned);
    return NULL;
}

char *shape_spell_out(ExprPool *pool, Scanner *scanner, int *axes, GError **error) {
    const int kind = kind_at(scanner);
    *axes = kind < FIRST_SOLID ? 2 : 3;
    scanner_next(scanner);
    g_auto(GStrv) names = g_new0(char *, SHAPE_MOST_AXES + 1);
    for (int i = 0; i < *axes; i++) {
        if (!scanner_take(scanner, i == 0 ? "(" : ",")) {
            return fail_usage(scanner, kind, error);
        }
        names[i] = read_axis(pool, scanner, error);
        if (!names[i]) {
            return NULL;
        }
    }
    const bool is_round = kind % 2 == 0, is_aligned = !is_round && scanner_take(scanner, ",");
    if ((is_aligned && !scanner_take(scanner, "aligned")) || !scanner_take(scanner, ")")) {
        return fail_usage(scanner, kind, error);
    }
    if (scanner->kind != TOKEN_END) {
        scanner_fail(scanner, error, "a shape is the whole model, so nothing follows it");
        return NULL;
    }
    const int terms = is_round ? *axes + 1 : is_aligned ? 2 * *axes : TRIANGLE(*axes + 1) - 1;
    return spelled(*axes, terms, names);
}
