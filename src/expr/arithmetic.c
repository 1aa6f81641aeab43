// Counts the arithmetic of a program.
#include "expr/machine.h"

#include <math.h>

static Arithmetic arithmetic_of_op(Op op) {
    switch (op) {
    case OP_NUMBER:
    case OP_VARIABLE:
    case OP_COPY:
    case OP_SPREAD:
    case OP_NEGATE:
    case OP_ABS:
        return (Arithmetic){0};
    case OP_ADD:
    case OP_SUBTRACT:
        return (Arithmetic){.adds = 1};
    case OP_MULTIPLY:
    case OP_CHAIN:
    case OP_SQUARE:
        return (Arithmetic){.multiplies = 1};
    case OP_WHOLE_POWER:
        return (Arithmetic){.multiplies = 2}; // as for a cube or a fourth power
    case OP_DIVIDE:
        return (Arithmetic){.divides = 1};
    case OP_SQRT:
        return (Arithmetic){.roots = 1};
    case OP_POWER:
    case OP_SOFTPLUS:
    case OP_LOG_COSH:
        return (Arithmetic){.functions = 2};
    default:
        return operations[op].shape == BRANCHING ? (Arithmetic){.adds = 1}
                                                 : (Arithmetic){.functions = 1};
    }
}

static double initial_value(const Program *program, int slot) {
    const size_t first = program->input_count + program->output_count;
    return (size_t)slot < first
               ? NAN
               : g_array_index(program->registers, Register, (size_t)slot - first).initial;
}

Arithmetic program_arithmetic(const Program *program) {
    Arithmetic sum = {0};
    for (guint i = 0; i < program->instructions->len; i++) {
        const Instruction *instruction = &g_array_index(program->instructions, Instruction, i);
        if (instruction->wide) {
            const double shift = initial_value(program, instruction->shift);
            arithmetic_add(&sum, 1, arithmetic_of_op(instruction->op));
            sum.multiplies += fabs(initial_value(program, instruction->scale)) != 1;
            sum.adds += !(shift == 0 && signbit(shift));
        }
    }
    return sum;
}
