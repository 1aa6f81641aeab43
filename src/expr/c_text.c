#include "expr/c_text.h"

#include "expr/node.h"

#include <float.h>
#include <math.h>
#include <string.h>

// A longer part gets a name, which keeps lines readable.
enum { LONGEST_PART = 50 };

typedef enum { BINDS_LOOSELY, BINDS_AS_SUM, BINDS_AS_PRODUCT, BINDS_TIGHTLY } Precedence;

typedef struct {
    char *text;
    Precedence binding;
    size_t uses;
} Fragment;

NumberText c_float(double value) {
    NumberText number = {{0}};
    if (!(fabs(value) <= FLT_MAX)) {
        g_strlcpy(number.text,
                  isnan(value) ? "NAN"
                  : value > 0  ? "INFINITY"
                               : "-INFINITY",
                  sizeof number.text);
        return number;
    }
    const float nearest = (float)value;
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        number = number_brief(nearest, digits);
        if ((float)g_ascii_strtod(number.text, NULL) == nearest) {
            break;
        }
    }
    g_strlcat(number.text, strpbrk(number.text, ".e") ? "f" : ".0f", sizeof number.text);
    return number;
}

static Precedence binding_of(Op op) {
    if (op == OP_ADD || op == OP_SUBTRACT) {
        return BINDS_AS_SUM;
    }
    if (op == OP_MULTIPLY || op == OP_DIVIDE || op == OP_SQUARE || op == OP_NEGATE) {
        return BINDS_AS_PRODUCT;
    }
    const char *text = operations[op].c_text;
    const bool is_call = g_ascii_islower(text[0]) && strchr(text, ')')[1] == '\0';
    return is_call ? BINDS_TIGHTLY : BINDS_LOOSELY;
}

// For the argument that stands at `at` in the operation's C text.
static bool needs_brackets(Op op, const char *at, const Fragment *argument) {
    const Precedence outer = binding_of(op);
    const bool first = at == operations[op].c_text;
    if (!first && at[-1] == '-') {
        return argument->binding != BINDS_TIGHTLY;
    }
    if (outer == BINDS_TIGHTLY || argument->binding == BINDS_TIGHTLY) {
        return false;
    }
    if (outer == BINDS_LOOSELY) {
        return argument->binding == BINDS_LOOSELY;
    }
    return first ? argument->binding < outer : argument->binding <= outer;
}

static bool is_placeholder(char letter) {
    return letter >= 'A' && letter < 'A' + MOST_ARGUMENTS;
}

static char *operation_text(const Visit *visit, const Fragment *parts) {
    const Op op = visit->node->op;
    GString *text = g_string_new(NULL);
    for (const char *at = operations[op].c_text; *at; at++) {
        if (!is_placeholder(*at)) {
            g_string_append_c(text, *at);
            continue;
        }
        const Fragment *argument = &parts[visit->arguments[*at - 'A']];
        const bool brackets = needs_brackets(op, at, argument);
        g_string_append_printf(text, "%s%s%s", brackets ? "(" : "", argument->text,
                               brackets ? ")" : "");
    }
    return g_string_free(text, FALSE);
}

static void count_uses(const GArray *walk, Fragment *parts) {
    for (size_t place = 0; place < walk->len; place++) {
        const Visit *visit = &g_array_index(walk, Visit, place);
        for (const char *at = operations[visit->node->op].c_text; at && *at; at++) {
            if (is_placeholder(*at)) {
                parts[visit->arguments[*at - 'A']].uses++;
            }
        }
    }
}

char *expr_c_statements(const Expr *const *exprs, const char *const *targets, size_t count,
                        ExprNamer *namer, void *data) {
    g_autofree size_t *roots = g_new0(size_t, count);
    g_autoptr(GArray) walk = node_walk(exprs, count, roots);
    g_autofree Fragment *parts = g_new0(Fragment, walk->len);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    GString *code = g_string_new(NULL);
    count_uses(walk, parts);
    for (size_t i = 0; i < count; i++) {
        parts[roots[i]].uses++;
    }
    for (size_t place = 0, named = 0; place < walk->len; place++) {
        const Visit *visit = &g_array_index(walk, Visit, place);
        const Expr *node = visit->node;
        Fragment *part = &parts[place];
        part->binding = BINDS_TIGHTLY;
        if (node->op == OP_NUMBER) {
            part->text = g_strdup(c_float(node->value).text);
            part->binding = part->text[0] == '-' ? BINDS_AS_PRODUCT : BINDS_TIGHTLY;
        } else if (node->op == OP_VARIABLE) {
            part->text = namer(node->symbol, data);
        } else {
            part->text = operation_text(visit, parts);
            if (part->uses > 1 || strlen(part->text) > LONGEST_PART) {
                g_string_append_printf(code, "    const float t%zu = %s;\n", ++named, part->text);
                g_free(part->text);
                part->text = g_strdup_printf("t%zu", named);
            } else {
                part->binding = binding_of(node->op);
            }
        }
        g_ptr_array_add(texts, part->text);
    }
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(code, "    %s = %s;\n", targets[i], parts[roots[i]].text);
    }
    return g_string_free(code, FALSE);
}
