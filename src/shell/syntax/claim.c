#include "shell/syntax/claim.h"

#include "base/isa.h"
#include "base/number.h"
#include "expr/program.h"
#include "expr/scanner.h"
#include "shell/syntax/words.h"

#include <math.h>
#include <string.h>

static const char WITHIN[] = "within=", BLANKS[] = " \t\r\v\f", NONE[] = "null";
static const double USUAL_TOLERANCE = 1e-6;

// Which orders of the two sides an operator accepts.
typedef struct {
    const char *symbol;
    bool less, equal, greater;
} Comparison;

static const Comparison comparisons[] = {
    {"<", true, false, false}, {"<=", true, true, false},  {">", false, false, true},
    {">=", false, true, true}, {"==", false, true, false}, {"=", false, true, false},
    {"!=", true, false, true}, {"~", false, true, false},  {0},
};

typedef struct {
    char *text;   // as typed
    char *word;   // the same without its quotes, if it is one word; else NULL
    bool is_fact; // the word names one
    // Of an expression.
    GArray *symbols;
    Program *program;
    Machine *machine;
    double *numbers;
    const double **inputs;
} Operand;

struct Claim {
    Operand left, right;
    const Comparison *comparison;
    double tolerance;
    ExprPool *pool;
};

static Operand side_of(const char *start, const char *end) {
    Operand side = {.text = g_strstrip(g_strndup(start, (size_t)(end - start)))};
    g_auto(GStrv) words = words_split(side.text, NULL);
    side.word = words && g_strv_length(words) == 1 ? g_strdup(words[0]) : NULL;
    return side;
}

static void side_clear(Operand *side) {
    g_free(side->text);
    g_free(side->word);
    g_clear_pointer(&side->symbols, g_array_unref);
    machine_free(side->machine);
    g_clear_pointer(&side->program, program_free);
    g_free(side->numbers);
    g_free(side->inputs);
}

void claim_free(Claim *claim) {
    side_clear(&claim->left);
    side_clear(&claim->right);
    expr_pool_free(claim->pool);
    g_free(claim);
}

static const Comparison *comparison_at(const Scanner *scanner) {
    const Comparison *comparison = comparisons;
    while (comparison->symbol && !scanner_at(scanner, comparison->symbol)) {
        comparison++;
    }
    return comparison->symbol ? comparison : NULL;
}

static bool is_at_comparison(const Scanner *scanner) {
    return comparison_at(scanner) != NULL;
}

static bool is_at_logic(const Scanner *scanner) {
    return is_at_comparison(scanner) || scanner_at(scanner, "and") || scanner_at(scanner, "or");
}

static bool find_outside_brackets(const char *text, bool (*is_wanted)(const Scanner *),
                                  Scanner *scanner) {
    if (!scanner_start(scanner, text, NULL)) {
        return false;
    }
    for (int depth = 0; scanner->kind != TOKEN_END; scanner_next(scanner)) {
        depth += scanner_at(scanner, "(") - scanner_at(scanner, ")");
        if (depth == 0 && is_wanted(scanner)) {
            return true;
        }
    }
    return false;
}

// A coefficient's name may hold any marks, so an operator that follows one word and stands alone
// comes first. Otherwise it is the first one outside brackets.
static bool find_operator(const char *text, Scanner *scanner) {
    const char *second = text + words_span(text, BLANKS);
    int depth = 0;
    for (const char *at = text; at < second; at++) {
        depth += (*at == '(') - (*at == ')');
    }
    if (depth == 0 && scanner_start(scanner, second, NULL) && comparison_at(scanner) &&
        g_ascii_isspace(*scanner->end)) {
        return true;
    }
    return find_outside_brackets(text, is_at_comparison, scanner);
}

Claim *claim_read(const char *text) {
    Scanner mark;
    if (!find_operator(text, &mark)) {
        return NULL;
    }
    const char *end = text + strlen(text), *last = mark.end;
    for (const char *at = last; *at && *at != '#'; at += words_span(at, BLANKS)) {
        last = at += strspn(at, BLANKS);
    }
    g_autoptr(Claim) claim = g_new0(Claim, 1);
    claim->comparison = comparison_at(&mark);
    claim->tolerance = scanner_at(&mark, "~") ? USUAL_TOLERANCE : 0;
    if (g_str_has_prefix(last, WITHIN)) {
        end = last;
        if (!number_parse(last + strlen(WITHIN), &claim->tolerance) || claim->tolerance < 0) {
            return NULL;
        }
    }
    claim->left = side_of(text, mark.start);
    claim->right = side_of(mark.end, end);
    return *claim->left.text && *claim->right.text ? g_steal_pointer(&claim) : NULL;
}

// The word is kept, for a text on the other side.
static bool bind_side(Claim *claim, Operand *side, const char *const *names, GError **error) {
    side->is_fact = side->word && g_strv_contains(names, side->word);
    if (side->is_fact) {
        return true;
    }
    // Each side is worked out by itself, so `a < 1 and b < 1` would be `a < (1 and b < 1)`.
    Scanner scanner;
    if (find_outside_brackets(side->text, is_at_logic, &scanner)) {
        return fail(error, "a claim makes one comparison; give each its own `expect`, or put them "
                           "in brackets, as in `expect (a < 1 or b < 1) == 1`");
    }
    const bool is_quoted = side->word && strchr("\"'", *side->text);
    const Expr *expr = expr_parse(claim->pool, is_quoted ? side->word : side->text, error);
    if (!expr) {
        return false;
    }
    side->symbols = expr_symbols(expr);
    const Symbol *symbols = (const Symbol *)(void *)side->symbols->data;
    const size_t count = side->symbols->len;
    side->numbers = g_new(double, count);
    side->inputs = g_new(const double *, count);
    for (size_t k = 0; k < count; k++) {
        side->inputs[k] = &side->numbers[k];
        if (!g_strv_contains(names, symbols[k].name)) {
            return fail_unknown(error, "key", symbols[k].name, names);
        }
    }
    side->program = program_compile(&expr, 1, symbols, count, count);
    side->machine = machine_new(side->program);
    return true;
}

static bool is_equality(const Claim *claim) {
    return claim->comparison->less == claim->comparison->greater;
}

bool claim_bind(Claim *claim, const char *const *names, const Clauses *clauses, GError **error) {
    claim->pool = expr_pool_new();
    if (!clauses_define_lets(clauses, claim->pool, names, error) ||
        !bind_side(claim, &claim->left, names, error)) {
        return false;
    }
    const bool may_be_word = claim->right.word && claim->left.is_fact && is_equality(claim);
    return bind_side(claim, &claim->right, names, may_be_word ? NULL : error) || may_be_word;
}

bool claim_is_about(const Claim *claim, const char *name) {
    Scanner scanner;
    for (scanner_start(&scanner, claim->left.text, NULL); scanner.kind != TOKEN_END;) {
        if (scanner_at(&scanner, name)) {
            return true;
        }
        scanner_next(&scanner);
    }
    return g_strcmp0(claim->left.word, name) == 0;
}

static Fact fact_named(const char *name, FactFinder *find, void *data) {
    Fact fact;
    return find(name, data, &fact) ? fact : (Fact){NAN, NULL};
}

// An expression that uses a null is null, whatever its functions would make of that.
static Fact fact_of(Operand *side, FactFinder *find, void *data) {
    if (!side->machine) {
        return side->is_fact ? fact_named(side->word, find, data) : (Fact){NAN, side->word};
    }
    for (size_t k = 0; k < side->symbols->len; k++) {
        side->numbers[k] =
            fact_named(g_array_index(side->symbols, Symbol, k).name, find, data).number;
        if (isnan(side->numbers[k])) {
            return (Fact){NAN, NULL};
        }
    }
    double result[MOST_LANES];
    machine_run(side->machine, side->inputs, (double *[]){result}, 1);
    return (Fact){result[0], NULL};
}

Fact claim_subject(Claim *claim, FactFinder *find, void *data) {
    return fact_of(&claim->left, find, data);
}

bool claim_holds(Claim *claim, FactFinder *find, void *data) {
    const Comparison *comparison = claim->comparison;
    const Fact found = fact_of(&claim->left, find, data);
    const double wanted = fact_of(&claim->right, find, data).number;
    if (isnan(found.number) || isnan(wanted)) {
        const char *text = found.text ? found.text : isnan(found.number) ? NONE : NULL;
        return is_equality(claim) && claim->right.word &&
               (g_strcmp0(text, claim->right.word) == 0) == comparison->equal;
    }
    const double difference = found.number - wanted;
    if (found.number == wanted ||
        (isfinite(wanted) &&
         fabs(difference) <= claim->tolerance * (wanted == 0 ? 1 : fabs(wanted)))) {
        return comparison->equal;
    }
    return difference < 0 ? comparison->less : comparison->greater;
}

static const char *side_name(const Operand *side) {
    return side->is_fact ? side->word : side->text;
}

const char *claim_key(const Claim *claim) {
    return side_name(&claim->left);
}

char *claim_text(const Claim *claim) {
    return g_strjoin(" ", side_name(&claim->left), claim->comparison->symbol,
                     side_name(&claim->right), NULL);
}

static void add_finding(GString *text, const Operand *side, Fact fact) {
    const NumberText number = number_exact(fact.number);
    g_string_append_printf(text, "%s%s is %s", text->len > 0 ? " and " : "", side_name(side),
                           fact.text            ? fact.text
                           : isnan(fact.number) ? NONE
                                                : number.text);
}

char *claim_findings(Claim *claim, FactFinder *find, void *data) {
    GString *text = g_string_new(NULL);
    const Fact found = fact_of(&claim->left, find, data);
    Operand *right = &claim->right;
    double number = 0;
    add_finding(text, &claim->left, found);
    if (!found.text && (right->is_fact || right->machine) && !number_parse(right->text, &number)) {
        add_finding(text, right, fact_of(right, find, data));
    }
    return g_string_free(text, FALSE);
}
