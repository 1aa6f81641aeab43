// Runs instructions, each over a whole block. A NaN argument gives a NaN result, also in
// comparisons, min and max, so that a value outside a function's domain cannot pass unseen.
#include "base/lanes.h"
#include "expr/machine.h"

#ifdef __AVX512F__
// GCC would move each comparison out of its mask register and back.
#define WHERE(a, predicate, c_operator, b, yes, no)                                                \
    _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, predicate), no, yes)
#else
#define WHERE(a, predicate, c_operator, b, yes, no) real_select((a)c_operator(b), yes, no)
#endif

#define ZERO real_of(0)
#define ONE real_of(1)

static inline real unless_nan(real x, real result) {
    return WHERE(x, _CMP_EQ_OQ, ==, x, result, x);
}

static inline real unless_zero(real x, real result, real otherwise) {
    return WHERE(x, _CMP_EQ_OQ, ==, ZERO, otherwise, result);
}

#define COMPARE(predicate, c_operator)                                                             \
    unless_nan(a, unless_nan(b, WHERE(a, predicate, c_operator, b, ONE, ZERO)))

static inline real sign(real x) {
    return WHERE(x, _CMP_GT_OQ, >, ZERO, ONE, WHERE(x, _CMP_LT_OQ, <, ZERO, -ONE, x));
}

static inline real sigmoid(real x) {
    const real small = real_exp(-real_abs(x));
    return WHERE(x, _CMP_GE_OQ, >=, ZERO, ONE, small) / (1 + small);
}

static inline real softplus(real x) {
    return real_max(ZERO, x) + real_log1p(real_exp(-real_abs(x)));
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
    real high = x, low = ZERO;
    for (int bit = 30 - __builtin_clz(power); bit >= 0; bit--) {
        const real square = high * high;
        low = 2 * high * low + product_error(high, high, square);
        high = square;
        if (power >> bit & 1) {
            high = square * x;
            low = low * x + product_error(square, x, high);
        }
    }
    return WHERE(real_abs(high), _CMP_LT_OQ, <, real_of(HUGE_VAL), high + low, high);
}

#define ARGUMENT(index) ((const real *)slots[instruction->arguments[index]])

// The compiler drops the arguments that `value` does not use.
#define EACH(op, value)                                                                            \
    case op: {                                                                                     \
        const real *as = ARGUMENT(0), *bs = ARGUMENT(1), *cs = ARGUMENT(2);                        \
        const size_t a_stride = instruction->strides[0], b_stride = instruction->strides[1],       \
                     c_stride = instruction->strides[2];                                           \
        for (; out < end; out++, as += a_stride, bs += b_stride, cs += c_stride) {                 \
            *out = (value);                                                                        \
        }                                                                                          \
        break;                                                                                     \
    }
#define a (*as)
#define b (*bs)
#define c (*cs)

static inline void perform(const Instruction *instruction, double *const *slots, size_t vectors) {
    real *out = (real *)slots[instruction->result];
    const real *const end = out + (instruction->wide ? vectors : 1);
    switch (instruction->op) {
        EACH(OP_COPY, a)
        EACH(OP_NEGATE, -a)
        EACH(OP_ADD, a + b)
        EACH(OP_SUBTRACT, a - b)
        EACH(OP_MULTIPLY, a * b)
        EACH(OP_CHAIN, unless_zero(a, unless_zero(b, a * b, ZERO), ZERO))
        EACH(OP_DIVIDE, a / b)
        EACH(OP_POWER, real_pow(a, b))
        EACH(OP_WHOLE_POWER, whole_power(a, (unsigned)b[0]))
        EACH(OP_SQUARE, a * a)
        EACH(OP_LESS, COMPARE(_CMP_LT_OQ, <))
        EACH(OP_AT_MOST, COMPARE(_CMP_LE_OQ, <=))
        EACH(OP_GREATER, COMPARE(_CMP_GT_OQ, >))
        EACH(OP_AT_LEAST, COMPARE(_CMP_GE_OQ, >=))
        EACH(OP_EQUAL, COMPARE(_CMP_EQ_OQ, ==))
        EACH(OP_UNEQUAL, COMPARE(_CMP_NEQ_UQ, !=))
        EACH(OP_IF, unless_nan(a, unless_zero(a, b, c)))
        EACH(OP_ABS, real_abs(a))
        EACH(OP_SIGN, sign(a))
        EACH(OP_MIN, unless_nan(a, real_min(a, b)))
        EACH(OP_MAX, unless_nan(a, real_max(a, b)))
        EACH(OP_SQRT, real_sqrt(a))
        EACH(OP_EXP, real_exp(a))
        EACH(OP_EXPM1, LANES_MATH(expm1, u10)(a))
        EACH(OP_LOG, LANES_MATH(log, u10)(a))
        EACH(OP_LOG1P, real_log1p(a))
        EACH(OP_LOG10, LANES_MATH(log10, u10)(a))
        EACH(OP_SIN, LANES_MATH(sin, u10)(a))
        EACH(OP_COS, real_cos(a))
        EACH(OP_TAN, LANES_MATH(tan, u10)(a))
        EACH(OP_ASIN, LANES_MATH(asin, u10)(a))
        EACH(OP_ACOS, LANES_MATH(acos, u10)(a))
        EACH(OP_ATAN, LANES_MATH(atan, u10)(a))
        EACH(OP_SINH, LANES_MATH(sinh, u10)(a))
        EACH(OP_COSH, LANES_MATH(cosh, u10)(a))
        EACH(OP_TANH, LANES_MATH(tanh, u10)(a))
        EACH(OP_SIGMOID, sigmoid(a))
        EACH(OP_SOFTPLUS, softplus(a))
    case OP_NUMBER:
    case OP_VARIABLE:
    case OP_COUNT:
        break;
    }
}

static void execute(const Instruction *instruction, size_t instruction_count, double *const *slots,
                    size_t count) {
    const size_t vectors = (count + LANES - 1) / LANES;
    for (size_t i = 0; i < instruction_count; i++) {
        perform(&instruction[i], slots, vectors);
    }
}

const MachineKernel ISA_NAME(machine_kernel) = {execute};
