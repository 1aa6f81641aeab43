// A count of floating-point operations. A comparison counts as an addition.
#pragma once

typedef struct {
    double adds, multiplies, divides, roots;
    double functions; // such as exp, log and sin
} Arithmetic;

static inline void arithmetic_add(Arithmetic *sum, double times, Arithmetic part) {
    sum->adds += times * part.adds;
    sum->multiplies += times * part.multiplies;
    sum->divides += times * part.divides;
    sum->roots += times * part.roots;
    sum->functions += times * part.functions;
}

// One figure, weighted as float routines are on a core with no floating-point unit.
static inline double arithmetic_operations(Arithmetic count) {
    return count.adds + count.multiplies + 4 * (count.divides + count.roots) + 25 * count.functions;
}
