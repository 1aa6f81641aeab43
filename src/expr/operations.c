#include "expr/operations.h"

#include "expr/expr.h"

const Operation operations[OP_COUNT] = {
    [OP_NEGATE] = {NULL, 1, "-da", "-A", SMOOTH},
    [OP_ADD] = {NULL, 2, "da + db", "A + B", SMOOTH},
    [OP_SUBTRACT] = {NULL, 2, "da - db", "A - B", SMOOTH},
    [OP_MULTIPLY] = {NULL, 2, "da*b + a*db", "A * B", SMOOTH},
    [OP_CHAIN] = {NULL, 2, "da*b + a*db", "chain_product(A, B)", SMOOTH},
    [OP_DIVIDE] = {NULL, 2, "(1/b)*da - (1/b)*f*db", "A / B", POLED},
    [OP_POWER] = {NULL, 2, "b*a^(b - 1)*da + f*log(a)*db", "powf(A, B)", POLED},
    [OP_WHOLE_POWER] = {NULL, 2, "b*a^(b - 1)*da", "whole_power(A, B)", SMOOTH},
    [OP_SQUARE] = {NULL, 1, "2*(a*da)", "A * A", SMOOTH},
    [OP_LESS] = {NULL, 2, "0", "A < B ? 1.0f : 0.0f", BRANCHING},
    [OP_AT_MOST] = {NULL, 2, "0", "A <= B ? 1.0f : 0.0f", BRANCHING},
    [OP_GREATER] = {NULL, 2, "0", "A > B ? 1.0f : 0.0f", BRANCHING},
    [OP_AT_LEAST] = {NULL, 2, "0", "A >= B ? 1.0f : 0.0f", BRANCHING},
    [OP_EQUAL] = {NULL, 2, "0", "A == B ? 1.0f : 0.0f", BRANCHING},
    [OP_UNEQUAL] = {NULL, 2, "0", "A != B ? 1.0f : 0.0f", BRANCHING},
    [OP_IF] = {"if", 3, "if(a, db, dc)", "A != 0.0f ? B : C", BRANCHING},
    [OP_ABS] = {"abs", 1, "sign(a)*da", "fabsf(A)", BRANCHING},
    [OP_SIGN] = {"sign", 1, "0", "A > 0.0f ? 1.0f : A < 0.0f ? -1.0f : A", BRANCHING},
    [OP_MIN] = {"min", 2, "if(a <= b, da, db)", "fminf(A, B)", BRANCHING},
    [OP_MAX] = {"max", 2, "if(a >= b, da, db)", "fmaxf(A, B)", BRANCHING},
    [OP_SQRT] = {"sqrt", 1, "0.5/f*da", "sqrtf(A)", SMOOTH},
    [OP_EXP] = {"exp", 1, "f*da", "expf(A)", SMOOTH},
    [OP_EXPM1] = {"expm1", 1, "exp(a)*da", "expm1f(A)", SMOOTH},
    [OP_LOG] = {"log", 1, "1/a*da", "logf(A)", POLED},
    [OP_LOG1P] = {"log1p", 1, "1/(1 + a)*da", "log1pf(A)", POLED},
    [OP_LOG10] = {"log10", 1, "1/log(10)/a*da", "log10f(A)", POLED},
    [OP_SIN] = {"sin", 1, "cos(a)*da", "sinf(A)", SMOOTH},
    [OP_COS] = {"cos", 1, "-sin(a)*da", "cosf(A)", SMOOTH},
    [OP_TAN] = {"tan", 1, "(1 + f^2)*da", "tanf(A)", SMOOTH},
    [OP_ASIN] = {"asin", 1, "1/sqrt((1 - a)*(1 + a))*da", "asinf(A)", SMOOTH},
    [OP_ACOS] = {"acos", 1, "-1/sqrt((1 - a)*(1 + a))*da", "acosf(A)", SMOOTH},
    [OP_ATAN] = {"atan", 1, "1/(1 + a^2)*da", "atanf(A)", SMOOTH},
    [OP_SINH] = {"sinh", 1, "cosh(a)*da", "sinhf(A)", SMOOTH},
    [OP_COSH] = {"cosh", 1, "sinh(a)*da", "coshf(A)", SMOOTH},
    [OP_TANH] = {"tanh", 1, "(1 - f^2)*da", "tanhf(A)", SMOOTH},
    [OP_SIGMOID] = {"sigmoid", 1, "f*(1 - f)*da", "1.0f / (1.0f + expf(-A))", SMOOTH},
    [OP_LOG_COSH] = {NULL, 1, "tanh(a)*da", "fabsf(A) + log1pf(expm1f(-2.0f * fabsf(A)) / 2.0f)",
                     SMOOTH},
    [OP_SOFTPLUS] = {"softplus", 1, "sigmoid(a)*da", "fmaxf(A, 0.0f) + log1pf(expf(-fabsf(A)))",
                     SMOOTH},
};

bool operation_find(const char *function, Op *op) {
    for (*op = 0; *op < OP_COUNT; ++*op) {
        if (g_strcmp0(operations[*op].function, function) == 0) {
            return true;
        }
    }
    return false;
}

const char **expr_function_names(void) {
    const char **names = g_new0(const char *, OP_COUNT + 1);
    size_t count = 0;
    for (Op op = 0; op < OP_COUNT; op++) {
        if (operations[op].function) {
            names[count++] = operations[op].function;
        }
    }
    return names;
}
