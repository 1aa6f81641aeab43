#include "expr/machine.h"

#include <stdlib.h>

struct Machine {
    const Program *program;
    const MachineKernel *kernel;
    double *storage;
    double *slots[];
};

static void fill_narrow(double *slot, double value) {
    for (size_t lane = 0; lane < MOST_LANES; lane++) {
        slot[lane] = value;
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
        fill_narrow(next, reg->initial);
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
    const Program *program = machine->program;
    for (size_t i = 0; i < program->uniform_count; i++) {
        fill_narrow(machine->slots[i], *inputs[i]);
    }
    for (size_t i = program->uniform_count; i < program->input_count; i++) {
        machine->slots[i] = (double *)inputs[i];
    }
    for (size_t i = 0; i < program->output_count; i++) {
        machine->slots[program->input_count + i] = outputs[i];
    }
    machine->kernel->execute((const void *)program->instructions->data,
                             program->instructions->len, machine->slots, count);
}

double machine_apply(Op op, const double arguments[MOST_ARGUMENTS]) {
    double storage[MOST_ARGUMENTS + 1][MOST_LANES];
    double *const slots[] = {storage[0], storage[1], storage[2], storage[3]};
    for (size_t i = 0; i < MOST_ARGUMENTS; i++) {
        fill_narrow(slots[i], arguments[i]);
    }
    const Instruction instruction = {.op = op, .result = MOST_ARGUMENTS, .arguments = {0, 1, 2}};
    ISA_PICK(machine_kernel)->execute(&instruction, 1, slots, 1);
    return slots[MOST_ARGUMENTS][0];
}
