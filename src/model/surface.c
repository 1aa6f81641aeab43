#include "model/surface.h"

#include "model/kinds/kinds.h"

#include <string.h>

// clang-format off
const SurfaceKind surface_kinds[] = {
    {"bowl", "x^2 + y^2", "round, so the gradient points at the minimum",
     {-3, 2.5}, {-4, -4}, {4, 4}, 1, {{0, 0}}, true},
    {"ravine", "x^2/2 + 25*y^2", "50 times steeper across than along",
     {-4, 1}, {-5, -2}, {2, 2}, 1, {{0, 0}}, true},
    {"saddle", "x^2 - y^2 + y^4/8", "a pass between two hollows",
     {-2.5, 0.001}, {-3, -3}, {3, 3}, 2, {{0, 2}, {0, -2}}, false},
    {"plateau", "1 - exp(-x^2 - y^2)", "almost flat until the edge of its one hollow",
     {-1.9, 1.5}, {-3, -3}, {3, 3}, 1, {{0, 0}}, false},
    {"rosenbrock", "(1 - x)^2 + 100*(y - x^2)^2", "a narrow, curved valley",
     {-1.2, 1}, {-2, -1}, {2, 3}, 1, {{1, 1}}, false},
    {"beale", "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
     "flat valleys between steep corners",
     {1, 1.5}, {-1, -2}, {4.5, 2}, 1, {{3, 0.5}}, false},
    {"himmelblau", "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "four equal minima",
     {-0.5, -0.5}, {-5, -5}, {5, 5}, 4,
     {{3, 2}, {-2.805118086952745, 3.131312518250573}, {-3.779310253377747, -3.283185991286170},
      {3.584428340330492, -1.848126526964404}}, false},
    {"booth", "(x + 2*y - 7)^2 + (2*x + y - 5)^2", "a tilted valley",
     {-8, -2}, {-10, -10}, {10, 10}, 1, {{1, 3}}, true},
    {"rastrigin", "x^2 + y^2 + 20*sin(pi*x)^2 + 20*sin(pi*y)^2", "a bowl full of local minima",
     {-3.3, 2.6}, {-5.12, -5.12}, {5.12, 5.12}, 1, {{0, 0}}, false},
    {"ackley",
     "20*(1 - exp(-0.2*sqrt((x^2 + y^2)/2))) + (exp(1) - exp((cos(2*pi*x) + cos(2*pi*y))/2))",
     "a rippled funnel with a sharp tip",
     {-2.6, 3.4}, {-5, -5}, {5, 5}, 1, {{0, 0}}, false},
    {"camel", "(4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2",
     "the six-hump camel: two global minima and four local ones",
     {-1, -1}, {-2, -1.25}, {2, 1.25}, 2,
     {{0.08984201310031806, -0.7126564030207396}, {-0.08984201310031806, 0.7126564030207396}},
     false},
    {0},
};
// clang-format on

static const SurfaceKind typed_kind = {.start = {-1.5, 2}, .low = {-4, -4}, .high = {4, 4}};

static const SurfaceKind *find_kind(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(surface_kinds)] = {0};
    for (size_t i = 0; surface_kinds[i].name; i++) {
        names[i] = surface_kinds[i].name;
        if (g_ascii_strcasecmp(names[i], name) == 0) {
            return &surface_kinds[i];
        }
    }
    fail_unknown(error, "surface", name, names);
    return NULL;
}

static bool compile(Surface *surface, const char *formula, GError **error) {
    static const Symbol axes[] = {{"x", false}, {"y", false}};
    static const char *const names[] = {"x", "y", NULL};
    g_autoptr(ExprPool) pool = expr_pool_new();
    const Expr *value = expr_parse(pool, formula, error);
    if (!value) {
        return false;
    }
    g_autoptr(GArray) symbols = expr_symbols(value);
    for (guint i = 0; i < symbols->len; i++) {
        const Symbol symbol = g_array_index(symbols, Symbol, i);
        if (symbol.quoted || !g_strv_contains(names, symbol.name)) {
            return fail(error, "a surface is a function of x and y, so it cannot use '%s'",
                        symbol.name);
        }
    }
    static const char *const only_x[] = {"x", NULL};
    const bool is_curve = symbols->len == 1;
    surface->first_axis = is_curve && symbols_contain(symbols, axes[1]);
    surface->names = is_curve && surface->first_axis == 0 ? only_x : names + surface->first_axis;
    surface->hypothesis =
        hypothesis_of_surface(pool, value, axes + surface->first_axis, is_curve ? 1 : 2);
    surface->smooth = !expr_has_branches(value);
    return true;
}

Surface *surface_new(const char *text, const Clauses *clauses, GError **error) {
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const bool typed = trimmed[0] == '=';
    const SurfaceKind *kind = typed ? &typed_kind : find_kind(trimmed, error);
    if (!kind) {
        return NULL;
    }
    const char *formula = typed ? g_strchug(trimmed + 1) : kind->formula;
    g_autoptr(Surface) surface = g_atomic_rc_box_new0(Surface);
    surface->kind = kind;
    surface->text = typed ? g_strconcat("= ", formula, NULL) : g_strdup(kind->name);
    if (!compile(surface, formula, error)) {
        return NULL;
    }
    surface->bounds = clauses_bounds(clauses, surface->names);
    return g_steal_pointer(&surface);
}

Surface *surface_ref(Surface *surface) {
    return g_atomic_rc_box_acquire(surface);
}

static void surface_clear(void *data) {
    Surface *surface = data;
    g_free(surface->text);
    hypothesis_clear(&surface->hypothesis);
    bounds_clear(&surface->bounds);
}

void surface_unref(Surface *surface) {
    g_atomic_rc_box_release_full(surface, surface_clear);
}
