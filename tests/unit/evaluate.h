// Evaluates an expression of x and y at one point, through the machine.
#pragma once

#include "base/isa.h"
#include "expr/program.h"

static const Symbol X = {"x", false}, Y = {"y", false};

static inline const Expr *parsed(ExprPool *pool, const char *text) {
    g_autoptr(GError) error = NULL;
    const Expr *expr = expr_parse(pool, text, &error);
    g_assert_no_error(error);
    return expr;
}

// y is uniform, and x stands in the last place of a block.
static inline double evaluate(const Expr *expr, double x, double y) {
    g_autoptr(Program) program = program_compile(&expr, 1, (Symbol[]){Y, X}, 2, 1);
    g_autoptr(Machine) machine = machine_new(program);
    double xs[PROGRAM_BLOCK] = {0}, values[PROGRAM_BLOCK];
    xs[PROGRAM_BLOCK - 1] = x;
    machine_run(machine, (const double *[]){&y, xs}, (double *[]){values}, PROGRAM_BLOCK);
    return values[PROGRAM_BLOCK - 1];
}
