// The table of operations. Private to src/expr.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_ARGUMENTS = 3, MOST_WHOLE_POWER = 64 };

typedef enum {
    OP_NUMBER,
    OP_VARIABLE,
    OP_COPY,
    OP_SPREAD, // copies a narrow slot to a wide one
    OP_NEGATE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_CHAIN, // a product that is 0 if either factor is, even if the other is infinite
    OP_DIVIDE,
    OP_POWER,
    OP_WHOLE_POWER, // its exponent is a whole number from 3 to MOST_WHOLE_POWER
    OP_SQUARE,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_IF,
    OP_ABS,
    OP_SIGN,
    OP_MIN,
    OP_MAX,
    OP_SQRT,
    OP_EXP,
    OP_EXPM1,
    OP_LOG,
    OP_LOG1P,
    OP_LOG10,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ASIN,
    OP_ACOS,
    OP_ATAN,
    OP_SINH,
    OP_COSH,
    OP_TANH,
    OP_SIGMOID,
    OP_SOFTPLUS,
    OP_LOG_COSH,
    OP_COUNT,
} Op;

typedef struct {
    const char *function; // its name, if it is typed as a function
    size_t arity;
    // In terms of the arguments a, b and c, their derivatives da, db and dc, and the value f.
    // Here `*` is OP_CHAIN.
    const char *derivative;
    const char *c_text; // as float C99, of the arguments A, B and C
    enum {
        SMOOTH,
        BRANCHING, // its slope may jump
        POLED,     // it may be infinite at finite arguments, other than by overflow
    } shape;
} Operation;

extern const Operation operations[OP_COUNT];

bool operation_find(const char *function, Op *op);
