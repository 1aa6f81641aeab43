#include "model/model_parts.h"

#include "expr/scanner.h"
#include "model/design/starts.h"
#include "model/shapes/syntax.h"

#include <math.h>
#include <string.h>

enum { HIGHEST_POLY_DEGREE = 50 };

char *term_name(const char *text) {
    GString *name = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        if (!g_unichar_isspace(letter) && letter != '`') {
            g_string_append_unichar(name, letter);
        }
    }
    return g_string_free(name, FALSE);
}

static char *name_between(Scanner from, const Scanner *to) {
    g_autofree char *text = g_strndup(from.start, (size_t)(to->start - from.start));
    return term_name(text);
}

static bool add_term(Model *model, Term term, const Scanner *place, GError **error) {
    // Beside a full model there is room for as many dropped terms.
    if (model->terms->len >= 2 * MOST_TERMS) {
        return scanner_fail(place, error, "too many terms; the limit is %d", MOST_TERMS);
    }
    term.name = g_string_chunk_insert(model->names, term.name);
    g_array_append_val(model->terms, term);
    return true;
}

// Whether `^` after the text from `from` to `to` would apply to all of it.
static bool is_one_operand(Scanner from, const Scanner *to) {
    size_t depth = 0;
    for (; from.start < to->start; scanner_next(&from)) {
        depth += scanner_at(&from, "(");
        if (depth == 0 && from.kind == TOKEN_MARK) {
            return false;
        }
        depth -= scanner_at(&from, ")");
    }
    return true;
}

static bool parse_degree(Model *model, Scanner *scanner, int *degree, GError **error) {
    const Scanner place = *scanner;
    const Expr *expr = expr_scan(model->pool, scanner, error);
    double value = 0;
    if (!expr) {
        return false;
    }
    if (!expr_is_number(expr, &value) || value != floor(value) || value < 1 ||
        value > HIGHEST_POLY_DEGREE) {
        return scanner_fail(&place, error, "the degree is a whole number from 1 to %d",
                            HIGHEST_POLY_DEGREE);
    }
    *degree = (int)value;
    return true;
}

// The scanner is past `poly(`.
static bool parse_poly(Model *model, Scanner *scanner, bool dropped, GError **error) {
    const Scanner from = *scanner;
    const Expr *base = expr_scan(model->pool, scanner, error);
    if (!base) {
        return false;
    }
    g_autofree char *inner = name_between(from, scanner);
    g_autofree char *whole =
        is_one_operand(from, scanner) ? g_strdup(inner) : g_strdup_printf("(%s)", inner);
    int degree = 0;
    if (!scanner_take(scanner, ",")) {
        return scanner_fail_expected(scanner, error, "',' and a degree, as in poly(x, 3)");
    }
    if (!parse_degree(model, scanner, &degree, error)) {
        return false;
    }
    for (int power = 1; power <= degree; power++) {
        g_autofree char *name =
            power == 1 ? g_strdup(whole) : g_strdup_printf("%s^%d", whole, power);
        const Term term = {expr_power(model->pool, base, power), name, dropped};
        if (!add_term(model, term, &from, error)) {
            return false;
        }
    }
    return scanner_take(scanner, ")") || scanner_fail_expected(scanner, error, "')'");
}

// `1` stands for the intercept and `0` for its absence.
static bool take_constant(Model *model, double value, const Scanner *place, GError **error) {
    double target = 0;
    if (value != 0 && fabs(value) != 1) {
        return scanner_fail(
            place, error,
            "a constant is no term: the intercept stands for it, and `- 1` drops that");
    }
    if (value == 1 && expr_is_number(model->target, &target)) {
        return scanner_fail(place, error, "a constant target can have no intercept");
    }
    model->has_intercept = value == 1;
    return true;
}

static bool parse_term(Model *model, Scanner *scanner, bool dropped, GError **error) {
    const Scanner from = *scanner;
    if (scanner_take(scanner, ".")) {
        return dropped ? scanner_fail(&from, error, "`.` cannot be dropped")
                       : add_term(model, (Term){NULL, ".", false}, &from, error);
    }
    if (scanner_take(scanner, "poly") && scanner_take(scanner, "(")) {
        return parse_poly(model, scanner, dropped, error);
    }
    *scanner = from;
    const Expr *expr = expr_scan_product(model->pool, scanner, error);
    double value = 0;
    if (!expr) {
        return false;
    }
    if (expr_is_number(expr, &value)) {
        return take_constant(model, dropped ? -value : value, &from, error);
    }
    g_autofree char *name = name_between(from, scanner);
    return add_term(model, (Term){expr, name, dropped}, &from, error);
}

static bool parse_terms(Model *model, Scanner *scanner, GError **error) {
    double target = 0;
    model->has_intercept = !expr_is_number(model->target, &target);
    bool dropped = scanner_take(scanner, "-");
    do {
        if (!parse_term(model, scanner, dropped, error)) {
            return false;
        }
        dropped = scanner_take(scanner, "-");
    } while (dropped || scanner_take(scanner, "+"));
    if (scanner_at(scanner, "with")) {
        return scanner_fail(scanner, error, "`with` goes with a formula: write = in place of ~");
    }
    if (scanner_at(scanner, ":")) {
        return scanner_fail(scanner, error, "terms are plain arithmetic: a product is a*b");
    }
    if (scanner->kind == TOKEN_MARK && strchr("<>=!", *scanner->start)) {
        return scanner_fail(scanner, error, "a comparison is a term only in brackets: (x > 0)");
    }
    return scanner->kind == TOKEN_END || scanner_fail_expected(scanner, error, "'+' or '-'");
}

static bool check_parameter(const Model *model, Symbol symbol, const Scanner *place,
                            GError **error) {
    for (size_t i = 0; i < model->parameters->len; i++) {
        if (g_str_equal(g_array_index(model->parameters, Parameter, i).symbol.name, symbol.name)) {
            return scanner_fail(place, error, "'%s' is named twice", symbol.name);
        }
    }
    if (model->parameters->len == MOST_PARAMETERS) {
        return scanner_fail(place, error, "too many parameters; the limit is %d", MOST_PARAMETERS);
    }
    if (!symbol.quoted && expr_pool_definition(model->pool, symbol.name)) {
        return scanner_fail(place, error, "'%s' is the name of a let; give the parameter another",
                            symbol.name);
    }
    g_autoptr(GArray) in_target = expr_symbols(model->target);
    if (symbols_contain(in_target, symbol)) {
        return scanner_fail(place, error,
                            "the parameter '%s' cannot stand on the left of =", symbol.name);
    }
    g_autoptr(GArray) used = expr_symbols(model->formula);
    if (symbols_contain(used, symbol)) {
        return true;
    }
    return scanner_fail(place, error, "the formula does not use the parameter '%s'", symbol.name);
}

static bool check_start(const Expr *start, const Scanner *place, GError **error) {
    g_autoptr(GArray) symbols = expr_symbols(start);
    double value = 0;
    bool is_sound = !expr_is_number(start, &value) || isfinite(value);
    for (guint i = 0; i < symbols->len; i++) {
        const Symbol symbol = g_array_index(symbols, Symbol, i);
        is_sound &= !symbol.quoted && strchr(symbol.name, '(') && !strstr(symbol.name, "==");
    }
    return is_sound ||
           scanner_fail(
               place, error,
               "a start is a finite number, or made of a column's mean, median, sd, min and max, as in m=mean(x)");
}

static bool parse_parameter(Model *model, Scanner *scanner, GError **error) {
    const Scanner place = *scanner;
    if (place.kind != TOKEN_NAME && place.kind != TOKEN_QUOTED) {
        return scanner_fail_expected(scanner, error, "a parameter, as in b or b=1");
    }
    g_autofree char *name = scanner_word(scanner);
    Parameter parameter = {
        {g_string_chunk_insert(model->names, name), place.kind == TOKEN_QUOTED},
        g_string_chunk_insert_len(model->names, place.start, place.end - place.start),
        NULL};
    scanner_next(scanner);
    if (scanner_take(scanner, "=")) {
        const Scanner value_place = *scanner;
        parameter.start = expr_scan_summaries(model->pool, scanner, statistic_names, error);
        if (!parameter.start || !check_start(parameter.start, &value_place, error)) {
            return false;
        }
    }
    if (!check_parameter(model, parameter.symbol, &place, error)) {
        return false;
    }
    g_array_append_val(model->parameters, parameter);
    return true;
}

static bool parse_formula(Model *model, Scanner *scanner, GError **error) {
    model->formula = expr_scan(model->pool, scanner, error);
    if (!model->formula) {
        return false;
    }
    if (scanner->kind == TOKEN_END) {
        return fail(error, "a formula needs the names of its parameters, as in `y = a*x^b with "
                           "a b`; for one coefficient a term, write ~ in place of =");
    }
    if (!scanner_take(scanner, "with")) {
        return scanner_fail_expected(scanner, error, "an operator or 'with'");
    }
    model->starts_at = (size_t)(scanner->previous_end - scanner->text);
    do {
        if (!parse_parameter(model, scanner, error)) {
            return false;
        }
    } while (scanner_take(scanner, ",") || scanner->kind != TOKEN_END);
    return true;
}

static bool parse(Model *model, GError **error) {
    Scanner scanner;
    if (!scanner_start(&scanner, model->text, error)) {
        return false;
    }
    g_autofree char *spelled = NULL;
    if (shape_is_at(&scanner)) {
        spelled = shape_spell_out(model->pool, &scanner, &model->shape_axes, error);
        if (!spelled || !scanner_start(&scanner, spelled, error)) {
            return false;
        }
    }
    const Scanner from = scanner;
    model->target = expr_scan(model->pool, &scanner, error);
    if (!model->target) {
        return false;
    }
    g_autofree char *name = name_between(from, &scanner);
    model->target_name = g_string_chunk_insert(model->names, name);
    if (scanner_take(&scanner, "~")) {
        return parse_terms(model, &scanner, error);
    }
    if (scanner_take(&scanner, "=")) {
        return parse_formula(model, &scanner, error);
    }
    return scanner_fail_expected(&scanner, error, "'~' and terms, or '=' and a formula");
}

Model *model_new(const char *text, const Clauses *clauses, GError **error) {
    g_autoptr(Model) model = g_atomic_rc_box_new0(Model);
    model->text = text ? g_strstrip(g_strdup(text)) : NULL;
    model->clauses = clauses_copy(clauses);
    model->pool = expr_pool_new();
    model->names = g_string_chunk_new(256);
    model->terms = g_array_new(FALSE, FALSE, sizeof(Term));
    model->parameters = g_array_new(FALSE, FALSE, sizeof(Parameter));
    const bool sound =
        clauses_define_lets(clauses, model->pool, NULL, error) && (!text || parse(model, error));
    return sound ? g_steal_pointer(&model) : NULL;
}

Model *model_parse(const char *text, GError **error) {
    return model_new(text, model_clauses(NULL), error);
}

Model *model_ref(Model *model) {
    return model ? g_atomic_rc_box_acquire(model) : NULL;
}

static void model_clear(gpointer data) {
    Model *model = data;
    g_free(model->text);
    clauses_clear(&model->clauses);
    expr_pool_free(model->pool);
    g_string_chunk_free(model->names);
    g_array_unref(model->terms);
    g_array_unref(model->parameters);
}

void model_unref(Model *model) {
    if (model) {
        g_atomic_rc_box_release_full(model, model_clear);
    }
}

const char *model_text(const Model *model) {
    return model ? model->text : NULL;
}

const Clauses *model_clauses(const Model *model) {
    static const Clauses none;
    return model ? &model->clauses : &none;
}
