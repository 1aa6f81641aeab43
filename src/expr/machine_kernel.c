// Runs instructions, each over a whole block. A NaN argument gives a NaN result, also in
// comparisons, min and max, so that a value outside a function's domain cannot pass unseen.
#include "base/lanes.h"
#include "expr/machine.h"

static inline real only_where(mask condition, real x) {
    return (real)(condition & (mask)x);
}

// A lane of all ones is a NaN.
static inline real nan_where(mask condition, real x) {
    return (real)(condition | (mask)x);
}

static inline mask is_nan(real x) {
    return x != x; // NOLINT(misc-redundant-expression)
}

static inline real truth(mask holds, real a, real b) {
    return nan_where(is_nan(a) | is_nan(b), only_where(holds, real_of(1)));
}

static inline real sign(real x) {
    const real unit = (real)(((mask)x & INT64_MIN) | (mask)real_of(1));
    return nan_where(is_nan(x), only_where(x != 0, unit));
}

static inline real sigmoid(real x) {
    const real small = real_exp(-real_abs(x));
    return real_select(x >= 0, real_of(1), small) / (1 + small);
}

static inline real softplus(real x) {
    return real_max(real_of(0), x) + real_log1p(real_exp(-real_abs(x)));
}

// cosh(x) is 1 + m^2 / (2m + 2) with m = e^|x| - 1. Past 20, its logarithm rises as |x| does.
static inline real log_cosh(real x) {
    const real near = real_min(real_of(20), real_abs(x)), m = LANES_MATH(expm1, u10)(near);
    return real_log1p(m * m / (2 * m + 2)) + (real_abs(x) - near);
}

// What rounding took from product = a * b.
static inline real product_error(real a, real b, real product) {
#ifdef __FMA__
    return LANES_INTRINSIC(fmsub)(a, b, product);
#else
    const int64_t upper_half = -(INT64_C(1) << 27);
    const real a_high = (real)((mask)a & upper_half), a_low = a - a_high;
    const real b_high = (real)((mask)b & upper_half), b_low = b - b_high;
    return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
#endif
}

// Carries each product's rounding error along, as a polynomial fit of high degree magnifies it.
static inline real whole_power(real x, unsigned power) {
    real high = x, low = real_of(0);
    for (int bit = 30 - __builtin_clz(power); bit >= 0; bit--) {
        const real square = high * high;
        low = 2 * high * low + product_error(high, high, square);
        high = square;
        if (power >> bit & 1) {
            high = square * x;
            low = low * x + product_error(square, x, high);
        }
    }
    return real_select(real_abs(high) < HUGE_VAL, high + low, high);
}

#define A as[i]
#define B bs[i]
#define C cs[i]

#define COSTLY(op, value)                                                                          \
    case op:                                                                                       \
        for (size_t i = 0; i < vectors; i++) {                                                     \
            out[i] = (value)*scale + shift;                                                        \
        }                                                                                          \
        break;

// Unrolled over the padding that every slot has.
#define CHEAP(op, value)                                                                           \
    case op:                                                                                       \
        for (size_t first = 0; first < vectors; first += MOST_LANES / LANES) {                     \
            UNROLLED                                                                               \
            for (size_t k = 0; k < MOST_LANES / LANES; k++) {                                      \
                const size_t i = first + k;                                                        \
                out[i] = (value)*scale + shift;                                                    \
            }                                                                                      \
        }                                                                                          \
        break;

KERNEL void perform(const Instruction *instruction, double *const *slots, size_t vectors) {
    const real *as = (const real *)slots[instruction->arguments[0]];
    const real *bs = (const real *)slots[instruction->arguments[1]];
    const real *cs = (const real *)slots[instruction->arguments[2]];
    const real scale = *(const real *)slots[instruction->scale];
    const real shift = *(const real *)slots[instruction->shift];
    real *out = (real *)slots[instruction->result];
    switch (instruction->op) {
        CHEAP(OP_COPY, A)
        CHEAP(OP_SPREAD, as[0])
        CHEAP(OP_NEGATE, -A)
        CHEAP(OP_ADD, A + B)
        CHEAP(OP_SUBTRACT, A - B)
        CHEAP(OP_MULTIPLY, A * B)
        CHEAP(OP_CHAIN, only_where((A != 0) & (B != 0), A * B))
        CHEAP(OP_SQUARE, A * A)
        CHEAP(OP_LESS, truth(A < B, A, B))
        CHEAP(OP_AT_MOST, truth(A <= B, A, B))
        CHEAP(OP_GREATER, truth(A > B, A, B))
        CHEAP(OP_AT_LEAST, truth(A >= B, A, B))
        CHEAP(OP_EQUAL, truth(A == B, A, B))
        CHEAP(OP_UNEQUAL, truth(A != B, A, B))
        CHEAP(OP_IF, nan_where(is_nan(A), real_select(A == 0, C, B)))
        CHEAP(OP_ABS, real_abs(A))
        CHEAP(OP_SIGN, sign(A))
        CHEAP(OP_MIN, nan_where(is_nan(A), real_min(A, B)))
        CHEAP(OP_MAX, nan_where(is_nan(A), real_max(A, B)))
        COSTLY(OP_DIVIDE, A / B)
        COSTLY(OP_POWER, real_pow(A, B))
        COSTLY(OP_WHOLE_POWER, whole_power(A, (unsigned)B[0]))
        COSTLY(OP_SQRT, real_sqrt(A))
        COSTLY(OP_EXP, real_exp(A))
        COSTLY(OP_EXPM1, LANES_MATH(expm1, u10)(A))
        COSTLY(OP_LOG, LANES_MATH(log, u10)(A))
        COSTLY(OP_LOG1P, LANES_MATH(log1p, u10)(A))
        COSTLY(OP_LOG10, LANES_MATH(log10, u10)(A))
        COSTLY(OP_SIN, LANES_MATH(sin, u10)(A))
        COSTLY(OP_COS, real_cos(A))
        COSTLY(OP_TAN, LANES_MATH(tan, u10)(A))
        COSTLY(OP_ASIN, LANES_MATH(asin, u10)(A))
        COSTLY(OP_ACOS, LANES_MATH(acos, u10)(A))
        COSTLY(OP_ATAN, LANES_MATH(atan, u10)(A))
        COSTLY(OP_SINH, LANES_MATH(sinh, u10)(A))
        COSTLY(OP_COSH, LANES_MATH(cosh, u10)(A))
        COSTLY(OP_TANH, LANES_MATH(tanh, u35)(A))
        COSTLY(OP_SIGMOID, sigmoid(A))
        COSTLY(OP_SOFTPLUS, softplus(A))
        COSTLY(OP_LOG_COSH, log_cosh(A))
    case OP_NUMBER:
    case OP_VARIABLE:
    case OP_COUNT:
        break;
    }
}

static void execute(const Instruction *instructions, size_t instruction_count, double *const *slots,
                    size_t count) {
    const size_t vectors = vectors_for(count);
    for (size_t i = 0; i < instruction_count; i++) {
        perform(&instructions[i], slots, instructions[i].wide ? vectors : 1);
    }
}

static void run(const Program *program, double **slots, const double *const *inputs,
                double *const *outputs, size_t count) {
    for (size_t i = 0; i < program->uniform_count; i++) {
        *(real *)slots[i] = real_of(*inputs[i]);
    }
    for (size_t i = program->uniform_count; i < program->input_count; i++) {
        slots[i] = (double *)inputs[i];
    }
    for (size_t i = 0; i < program->output_count; i++) {
        slots[program->input_count + i] = outputs[i];
    }
    execute((const void *)program->instructions->data, program->instructions->len, slots, count);
}

static void apply(Op op, const double *const *arguments, size_t count, double *results) {
    enum { SCALE = MOST_ARGUMENTS, SHIFT, SLOTS };
    double storage[SLOTS][MOST_LANES], *slots[SLOTS];
    for (size_t i = 0; i < SLOTS; i++) {
        slots[i] = storage[i];
        for (size_t lane = 0; lane < MOST_LANES; lane++) {
            storage[i][lane] = i == SCALE   ? 1
                               : i == SHIFT ? -0.0
                                            : arguments[i][MIN(lane, count - 1)];
        }
    }
    execute(&(Instruction){op, true, 0, {0, 1, 2}, SCALE, SHIFT}, 1, slots, count);
    for (size_t lane = 0; lane < count; lane++) {
        results[lane] = storage[0][lane];
    }
}

const MachineKernel ISA_NAME(machine_kernel) = {run, apply};
