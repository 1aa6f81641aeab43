// The compiled form of expressions. Private to src/expr.
#pragma once

#include "base/isa.h"
#include "expr/operations.h"
#include "expr/program.h"

#include <stdint.h>

// Values live in slots. A wide slot holds a block of values; a narrow one holds one vector with
// the same value in each lane, which serves for the whole block.
typedef struct {
    Op op;
    uint32_t result, arguments[MOST_ARGUMENTS]; // slots
    uint8_t strides[MOST_ARGUMENTS];            // 1 for a wide argument, 0 for a narrow one
    bool wide;
} Instruction;

typedef struct {
    bool wide;
    double initial; // of a narrow one
} Register;

// The slots are the inputs, then the outputs, then the registers.
struct Program {
    size_t input_count, uniform_count, output_count;
    GArray *registers;    // Register
    GArray *instructions; // Instruction
};

typedef struct {
    void (*execute)(const Instruction *instruction, size_t instruction_count, double *const *slots,
                    size_t count);
} MachineKernel;

ISA_DECLARE(MachineKernel, machine_kernel);

// One operation on plain numbers, with the result that a program would give.
double machine_apply(Op op, const double arguments[MOST_ARGUMENTS]);
