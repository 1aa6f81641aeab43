// Turns a walk of the graph into instructions, and gives each value a slot.
#include "expr/machine.h"
#include "expr/node.h"

typedef struct {
    uint32_t slot;
    bool wide, is_output, placed;
    size_t last_use; // a place in the walk
} Value;

typedef struct {
    Program *program;
    Value *values;      // by place in the walk
    GArray *spare_wide; // uint32_t: slots whose values are no longer needed
} Compiler;

static size_t first_register(const Program *program) {
    return program->input_count + program->output_count;
}

static uint32_t take_register(Compiler *compiler, bool wide, double initial) {
    GArray *spare = compiler->spare_wide;
    if (wide && spare->len > 0) {
        const uint32_t slot = g_array_index(spare, uint32_t, spare->len - 1);
        g_array_set_size(spare, spare->len - 1);
        return slot;
    }
    Program *program = compiler->program;
    const Register added = {wide, initial};
    g_array_append_val(program->registers, added);
    return (uint32_t)(first_register(program) + program->registers->len - 1);
}

static void place_input(const Program *program, const Symbol *inputs, Symbol symbol, Value *value) {
    for (size_t i = 0; i < program->input_count; i++) {
        if (symbol_equal(inputs[i], symbol)) {
            value->slot = (uint32_t)i;
            value->wide = i >= program->uniform_count;
            return;
        }
    }
    g_error("'%s' is not among a program's inputs", symbol.name);
}

// A result may take the slot of one of its own arguments, as every operation works lane by lane.
static void emit(Compiler *compiler, const Visit *visit, size_t place) {
    Instruction instruction = {.op = visit->node->op};
    for (size_t i = 0; i < operations[instruction.op].arity; i++) {
        Value *argument = &compiler->values[visit->arguments[i]];
        instruction.arguments[i] = argument->slot;
        instruction.strides[i] = argument->wide;
        instruction.wide |= argument->wide;
        if (argument->wide && argument->last_use == place &&
            argument->slot >= first_register(compiler->program)) {
            g_array_append_val(compiler->spare_wide, argument->slot);
            argument->last_use = 0;
        }
    }
    Value *result = &compiler->values[place];
    result->wide = instruction.wide;
    result->placed = result->is_output && result->wide;
    if (!result->placed) {
        result->slot = take_register(compiler, result->wide, 0);
    }
    instruction.result = result->slot;
    g_array_append_val(compiler->program->instructions, instruction);
}

static void copy_out(Program *program, const Value *value, uint32_t output_slot) {
    if (!value->placed || value->slot != output_slot) {
        const Instruction copy = {OP_COPY, output_slot, {value->slot}, {value->wide}, true};
        g_array_append_val(program->instructions, copy);
    }
}

static void find_last_uses(const GArray *walk, Value *values) {
    for (size_t place = 0; place < walk->len; place++) {
        const Visit *visit = &g_array_index(walk, Visit, place);
        for (size_t i = 0; i < operations[visit->node->op].arity; i++) {
            values[visit->arguments[i]].last_use = place;
        }
    }
}

Program *program_compile(const Expr *const *outputs, size_t output_count, const Symbol *inputs,
                         size_t input_count, size_t uniform_count) {
    Program *program = g_new(Program, 1);
    *program = (Program){input_count, uniform_count, output_count,
                         g_array_new(FALSE, FALSE, sizeof(Register)),
                         g_array_new(FALSE, FALSE, sizeof(Instruction))};
    g_autofree size_t *output_places = g_new0(size_t, output_count);
    g_autoptr(GArray) walk = node_walk(outputs, output_count, output_places);
    g_autofree Value *values = g_new0(Value, walk->len);
    g_autoptr(GArray) spare_wide = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Compiler compiler = {program, values, spare_wide};

    find_last_uses(walk, values);
    for (size_t i = 0; i < output_count; i++) {
        values[output_places[i]].is_output = true;
        values[output_places[i]].slot = (uint32_t)(input_count + i);
    }
    for (size_t place = 0; place < walk->len; place++) {
        const Visit *visit = &g_array_index(walk, Visit, place);
        if (visit->node->op == OP_NUMBER) {
            values[place].slot = take_register(&compiler, false, visit->node->value);
        } else if (visit->node->op == OP_VARIABLE) {
            place_input(program, inputs, visit->node->symbol, &values[place]);
        } else {
            emit(&compiler, visit, place);
        }
    }
    for (size_t i = 0; i < output_count; i++) {
        copy_out(program, &values[output_places[i]], (uint32_t)(input_count + i));
    }
    return program;
}

void program_free(Program *program) {
    if (program) {
        g_array_unref(program->registers);
        g_array_unref(program->instructions);
        g_free(program);
    }
}
