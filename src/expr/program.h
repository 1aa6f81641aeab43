// Expressions compiled for evaluation over blocks of rows or trials.
#pragma once

#include "base/arithmetic.h"
#include "expr/expr.h"

enum { PROGRAM_BLOCK = 128 };

// Immutable, and independent of the pool, so threads may share it.
typedef struct Program Program;

// `inputs` must hold every variable of `outputs`. The first `uniform_count` of them have one value
// for a whole block, as a model's parameters do.
Program *program_compile(const Expr *const *outputs, size_t output_count, const Symbol *inputs,
                         size_t input_count, size_t uniform_count);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// For each point. What depends only on the uniform inputs is left out.
Arithmetic program_arithmetic(const Program *program);

// One thread's registers for one program.
typedef struct Machine Machine;
Machine *machine_new(const Program *program);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

// Evaluates `count` <= PROGRAM_BLOCK points and allocates nothing. A uniform input points at one
// double. Every other input, and every output, has room for `count` rounded up to MOST_LANES.
// No output may overlap an input or another output.
void machine_run(Machine *machine, const double *const *inputs, double *const *outputs,
                 size_t count);
