#include "problem/loss/loss.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

#define LOSS_ROW(name, ...) {#name, __VA_ARGS__},
const LossKind loss_kinds[] = {EACH_LOSS(LOSS_ROW){0}};

static const Symbol residual = {"r", false}, prediction = {"h", false}, target = {"y", false};

static bool parse_option(Loss *loss, const char *text, GError **error) {
    const char *option = loss->kind->option;
    if (!option) {
        return fail(error, "loss %s takes no option, but got '%s'", loss->kind->name, text);
    }
    g_auto(GStrv) pair = g_strsplit(text, "=", 2);
    if (!pair[1]) {
        return fail(error, "write the option as %s=NUMBER, not '%s'", option, text);
    }
    if (strcmp(g_strstrip(pair[0]), option) != 0) {
        return fail_unknown(error, "option", pair[0], (const char *[]){option, NULL});
    }
    const char *value = g_strstrip(pair[1]);
    const bool is_share = loss->kind->option_is_share;
    if (!is_share && strcmp(value, "auto") == 0) {
        return true;
    }
    if (!number_parse(value, &loss->option) || loss->option <= 0 ||
        (is_share && loss->option >= 1)) {
        return fail(error, "%s must be a number above 0%s, not '%s'", option,
                    is_share ? " and below 1" : "", value);
    }
    return true;
}

static bool parse_named(Loss *loss, const char *text, GError **error) {
    g_auto(GStrv) words = g_strsplit_set(text, " \t", 2);
    const char *name = words[0] ? words[0] : "";
    const char *names[LOSS_TYPED + 1] = {0};
    for (size_t i = 0; i < LOSS_TYPED; i++) {
        names[i] = loss_kinds[i].name;
        if (g_ascii_strcasecmp(names[i], name) == 0) {
            loss->kind = &loss_kinds[i];
            loss->code = (LossCode)i;
        }
    }
    if (!loss->kind) {
        return fail_unknown(error, "loss", name, names);
    }
    loss->option = loss->kind->option_is_share ? 0.5 : NAN;
    if (words[1] && !parse_option(loss, g_strstrip(words[1]), error)) {
        return false;
    }
    loss->text = loss_named_text(loss->kind, loss->option);
    return true;
}

// r is h - y, so both move with the prediction.
static const Expr *by_prediction(ExprPool *pool, const Expr *expr) {
    return expr_add(pool, expr_derivative(pool, expr, residual),
                    expr_derivative(pool, expr, prediction));
}

static bool parse_typed(Loss *loss, const char *text, const Clauses *clauses, GError **error) {
    loss->code = LOSS_TYPED;
    loss->pool = expr_pool_new();
    if (!clauses_define_lets(clauses, loss->pool, NULL, error)) {
        return false;
    }
    for (const char *const *own = (const char *[]){"r", "h", "y", NULL}; *own; own++) {
        expr_pool_define(loss->pool, *own, expr_variable(loss->pool, (Symbol){*own, false}));
    }
    loss->cost = expr_parse(loss->pool, text, error);
    if (!loss->cost) {
        return false;
    }
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Symbol));
    g_array_append_vals(inputs, (Symbol[]){residual, prediction, target}, 3);
    g_autoptr(GStrvBuilder) columns = g_strv_builder_new();
    g_autoptr(GArray) symbols = expr_symbols(loss->cost);
    bool uses_prediction = false;
    for (guint i = 0; i < symbols->len; i++) {
        const Symbol symbol = g_array_index(symbols, Symbol, i);
        uses_prediction |= symbol_equal(symbol, residual) || symbol_equal(symbol, prediction);
        if (symbol_equal(symbol, prediction) || symbol_equal(symbol, target)) {
            loss->uses_h_or_y = true;
        } else if (!symbol_equal(symbol, residual)) {
            g_array_append_val(inputs, symbol);
            g_strv_builder_add(columns, symbol.name);
        }
    }
    if (!uses_prediction) {
        return fail(error, "a loss must use the residual r or the prediction h, as in loss = r^2");
    }
    loss->columns = g_strv_builder_end(columns);
    loss->slope = by_prediction(loss->pool, loss->cost);
    const Expr *outputs[] = {loss->cost, loss->slope, by_prediction(loss->pool, loss->slope)};
    const Symbol *names = (const Symbol *)(void *)inputs->data;
    loss->cost_and_slope = program_compile(outputs, 2, names, inputs->len, 0);
    loss->curvature = program_compile(outputs + 2, 1, names, inputs->len, 0);
    loss->option = NAN;
    loss->text = g_strconcat("= ", text, NULL);
    return true;
}

Loss *loss_new(const char *text, const Clauses *clauses, GError **error) {
    g_autoptr(Loss) loss = g_atomic_rc_box_new0(Loss);
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const bool parsed = trimmed[0] == '='
                            ? parse_typed(loss, g_strchug(trimmed + 1), clauses, error)
                            : parse_named(loss, trimmed, error);
    return parsed ? g_steal_pointer(&loss) : NULL;
}

Loss *loss_parse(const char *text, GError **error) {
    return loss_new(text, model_clauses(NULL), error);
}

char *loss_named_text(const LossKind *kind, double option) {
    return isnan(option)
               ? g_strdup(kind->name)
               : g_strdup_printf("%s %s=%s", kind->name, kind->option, number_exact(option).text);
}

Loss *loss_ref(Loss *loss) {
    return g_atomic_rc_box_acquire(loss);
}

static void loss_clear(void *data) {
    Loss *loss = data;
    g_free(loss->text);
    g_strfreev(loss->columns);
    g_clear_pointer(&loss->cost_and_slope, program_free);
    g_clear_pointer(&loss->curvature, program_free);
    g_clear_pointer(&loss->pool, expr_pool_free);
}

void loss_unref(Loss *loss) {
    g_atomic_rc_box_release_full(loss, loss_clear);
}

bool loss_leaves_option(const Loss *loss) {
    return loss->kind && loss->kind->option && isnan(loss->option);
}

DesignNeeds loss_needs(const Loss *loss) {
    return (DesignNeeds){.two_classes = loss->kind && loss->kind->two_classes,
                         .columns = (const char *const *)loss->columns,
                         .text = loss->kind ? NULL : loss->text};
}
