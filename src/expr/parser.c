// Precedence climbing. From loosest to tightest: or, and, not, comparisons, + -, * /, unary minus,
// ^.
#include "base/number.h"
#include "expr/node.h"
#include "expr/scanner.h"

#include <string.h>

typedef enum { LEVEL_OR, LEVEL_AND, LEVEL_COMPARISON, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_POWER } Level;

typedef struct {
    const char *mark;
    Op op;
    Level level;
} Infix;

static const Infix infixes[] = {
    {"or", OP_MAX, LEVEL_OR},
    {"and", OP_MIN, LEVEL_AND},
    {"<", OP_LESS, LEVEL_COMPARISON},
    {"<=", OP_AT_MOST, LEVEL_COMPARISON},
    {">", OP_GREATER, LEVEL_COMPARISON},
    {">=", OP_AT_LEAST, LEVEL_COMPARISON},
    {"==", OP_EQUAL, LEVEL_COMPARISON},
    {"!=", OP_UNEQUAL, LEVEL_COMPARISON},
    {"+", OP_ADD, LEVEL_SUM},
    {"-", OP_SUBTRACT, LEVEL_SUM},
    {"*", OP_MULTIPLY, LEVEL_PRODUCT},
    {"/", OP_DIVIDE, LEVEL_PRODUCT},
    {"^", OP_POWER, LEVEL_POWER},
};

// What users of other languages will type.
static const struct {
    const char *function, *advice;
} habits[] = {
    {"ln", "the natural logarithm is log"},
    {"pow", "a power is a^b"},
    {"arctan", "it is called atan"},
    {"ifelse", "it is called if"},
    {"I", "terms are plain arithmetic, so brackets alone will do"},
    {"factor", "a text column gets a term for each label by itself; for a number, write (x == 2)"},
    {"poly", "it can stand only as a whole term after ~"},
};

typedef struct {
    ExprPool *pool;
    Scanner *scanner;
    GError **error;
    size_t nesting, operands;
    const char *const *summaries; // or NULL
} Parser;

static const Expr *parse_from(Parser *parser, Level loosest);

static const Expr *parse_nested(Parser *parser, Level loosest) {
    if (parser->nesting == EXPR_MOST_NESTING) {
        scanner_fail(parser->scanner, parser->error,
                     "this is nested too deeply; the limit is %d levels", EXPR_MOST_NESTING);
        return NULL;
    }
    parser->nesting++;
    const Expr *expr = parse_from(parser, loosest);
    parser->nesting--;
    return expr;
}

static bool take_closing(Parser *parser, const char *expected) {
    return scanner_take(parser->scanner, ")") ||
           scanner_fail_expected(parser->scanner, parser->error, expected);
}

static bool find_function(Parser *parser, const Scanner *place, const char *name, Op *op) {
    if (operation_find(name, op)) {
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++) {
        if (g_str_equal(habits[i].function, name)) {
            return scanner_fail(place, parser->error, "unknown function '%s'; %s", name,
                                habits[i].advice);
        }
    }
    g_autofree const char **names = expr_function_names();
    g_autoptr(GError) unknown = NULL;
    fail_unknown(&unknown, "function", name, names);
    return scanner_fail(place, parser->error, "%s", unknown->message);
}

// `place` is at the function's name, and the parser is past the opening bracket.
static const Expr *parse_call(Parser *parser, const Scanner *place, const char *name) {
    Op op = OP_COUNT;
    if (!find_function(parser, place, name, &op)) {
        return NULL;
    }
    const size_t arity = operations[op].arity;
    const Expr *arguments[MOST_ARGUMENTS] = {NULL};
    size_t count = 0;
    do {
        const Expr *argument = parse_nested(parser, LEVEL_OR);
        if (!argument) {
            return NULL;
        }
        arguments[MIN(count, arity - 1)] = argument;
        count++;
    } while (scanner_take(parser->scanner, ","));
    if (!take_closing(parser, count < arity ? "','" : "')'")) {
        return NULL;
    }
    if (count != arity) {
        scanner_fail(place, parser->error, "%s takes %zu argument%s, not %zu", name, arity,
                     arity == 1 ? "" : "s", count);
        return NULL;
    }
    return node_apply(parser->pool, op, arguments[0], arguments[1], arguments[2]);
}

// The parser is past the opening bracket. NULL, with no error, if it is no summary.
static const Expr *take_summary(Parser *parser, const char *function) {
    Scanner after = *parser->scanner;
    if (!parser->summaries || !g_strv_contains(parser->summaries, function) ||
        (after.kind != TOKEN_NAME && after.kind != TOKEN_QUOTED)) {
        return NULL;
    }
    g_autofree char *column = scanner_word(&after);
    g_autofree char *name = g_strdup_printf("%s(%s)", function, column);
    scanner_next(&after);
    if (!scanner_take(&after, ")")) {
        return NULL;
    }
    *parser->scanner = after;
    return expr_variable(parser->pool, (Symbol){name, false});
}

static const Expr *parse_word(Parser *parser) {
    const Scanner place = *parser->scanner;
    g_autofree char *word = scanner_word(&place);
    scanner_next(parser->scanner);
    if (place.kind == TOKEN_NUMBER) {
        double value = 0;
        if (!number_parse(word, &value)) {
            scanner_fail(&place, parser->error, "this number is too large");
            return NULL;
        }
        return expr_number(parser->pool, value);
    }
    if (place.kind == TOKEN_NAME && scanner_take(parser->scanner, "(")) {
        const Expr *summary = take_summary(parser, word);
        return summary ? summary : parse_call(parser, &place, word);
    }
    if (scanner_at(&place, "pi")) {
        return expr_number(parser->pool, G_PI);
    }
    const bool quoted = place.kind == TOKEN_QUOTED;
    const Expr *defined = quoted ? NULL : expr_pool_definition(parser->pool, word);
    return defined ? defined : expr_variable(parser->pool, (Symbol){word, quoted});
}

// The operation is OP_EQUAL or OP_UNEQUAL.
static const Expr *compare_with_zero(ExprPool *pool, Op op, const Expr *expr) {
    return node_apply(pool, op, expr, expr_number(pool, 0), NULL);
}

// A column may be called `not`, so the word negates only what could not follow such a name.
static bool take_not(Scanner *scanner) {
    Scanner after = *scanner;
    if (!scanner_take(&after, "not") || after.kind == TOKEN_END || scanner_at(&after, "with") ||
        (after.kind == TOKEN_MARK && !scanner_at(&after, "("))) {
        return false;
    }
    *scanner = after;
    return true;
}

static const Expr *parse_operand(Parser *parser) {
    Scanner *scanner = parser->scanner;
    if (++parser->operands > EXPR_MOST_OPERANDS) {
        scanner_fail(scanner, parser->error,
                     "this is too long; the limit is %d numbers, names, signs and brackets",
                     EXPR_MOST_OPERANDS);
        return NULL;
    }
    if (scanner_take(scanner, "+")) {
        return parse_nested(parser, LEVEL_POWER);
    }
    if (scanner_take(scanner, "-")) {
        const Expr *operand = parse_nested(parser, LEVEL_POWER);
        return operand ? node_apply(parser->pool, OP_NEGATE, operand, NULL, NULL) : NULL;
    }
    if (scanner_take(scanner, "(")) {
        const Expr *inner = parse_nested(parser, LEVEL_OR);
        return inner && take_closing(parser, "')'") ? inner : NULL;
    }
    if (take_not(scanner)) {
        const Expr *operand = parse_nested(parser, LEVEL_COMPARISON);
        return operand ? compare_with_zero(parser->pool, OP_EQUAL, operand) : NULL;
    }
    if (scanner->kind == TOKEN_TEXT) {
        scanner_fail(scanner, parser->error,
                     "text in quotes can only follow a column and == or !=; put a name with spaces "
                     "in `backticks`");
        return NULL;
    }
    if (scanner->kind == TOKEN_END || scanner->kind == TOKEN_MARK) {
        scanner_fail_expected(scanner, parser->error, "a number, a name or '('");
        return NULL;
    }
    return parse_word(parser);
}

static const Infix *infix_at(const Scanner *scanner, Level loosest) {
    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++) {
        if (infixes[i].level >= loosest && scanner_at(scanner, infixes[i].mark)) {
            return &infixes[i];
        }
    }
    return NULL;
}

// The variable of a test is named as the test is typed, but with no quotes around its label.
static const Expr *parse_label(Parser *parser, Op op, Symbol column) {
    g_autofree char *label = scanner_word(parser->scanner);
    g_autofree char *quoted = expr_quote(column.name);
    g_autofree char *name = g_strconcat(quoted, "==", label, NULL);
    scanner_next(parser->scanner);
    const Expr *test = expr_variable(parser->pool, (Symbol){name, false});
    return op == OP_EQUAL ? test : compare_with_zero(parser->pool, OP_EQUAL, test);
}

bool symbol_tests_label(Symbol symbol, char **column, char **label) {
    if (symbol.quoted || !strstr(symbol.name, "==")) {
        return false;
    }
    Scanner scanner = {.text = symbol.name, .end = symbol.name};
    scanner_next(&scanner);
    *column = scanner_word(&scanner);
    *label = g_strdup(scanner.end + strlen("=="));
    return true;
}

// The parser is past the operator.
static const Expr *parse_right(Parser *parser, const Infix *infix, const Expr *left) {
    Symbol column;
    if (parser->scanner->kind == TOKEN_TEXT && (infix->op == OP_EQUAL || infix->op == OP_UNEQUAL) &&
        expr_is_variable(left, &column)) {
        return parse_label(parser, infix->op, column);
    }
    const Expr *right = infix->level == LEVEL_POWER ? parse_nested(parser, LEVEL_POWER)
                                                    : parse_from(parser, infix->level + 1);
    if (right && infix->level < LEVEL_COMPARISON) {
        left = compare_with_zero(parser->pool, OP_UNEQUAL, left);
        right = compare_with_zero(parser->pool, OP_UNEQUAL, right);
    }
    return right ? node_apply(parser->pool, infix->op, left, right, NULL) : NULL;
}

static const Expr *parse_from(Parser *parser, Level loosest) {
    const Expr *left = parse_operand(parser);
    bool compared = false;
    const Infix *infix = NULL;
    while (left && (infix = infix_at(parser->scanner, loosest))) {
        if (compared && infix->level == LEVEL_COMPARISON) {
            scanner_fail(parser->scanner, parser->error,
                         "comparisons do not chain; write a < b and b < c");
            return NULL;
        }
        compared = infix->level == LEVEL_COMPARISON;
        scanner_next(parser->scanner);
        left = parse_right(parser, infix, left);
    }
    return left;
}

const Expr *expr_scan(ExprPool *pool, Scanner *scanner, GError **error) {
    return parse_from(&(Parser){pool, scanner, error, 0, 0, NULL}, LEVEL_OR);
}

const Expr *expr_scan_summaries(ExprPool *pool, Scanner *scanner, const char *const *summaries,
                                GError **error) {
    return parse_from(&(Parser){pool, scanner, error, 0, 0, summaries}, LEVEL_OR);
}

const Expr *expr_scan_product(ExprPool *pool, Scanner *scanner, GError **error) {
    return parse_from(&(Parser){pool, scanner, error, 0, 0, NULL}, LEVEL_PRODUCT);
}

const Expr *expr_parse(ExprPool *pool, const char *text, GError **error) {
    Scanner scanner;
    const Expr *expr =
        scanner_start(&scanner, text, error) ? expr_scan(pool, &scanner, error) : NULL;
    if (expr && scanner.kind != TOKEN_END) {
        scanner_fail_expected(&scanner, error, "an operator");
        return NULL;
    }
    return expr;
}
