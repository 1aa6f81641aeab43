// The compiled form of expressions. Private to src/expr.
#pragma once

#include "base/isa.h"
#include "expr/operations.h"
#include "expr/program.h"

// Values live in slots. A wide slot holds a block of values. A narrow one holds one vector with the
// same value in each lane, and is for what does not change within a block.
//
// An instruction stores op(arguments) * scale + shift, since a pass over a block costs more than
// the arithmetic in it. `scale` and `shift` are narrow, and the other slots are all wide or all
// narrow.
typedef struct {
    Op op;
    bool wide;
    int result, arguments[MOST_ARGUMENTS], scale, shift;
} Instruction;

typedef struct {
    bool wide;
    double initial;
} Register;

// The slots are the inputs, then the outputs, then the registers.
struct Program {
    size_t input_count, uniform_count, output_count;
    GArray *registers;    // Register
    GArray *instructions; // Instruction
};

typedef struct {
    void (*run)(const Program *program, double **slots, const double *const *inputs,
                double *const *outputs, size_t count);
    void (*apply)(Op op, const double *const *arguments, size_t count, double *results);
} MachineKernel;

ISA_DECLARE(MachineKernel, machine_kernel);

// One operation on plain numbers, with the result that a program would give.
double machine_apply(Op op, const double arguments[MOST_ARGUMENTS]);
// The same on up to MOST_LANES numbers for each argument.
void machine_apply_each(Op op, const double *const arguments[MOST_ARGUMENTS], size_t count,
                        double *results);
