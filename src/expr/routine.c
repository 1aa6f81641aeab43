#include "expr/routine.h"

#include "expr/machine.h"
#include "expr/node.h"

struct Routine {
    GArray *walk;
    const double **places; // of the variables and numbers in the walk; NULL for the rest
    double *values;
    size_t *roots, count;
};

Routine *routine_new(const Expr *const *outputs, size_t count, VariablePlace *place, void *data) {
    Routine *routine = g_new0(Routine, 1);
    routine->count = count;
    routine->roots = g_new0(size_t, count);
    routine->walk = node_walk(outputs, count, routine->roots);
    routine->places = g_new0(const double *, routine->walk->len);
    routine->values = g_new0(double, routine->walk->len);
    for (size_t i = 0; i < routine->walk->len; i++) {
        const Expr *node = g_array_index(routine->walk, Visit, i).node;
        routine->places[i] = node->op == OP_VARIABLE ? place(node->symbol, data)
                             : node->op == OP_NUMBER ? &node->value
                                                     : NULL;
    }
    return routine;
}

void routine_free(Routine *routine) {
    g_array_unref(routine->walk);
    g_free(routine->places);
    g_free(routine->values);
    g_free(routine->roots);
    g_free(routine);
}

static double value_of(const Visit *visit, const double *values) {
    double arguments[MOST_ARGUMENTS] = {0};
    for (size_t j = 0; j < operations[visit->node->op].arity; j++) {
        arguments[j] = values[visit->arguments[j]];
    }
    return machine_apply(visit->node->op, arguments);
}

void routine_run(Routine *routine, bool in_float, double *outputs) {
    for (size_t i = 0; i < routine->walk->len; i++) {
        const double value =
            routine->places[i] ? *routine->places[i]
                               : value_of(&g_array_index(routine->walk, Visit, i), routine->values);
        routine->values[i] = in_float ? (float)value : value;
    }
    for (size_t k = 0; k < routine->count; k++) {
        outputs[k] = routine->values[routine->roots[k]];
    }
}
