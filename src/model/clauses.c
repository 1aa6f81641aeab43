#include "model/clauses.h"

#include "base/number.h"
#include "expr/scanner.h"
#include "model/model.h"

#include <math.h>
#include <string.h>

Clauses clauses_copy(const Clauses *clauses) {
    Clauses copy = {g_strdup(clauses->where),
                    g_strdup(clauses->weights),
                    g_new(Let, clauses->let_count),
                    g_new(Bound, clauses->bound_count),
                    clauses->let_count,
                    clauses->bound_count};
    for (size_t i = 0; i < copy.let_count; i++) {
        copy.lets[i] = (Let){g_strdup(clauses->lets[i].name), g_strdup(clauses->lets[i].text)};
    }
    for (size_t i = 0; i < copy.bound_count; i++) {
        copy.bounds[i] = clauses->bounds[i];
        copy.bounds[i].name = g_strdup(clauses->bounds[i].name);
    }
    return copy;
}

void clauses_clear(Clauses *clauses) {
    for (size_t i = 0; i < clauses->let_count; i++) {
        g_free(clauses->lets[i].name);
        g_free(clauses->lets[i].text);
    }
    for (size_t i = 0; i < clauses->bound_count; i++) {
        g_free(clauses->bounds[i].name);
    }
    g_free(clauses->where);
    g_free(clauses->weights);
    g_free(clauses->lets);
    g_free(clauses->bounds);
    *clauses = (Clauses){0};
}

static bool set_expression(char **clause, const char *text, GError **error) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    g_free(*clause);
    *clause = text ? g_strstrip(g_strdup(text)) : NULL;
    return !text || expr_parse(pool, *clause, error);
}

bool clauses_set_where(Clauses *clauses, const char *text, GError **error) {
    return set_expression(&clauses->where, text, error);
}

bool clauses_set_weights(Clauses *clauses, const char *text, GError **error) {
    return set_expression(&clauses->weights, text, error);
}

static size_t let_index(const Clauses *clauses, const char *name) {
    size_t index = 0;
    while (index < clauses->let_count && !g_str_equal(clauses->lets[index].name, name)) {
        index++;
    }
    return index;
}

// Moves past the next let that the text names, and gives its index. False at the end.
static bool next_let(const Clauses *clauses, Scanner *scanner, size_t *index) {
    while (scanner->kind != TOKEN_END) {
        g_autofree char *name = scanner->kind == TOKEN_NAME ? scanner_word(scanner) : NULL;
        scanner_next(scanner);
        *index = name && !scanner_at(scanner, "(") ? let_index(clauses, name) : clauses->let_count;
        if (*index < clauses->let_count) {
            return true;
        }
    }
    return false;
}

void clauses_mark_lets(const Clauses *clauses, const char *text, bool *used) {
    Scanner scanner;
    size_t index = 0;
    if (clauses->let_count == 0 || !text || !scanner_start(&scanner, text, NULL)) {
        return;
    }
    while (next_let(clauses, &scanner, &index)) {
        if (!used[index]) {
            used[index] = true;
            clauses_mark_lets(clauses, clauses->lets[index].text, used);
        }
    }
}

typedef struct {
    bool placed[MOST_LETS];
    Let *lets;
    size_t count;
} LetOrder;

static void place_let(const Clauses *clauses, size_t index, LetOrder *order) {
    Scanner scanner;
    size_t other = 0;
    if (order->placed[index] || !scanner_start(&scanner, clauses->lets[index].text, NULL)) {
        return;
    }
    order->placed[index] = true;
    while (next_let(clauses, &scanner, &other)) {
        place_let(clauses, other, order);
    }
    order->lets[order->count++] = clauses->lets[index];
}

static void order_lets(Clauses *clauses) {
    LetOrder order = {.lets = g_new(Let, clauses->let_count)};
    for (size_t i = 0; i < clauses->let_count; i++) {
        place_let(clauses, i, &order);
    }
    g_free(clauses->lets);
    clauses->lets = order.lets;
}

static bool check_no_circle(const Clauses *clauses, size_t index, GError **error) {
    const Let *let = &clauses->lets[index];
    Scanner scanner;
    size_t other = 0;
    scanner_start(&scanner, let->text, NULL);
    while (next_let(clauses, &scanner, &other)) {
        if (other == index) {
            return fail(error,
                        "'%s' refers to itself; give it another name, or write `%s` in backticks "
                        "to mean a column or coefficient",
                        let->name, let->name);
        }
        bool used[MOST_LETS] = {0};
        clauses_mark_lets(clauses, clauses->lets[other].text, used);
        if (used[index]) {
            return fail(error, "'%s' refers to itself through '%s'; change one of them", let->name,
                        clauses->lets[other].name);
        }
    }
    return true;
}

static bool remove_let(Clauses *clauses, size_t index, const char *name, GError **error) {
    if (index == clauses->let_count) {
        return fail(error, "there is no let called '%s'", name);
    }
    Let *let = &clauses->lets[index];
    g_free(let->name);
    g_free(let->text);
    memmove(let, let + 1, (--clauses->let_count - index) * sizeof *let);
    return true;
}

bool clauses_set_let(Clauses *clauses, const char *name, const char *text, GError **error) {
    const size_t index = let_index(clauses, name);
    if (!text) {
        return remove_let(clauses, index, name, error);
    }
    if (index == MOST_LETS) {
        return fail(error, "too many lets; the limit is %d", MOST_LETS);
    }
    if (index == clauses->let_count) {
        clauses->lets = g_renew(Let, clauses->lets, ++clauses->let_count);
        clauses->lets[index] = (Let){g_strdup(name), NULL};
    }
    if (!set_expression(&clauses->lets[index].text, text, error) ||
        !check_no_circle(clauses, index, error)) {
        return false;
    }
    order_lets(clauses);
    return true;
}

bool clauses_define_lets(const Clauses *clauses, ExprPool *pool, const char *const *hidden,
                         GError **error) {
    for (size_t i = 0; i < clauses->let_count; i++) {
        const Let *let = &clauses->lets[i];
        if (hidden && g_strv_contains(hidden, let->name)) {
            continue;
        }
        const Expr *expr = expr_parse(pool, let->text, error);
        if (!expr) {
            g_prefix_error(error, "in `let %s`: ", let->name);
            return false;
        }
        expr_pool_define(pool, let->name, expr);
    }
    return true;
}

// `open` is what an end that is left off stands for.
static bool parse_end(const char *text, double open, double *end) {
    g_autoptr(ExprPool) pool = expr_pool_new();
    expr_pool_define(pool, "inf", expr_number(pool, INFINITY));
    const Expr *expr = *text ? expr_parse(pool, text, NULL) : expr_number(pool, open);
    return expr && expr_is_number(expr, end) && (isfinite(*end) || *end == open);
}

static bool parse_range(const char *name, const char *range, Bound *bound, GError **error) {
    const char *dots = strstr(range, "..");
    g_autofree char *low = dots ? g_strndup(range, (size_t)(dots - range)) : g_strdup(range);
    if (!*range || !parse_end(low, -INFINITY, &bound->low) ||
        !parse_end(dots ? dots + 2 : range, INFINITY, &bound->high)) {
        return fail(error, "'%s' is no range; write %s=0..1, %s=0.., %s=..1, or %s=1 to fix it",
                    range, name, name, name, name);
    }
    return bound->low <= bound->high ||
           fail(error, "the bounds of %s are crossed: %s is above %s; put the lower one first",
                name, number_exact(bound->low).text, number_exact(bound->high).text);
}

bool clauses_set_bound(Clauses *clauses, const char *name, const char *range, GError **error) {
    Bound given = {NULL, -INFINITY, INFINITY};
    if (range && !parse_range(name, range, &given, error)) {
        return false;
    }
    size_t index = 0;
    while (index < clauses->bound_count && !g_str_equal(clauses->bounds[index].name, name)) {
        index++;
    }
    if (index == clauses->bound_count) {
        if (!range) {
            return fail(error, "there is no bound on '%s'", name);
        }
        if (index > MOST_TERMS) {
            return fail(error, "too many bounds; the limit is %d", MOST_TERMS + 1);
        }
        clauses->bounds = g_renew(Bound, clauses->bounds, ++clauses->bound_count);
        clauses->bounds[index].name = g_strdup(name);
    }
    Bound *bound = &clauses->bounds[index];
    bound->low = given.low;
    bound->high = given.high;
    if (isinf(given.low) && isinf(given.high)) {
        g_free(bound->name);
        memmove(bound, bound + 1, (--clauses->bound_count - index) * sizeof *bound);
    }
    return true;
}

Bounds clauses_bounds(const Clauses *clauses, const char *const *names) {
    Bounds bounds = {0};
    for (const Bound *bound = clauses->bounds; bound < clauses->bounds + clauses->bound_count;
         bound++) {
        for (size_t j = 0; names[j]; j++) {
            if (g_str_equal(names[j], bound->name)) {
                bounds = bounds.low ? bounds : bounds_new(g_strv_length((char **)names));
                bounds.low[j] = bound->low;
                bounds.high[j] = bound->high;
            }
        }
    }
    return bounds;
}

bool clauses_check_bounds(const Clauses *clauses, const char *const *names, GError **error) {
    for (size_t i = 0; i < clauses->bound_count; i++) {
        if (!g_strv_contains(names, clauses->bounds[i].name)) {
            fail_unknown(error, "coefficient", clauses->bounds[i].name, names);
            g_prefix_error(error,
                           "in `bound`, which follows `model` and lasts until `bound off`: ");
            return false;
        }
    }
    return true;
}

char *bound_range_text(const Bound *bound) {
    if (bound->low == bound->high) {
        return g_strdup(number_exact(bound->low).text);
    }
    const NumberText low = number_exact(bound->low), high = number_exact(bound->high);
    return g_strconcat(isinf(bound->low) ? "" : low.text, "..", isinf(bound->high) ? "" : high.text,
                       NULL);
}

char *clauses_text(const Clauses *clauses) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < clauses->let_count; i++) {
        g_string_append_printf(text, "; let %s = %s", clauses->lets[i].name, clauses->lets[i].text);
    }
    if (clauses->where) {
        g_string_append_printf(text, "; where %s", clauses->where);
    }
    if (clauses->weights) {
        g_string_append_printf(text, "; weights %s", clauses->weights);
    }
    for (size_t i = 0; i < clauses->bound_count; i++) {
        g_autofree char *range = bound_range_text(&clauses->bounds[i]);
        g_string_append_printf(text, "%s %s=%s", i ? "" : "; bound", clauses->bounds[i].name,
                               range);
    }
    return text->len > 0 ? g_strdup(text->str + strlen("; ")) : NULL;
}
