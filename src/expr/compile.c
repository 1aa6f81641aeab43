// Turns a walk of the graph into instructions, and gives each value a slot.
#include "expr/machine.h"
#include "expr/node.h"

enum { NOWHERE = -1 };

typedef struct {
    bool wide;
    int slot, spread_slot; // the second is a wide copy of a narrow value
    int maker;             // the instruction that puts it in a wide register
    int output;            // a slot
    size_t uses, uses_left;
} Value;

typedef struct {
    Program *program; // its instructions are the narrow ones, until the wide ones join them
    GArray *wide;     // Instruction
    GArray *spare;    // int: wide registers whose values are no longer needed
    int one, minus_one, nothing; // narrow slots; `nothing` is -0, which changes no sum
} Compiler;

static int add_register(Compiler *compiler, bool wide, double initial) {
    Program *program = compiler->program;
    const Register added = {wide, initial};
    g_array_append_val(program->registers, added);
    return (int)(program->input_count + program->output_count + program->registers->len - 1);
}

static int take_wide_register(Compiler *compiler) {
    GArray *spare = compiler->spare;
    if (spare->len == 0) {
        return add_register(compiler, true, 0);
    }
    const int slot = g_array_index(spare, int, spare->len - 1);
    g_array_set_size(spare, spare->len - 1);
    return slot;
}

// A result may take the slot of one of its own arguments, as every operation works lane by lane.
static void use(Compiler *compiler, Value *value) {
    const int slot = value->wide ? value->slot : value->spread_slot;
    if (--value->uses_left == 0 && value->maker != NOWHERE) {
        g_array_append_val(compiler->spare, slot);
    }
}

static Instruction plain(const Compiler *compiler, Op op, bool wide, int first_argument) {
    return (Instruction){op, wide, 0, {first_argument}, compiler->one, compiler->nothing};
}

// Returns the slot of the result.
static int emit(Compiler *compiler, Instruction instruction, int *maker) {
    if (instruction.wide) {
        *maker = (int)compiler->wide->len;
        instruction.result = take_wide_register(compiler);
        g_array_append_val(compiler->wide, instruction);
    } else {
        instruction.result = add_register(compiler, false, 0);
        g_array_append_val(compiler->program->instructions, instruction);
    }
    return instruction.result;
}

static int wide_slot(Compiler *compiler, const Expr *node, Value *value) {
    if (!value->wide && value->spread_slot == NOWHERE) {
        value->spread_slot =
            node->op == OP_NUMBER
                ? add_register(compiler, true, node->value)
                : emit(compiler, plain(compiler, OP_SPREAD, true, value->slot), &value->maker);
    }
    return value->wide ? value->slot : value->spread_slot;
}

static void emit_operation(Compiler *compiler, const Visit *visit, Value *values, Value *result) {
    const size_t arity = operations[visit->node->op].arity;
    Instruction instruction = plain(compiler, visit->node->op, result->wide, 0);
    for (size_t i = 0; i < arity; i++) {
        Value *argument = &values[visit->arguments[i]];
        instruction.arguments[i] = result->wide
                                       ? wide_slot(compiler, visit->node->arguments[i], argument)
                                       : argument->slot;
    }
    for (size_t i = 0; i < arity; i++) {
        use(compiler, &values[visit->arguments[i]]);
    }
    result->slot = emit(compiler, instruction, &result->maker);
}

// An operation that only scales one wide value, or only shifts it or its negative. Never both,
// as a fused multiply-add would round differently: 1 - 0.1*x would be below 0 at x = 10.
typedef struct {
    Value *value, *other;
    int scale, shift;
} Adjustment;

static bool find_adjustment(Compiler *compiler, const Visit *visit, Value *values,
                            Adjustment *found) {
    const Op op = visit->node->op;
    Value *a = &values[visit->arguments[0]], *b = &values[visit->arguments[1]];
    if (op == OP_NEGATE) {
        *found = (Adjustment){a, NULL, compiler->minus_one, compiler->nothing};
        return true;
    }
    if ((op != OP_MULTIPLY && op != OP_ADD && op != OP_SUBTRACT) || a->wide == b->wide) {
        return false;
    }
    *found = (Adjustment){a->wide ? a : b, a->wide ? b : a, compiler->one, compiler->nothing};
    *(op == OP_MULTIPLY ? &found->scale : &found->shift) = found->other->slot;
    if (op == OP_SUBTRACT && b->wide) {
        found->scale = compiler->minus_one;
    } else if (op == OP_SUBTRACT) {
        found->shift = emit(compiler, plain(compiler, OP_NEGATE, false, b->slot), NULL);
    }
    return true;
}

// The instruction that gives a value, if it is free to give an adjusted one instead.
static Instruction *adjustable_maker(const Compiler *compiler, const Value *value) {
    if (value->maker == NOWHERE || value->uses > 1) {
        return NULL;
    }
    Instruction *maker = &g_array_index(compiler->wide, Instruction, value->maker);
    return maker->scale == compiler->one && maker->shift == compiler->nothing ? maker : NULL;
}

static void emit_wide(Compiler *compiler, const Visit *visit, Value *values, Value *result) {
    Adjustment adjustment;
    if (!find_adjustment(compiler, visit, values, &adjustment)) {
        emit_operation(compiler, visit, values, result);
        return;
    }
    Instruction *maker = adjustable_maker(compiler, adjustment.value);
    if (maker) {
        result->slot = adjustment.value->slot;
        result->maker = adjustment.value->maker;
    } else if (adjustment.shift != compiler->nothing &&
               visit->node->arguments[adjustment.value == &values[visit->arguments[0]]]->op ==
                   OP_NUMBER) {
        // A number is wide for free, and this leaves room for a scale that may follow.
        emit_operation(compiler, visit, values, result);
        return;
    } else {
        use(compiler, adjustment.value);
        result->slot =
            emit(compiler, plain(compiler, OP_COPY, true, adjustment.value->slot), &result->maker);
    }
    maker = &g_array_index(compiler->wide, Instruction, result->maker);
    maker->scale = adjustment.scale;
    maker->shift = adjustment.shift;
    if (adjustment.other) {
        use(compiler, adjustment.other);
    }
}

static int input_slot(const Program *program, const Symbol *inputs, Symbol symbol) {
    for (size_t i = 0; i < program->input_count; i++) {
        if (symbol_equal(inputs[i], symbol)) {
            return (int)i;
        }
    }
    g_error("'%s' is not among a program's inputs", symbol.name);
}

static void place(Compiler *compiler, const Visit *visit, const Symbol *inputs, Value *values,
                  Value *value) {
    const Expr *node = visit->node;
    for (size_t i = 0; i < operations[node->op].arity; i++) {
        value->wide |= values[visit->arguments[i]].wide;
    }
    if (node->op == OP_NUMBER) {
        value->slot = add_register(compiler, false, node->value);
    } else if (node->op == OP_VARIABLE) {
        value->slot = input_slot(compiler->program, inputs, node->symbol);
        value->wide = (size_t)value->slot >= compiler->program->uniform_count;
    } else {
        (value->wide ? emit_wide : emit_operation)(compiler, visit, values, value);
    }
}

// Has a value's maker write it straight to the output, where its later users then find it.
static void move_to_output(Compiler *compiler, Value *value, int output) {
    if (value->wide && value->maker != NOWHERE) {
        g_array_append_val(compiler->spare, value->slot);
        g_array_index(compiler->wide, Instruction, value->maker).result = output;
        value->slot = output;
        value->maker = NOWHERE;
    }
}

static void copy_to_output(Compiler *compiler, const Value *value, int output) {
    if (value->slot != output) {
        Instruction copy = plain(compiler, value->wide ? OP_COPY : OP_SPREAD, true, value->slot);
        copy.result = output;
        g_array_append_val(compiler->wide, copy);
    }
}

static Value *unplaced_values(const GArray *walk) {
    Value *values = g_new(Value, walk->len);
    for (size_t at = 0; at < walk->len; at++) {
        const Visit *visit = &g_array_index(walk, Visit, at);
        values[at] =
            (Value){.slot = NOWHERE, .spread_slot = NOWHERE, .maker = NOWHERE, .output = NOWHERE};
        for (size_t i = 0; i < operations[visit->node->op].arity; i++) {
            values[visit->arguments[i]].uses++;
            values[visit->arguments[i]].uses_left++;
        }
    }
    return values;
}

Program *program_compile(const Expr *const *outputs, size_t output_count, const Symbol *inputs,
                         size_t input_count, size_t uniform_count) {
    Program *program = g_new(Program, 1);
    *program = (Program){input_count, uniform_count, output_count,
                         g_array_new(FALSE, FALSE, sizeof(Register)),
                         g_array_new(FALSE, FALSE, sizeof(Instruction))};
    g_autoptr(GArray) wide = g_array_new(FALSE, FALSE, sizeof(Instruction));
    g_autoptr(GArray) spare = g_array_new(FALSE, FALSE, sizeof(int));
    Compiler compiler = {.program = program, .wide = wide, .spare = spare};
    compiler.one = add_register(&compiler, false, 1);
    compiler.minus_one = add_register(&compiler, false, -1);
    compiler.nothing = add_register(&compiler, false, -0.0);

    g_autofree size_t *output_places = g_new0(size_t, output_count);
    g_autoptr(GArray) walk = node_walk(outputs, output_count, output_places);
    g_autofree Value *values = unplaced_values(walk);
    for (size_t i = 0; i < output_count; i++) {
        values[output_places[i]].output = (int)(input_count + i);
    }
    for (size_t at = 0; at < walk->len; at++) {
        place(&compiler, &g_array_index(walk, Visit, at), inputs, values, &values[at]);
        if (values[at].output != NOWHERE) {
            move_to_output(&compiler, &values[at], values[at].output);
        }
    }
    for (size_t i = 0; i < output_count; i++) {
        copy_to_output(&compiler, &values[output_places[i]], (int)(input_count + i));
    }
    g_array_append_vals(program->instructions, wide->data, wide->len);
    return program;
}

void program_free(Program *program) {
    if (program) {
        g_array_unref(program->registers);
        g_array_unref(program->instructions);
        g_free(program);
    }
}
