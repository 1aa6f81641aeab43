// Builds nodes in their simplest form. No rule here loses accuracy or hides a NaN, so `0*x` and
// `x - x` stay as they are.
#include "expr/machine.h"
#include "expr/node.h"

#include <math.h>

static const Expr *unary(ExprPool *pool, Op op, const Expr *a) {
    return node_apply(pool, op, a, NULL, NULL);
}

static const Expr *binary(ExprPool *pool, Op op, const Expr *a, const Expr *b) {
    return node_apply(pool, op, a, b, NULL);
}

static const Expr *reciprocal(ExprPool *pool, const Expr *a) {
    return binary(pool, OP_DIVIDE, expr_number(pool, 1), a);
}

static bool is_power_of_two(const Expr *node) {
    int exponent = 0;
    return node->op == OP_NUMBER && fabs(frexp(node->value, &exponent)) == 0.5 &&
           ABS(exponent) < 64;
}

// Each simpler_ function gives NULL if it finds nothing simpler.
static const Expr *simpler_product(ExprPool *pool, const Expr *a, const Expr *b) {
    if (b->op == OP_NUMBER) {
        return binary(pool, OP_MULTIPLY, b, a);
    }
    if (a == b) {
        return unary(pool, OP_SQUARE, a);
    }
    if (node_is(a, 1)) {
        return b;
    }
    if (node_is(a, -1)) {
        return unary(pool, OP_NEGATE, b);
    }
    if (a->op == OP_NUMBER && b->op == OP_MULTIPLY && b->arguments[0]->op == OP_NUMBER &&
        (is_power_of_two(a) || is_power_of_two(b->arguments[0]))) {
        const double factor = a->value * b->arguments[0]->value;
        if (isnormal(factor)) {
            return binary(pool, OP_MULTIPLY, expr_number(pool, factor), b->arguments[1]);
        }
    }
    return NULL;
}

// Whether a plain product will do: a number is not 0 here, and a variable is finite.
static bool multiplies_plainly(const Expr *factor, const Expr *other) {
    return (factor->op == OP_NUMBER && !factor->has_poles) ||
           (factor->op == OP_VARIABLE && !other->has_poles);
}

static const Expr *simpler_chain(ExprPool *pool, const Expr *a, const Expr *b) {
    if (node_is(a, 0) || node_is(b, 0)) {
        return expr_number(pool, 0);
    }
    if (a->op == OP_NEGATE || b->op == OP_NEGATE) {
        // Outside, a sign may cancel or join a sum.
        const Expr *product = a->op == OP_NEGATE ? binary(pool, OP_CHAIN, a->arguments[0], b)
                                                 : binary(pool, OP_CHAIN, a, b->arguments[0]);
        return unary(pool, OP_NEGATE, product);
    }
    if (a == b || multiplies_plainly(a, b) || multiplies_plainly(b, a)) {
        return binary(pool, OP_MULTIPLY, a, b);
    }
    return NULL;
}

static const Expr *simpler_power(ExprPool *pool, const Expr *base, const Expr *exponent) {
    if (exponent->op != OP_NUMBER) {
        return NULL;
    }
    const double power = fabs(exponent->value);
    const Expr *raised = NULL;
    if (power == 0.5) {
        raised = unary(pool, OP_SQRT, base);
    } else if (power == 1) {
        raised = base;
    } else if (power == 2) {
        raised = unary(pool, OP_SQUARE, base);
    } else if (power > 2 && power <= MOST_WHOLE_POWER && power == floor(power)) {
        raised = binary(pool, OP_WHOLE_POWER, base, expr_number(pool, power));
    }
    return raised && exponent->value < 0 ? reciprocal(pool, raised) : raised;
}

static const Expr *simpler_sum(ExprPool *pool, Op op, const Expr *a, const Expr *b) {
    if (node_is(b, 0)) {
        return a;
    }
    if (node_is(a, 0)) {
        return op == OP_ADD ? b : unary(pool, OP_NEGATE, b);
    }
    if (b->op == OP_NEGATE) {
        return binary(pool, op == OP_ADD ? OP_SUBTRACT : OP_ADD, a, b->arguments[0]);
    }
    return NULL;
}

// If the node is `number` plus something, that; else NULL.
static const Expr *added_to(ExprPool *pool, const Expr *node, double number) {
    const Expr *a = node->arguments[0], *b = node->arguments[1];
    if (node->op == OP_SUBTRACT && node_is(a, number)) {
        return unary(pool, OP_NEGATE, b);
    }
    return node->op != OP_ADD ? NULL : node_is(a, number) ? b : node_is(b, number) ? a : NULL;
}

// If the node is that operation on something, that; else NULL.
static const Expr *argument_of(const Expr *node, Op op) {
    return node && node->op == op ? node->arguments[0] : NULL;
}

// If the node is half of something, that; else NULL.
static const Expr *half_of(ExprPool *pool, const Expr *node) {
    const Expr *negated = argument_of(node, OP_NEGATE), *product = negated ? negated : node;
    if (!product || product->op != OP_MULTIPLY || !node_is(product->arguments[0], 0.5)) {
        return NULL;
    }
    return negated ? unary(pool, OP_NEGATE, product->arguments[1]) : product->arguments[1];
}

// The x for which the node is sigmoid(x), in any of its usual spellings; else NULL.
static const Expr *logit_of(ExprPool *pool, const Expr *node) {
    const Expr *complement = argument_of(added_to(pool, node, 1), OP_NEGATE);
    if (complement) {
        const Expr *logit = logit_of(pool, complement);
        return logit ? unary(pool, OP_NEGATE, logit) : NULL;
    }
    if (node->op == OP_DIVIDE) {
        const Expr *odds = added_to(pool, node->arguments[1], 1), *x = argument_of(odds, OP_EXP);
        return x && node_is(node->arguments[0], 1) ? unary(pool, OP_NEGATE, x)
               : node->arguments[0] == odds        ? x
                                                   : NULL;
    }
    // (1 + tanh(x))/2 or 1/2 + tanh(x)/2, with either sign.
    const Expr *whole = half_of(pool, node);
    const Expr *swing = whole ? added_to(pool, whole, 1) : half_of(pool, added_to(pool, node, 0.5));
    const Expr *negated = argument_of(swing, OP_NEGATE),
               *x = argument_of(negated ? negated : swing, OP_TANH);
    return x ? binary(pool, OP_MULTIPLY, expr_number(pool, negated ? -2 : 2), x)
             : argument_of(node, OP_SIGMOID);
}

// Written as they are, log(1 + exp(x)) and log(cosh(x)) overflow from x = 710 on, and
// log(1 - sigmoid(x)) from 37 on.
static const Expr *simpler_logarithm(ExprPool *pool, const Expr *a) {
    const Expr *exponent = argument_of(added_to(pool, a, 1), OP_EXP), *logit = logit_of(pool, a);
    if (logit) {
        return unary(pool, OP_NEGATE, unary(pool, OP_SOFTPLUS, unary(pool, OP_NEGATE, logit)));
    }
    if (exponent) {
        return unary(pool, OP_SOFTPLUS, exponent);
    }
    return a->op == OP_COSH ? unary(pool, OP_LOG_COSH, a->arguments[0]) : NULL;
}

static const Expr *simpler(ExprPool *pool, Op op, const Expr *a, const Expr *b, const Expr *c) {
    switch (op) {
    case OP_NEGATE:
        return a->op == OP_NEGATE ? a->arguments[0] : NULL;
    case OP_ADD:
    case OP_SUBTRACT:
        return simpler_sum(pool, op, a, b);
    case OP_MULTIPLY:
        return simpler_product(pool, a, b);
    case OP_CHAIN:
        return simpler_chain(pool, a, b);
    case OP_DIVIDE:
        return is_power_of_two(b) ? binary(pool, OP_MULTIPLY, reciprocal(pool, b), a) : NULL;
    case OP_POWER:
        return simpler_power(pool, a, b);
    case OP_LOG:
        return simpler_logarithm(pool, a);
    case OP_LOG1P:
        return simpler_logarithm(pool, binary(pool, OP_ADD, expr_number(pool, 1), a));
    case OP_IF:
        return a->op != OP_NUMBER || isnan(a->value) ? NULL : a->value != 0 ? b : c;
    default:
        return NULL;
    }
}

const Expr *node_apply(ExprPool *pool, Op op, const Expr *a, const Expr *b, const Expr *c) {
    const Expr wanted = {.op = op, .arguments = {a, b, c}};
    double values[MOST_ARGUMENTS] = {0};
    bool constant = true;
    for (size_t i = 0; i < operations[op].arity; i++) {
        constant &= expr_is_number(wanted.arguments[i], &values[i]);
    }
    if (constant) {
        return expr_number(pool, machine_apply(op, values));
    }
    const Expr *better = simpler(pool, op, a, b, c);
    return better ? better : node_intern(pool, &wanted);
}

const Expr *expr_add(ExprPool *pool, const Expr *a, const Expr *b) {
    return binary(pool, OP_ADD, a, b);
}

const Expr *expr_multiply(ExprPool *pool, const Expr *a, const Expr *b) {
    return binary(pool, OP_MULTIPLY, a, b);
}

const Expr *expr_power(ExprPool *pool, const Expr *base, double exponent) {
    return binary(pool, OP_POWER, base, expr_number(pool, exponent));
}

const Expr *expr_equals(ExprPool *pool, const Expr *a, const Expr *b) {
    return binary(pool, OP_EQUAL, a, b);
}
