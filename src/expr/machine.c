#include "expr/machine.h"

#include <stdlib.h>

struct Machine {
    const Program *program;
    const MachineKernel *kernel;
    double *storage;
    double *slots[];
};

static void fill(double *slot, double value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        slot[i] = value;
    }
}

static size_t register_size(const Register *reg) {
    return reg->wide ? PROGRAM_BLOCK : MOST_LANES;
}

Machine *machine_new(const Program *program) {
    const GArray *registers = program->registers;
    const size_t first = program->input_count + program->output_count;
    size_t size = program->uniform_count * MOST_LANES;
    for (size_t i = 0; i < registers->len; i++) {
        size += register_size(&g_array_index(registers, Register, i));
    }
    Machine *machine = g_malloc0(sizeof *machine + (first + registers->len + 1) * sizeof(double *));
    machine->program = program;
    machine->kernel = ISA_PICK(machine_kernel);
    machine->storage = doubles_new(size);

    double *next = machine->storage;
    for (size_t i = 0; i < program->uniform_count; i++, next += MOST_LANES) {
        machine->slots[i] = next;
    }
    for (size_t i = 0; i < registers->len; i++) {
        const Register *reg = &g_array_index(registers, Register, i);
        machine->slots[first + i] = next;
        fill(next, reg->initial, register_size(reg));
        next += register_size(reg);
    }
    return machine;
}

void machine_free(Machine *machine) {
    if (machine) {
        free(machine->storage);
        g_free(machine);
    }
}

void machine_run(Machine *machine, const double *const *inputs, double *const *outputs,
                 size_t count) {
    machine->kernel->run(machine->program, machine->slots, inputs, outputs, count);
}

void machine_apply_each(Op op, const double *const arguments[MOST_ARGUMENTS], size_t count,
                        double *results) {
    ISA_PICK(machine_kernel)->apply(op, arguments, count, results);
}

double machine_apply(Op op, const double arguments[MOST_ARGUMENTS]) {
    double result = 0;
    machine_apply_each(op, (const double *[]){arguments, arguments + 1, arguments + 2}, 1, &result);
    return result;
}
